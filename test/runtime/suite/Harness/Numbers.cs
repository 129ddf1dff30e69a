using System.Numerics;
using static KernelBind.DeviceAlgorithms;

namespace KernelBind.Tests;

/// <summary>One type of number: its order, and its overloads of the operations.</summary>
internal sealed record Numbers<T>(
    IComparer<T> Order, Numbers<T>.SortKeys Sort, Numbers<T>.SortPairs SortWithInts, Numbers<T>.Scan InclusiveScan,
    Numbers<T>.Scan ExclusiveScan, Numbers<T>.Count Histogram, Numbers<T>.Select<int> TopK,
    Numbers<T>.Select<long> TopKWithLongs)
    where T : unmanaged, INumber<T>, IMinMaxValue<T>
{
    public delegate void SortKeys(View<T> keys, bool descending, DeviceStream? stream);

    public delegate void SortPairs(View<T> keys, View<int> values, bool descending, DeviceStream? stream);

    public delegate void Scan(ReadOnlyView<T> from, View<T> to, DeviceStream? stream);

    public delegate void Count(ReadOnlyView<T> values, View<int> bins, double low, double high, DeviceStream? stream);

    public delegate void Select<TPosition>(
        ReadOnlyView<T> keys, View<T> best, View<TPosition> positions, DeviceStream? stream)
        where TPosition : unmanaged;

    /// <summary>Returns the positions of the keys, in the order of LINQ's stable sort.</summary>
    public int[] Positions(T[] keys, bool descending)
    {
        IEnumerable<int> all = Enumerable.Range(0, keys.Length);
        return [.. descending ? all.OrderByDescending(k => keys[k], Order) : all.OrderBy(k => keys[k], Order)];
    }
}

internal enum Pattern
{
    AnyBits,
    Extremes,
    Duplicates,
    Clustered,
    Equal,
    Sorted,
    Reversed,
}

internal interface INumberTest
{
    static abstract void Run<T>(Numbers<T> numbers) where T : unmanaged, INumber<T>, IMinMaxValue<T>;
}

internal static class Numbers
{
    /// <summary>Gets lengths around a warp, and past a GPU's tile and each of the CPU's thresholds.</summary>
    public static int[] Lengths { get; } = [0, 1, 2, 33, 1000, 8192, 16_897, 70_001, 270_003];

    /// <summary>Gets the stream that takes host memory to the device under test too.</summary>
    public static DeviceStream Stream => Kernels.Device.DefaultStream;

    public static IEnumerable<Case> OfEachType<TTest>() where TTest : INumberTest =>
    [
        new("int", () => TTest.Run<int>(new(Comparer<int>.Default, Sort, Sort, InclusiveScan, ExclusiveScan,
            Histogram, TopK, TopK))),
        new("uint", () => TTest.Run<uint>(new(Comparer<uint>.Default, Sort, Sort, InclusiveScan, ExclusiveScan,
            Histogram, TopK, TopK))),
        new("long", () => TTest.Run<long>(new(Comparer<long>.Default, Sort, Sort, InclusiveScan, ExclusiveScan,
            Histogram, TopK, TopK))),
        new("ulong", () => TTest.Run<ulong>(new(Comparer<ulong>.Default, Sort, Sort, InclusiveScan, ExclusiveScan,
            Histogram, TopK, TopK))),
        new("float", () => TTest.Run<float>(new(default(TotalOrderIeee754Comparer<float>), Sort, Sort, InclusiveScan,
            ExclusiveScan, Histogram, TopK, TopK))),
        new("double", () => TTest.Run<double>(new(default(TotalOrderIeee754Comparer<double>), Sort, Sort,
            InclusiveScan, ExclusiveScan, Histogram, TopK, TopK))),
    ];

    /// <summary>Runs a round for each length and pattern, but for the longest with only some patterns.</summary>
    public static void EachRound(Action<int, Pattern, Random> round)
    {
        var random = new Random(20);
        foreach (int length in Lengths)
        {
            Pattern[] patterns = length < 100_000 ? Enum.GetValues<Pattern>() : [Pattern.AnyBits, Pattern.Clustered];
            Array.ForEach(patterns, each => Check.With($"{length} {each}", () => round(length, each, random)));
        }
    }

    public static T[] Make<T>(Pattern pattern, int length, Random random)
        where T : unmanaged, INumber<T>, IMinMaxValue<T>
    {
        T[] bits = AnyBits<T>(length, random);
        T nan = T.CreateTruncating(double.NaN), infinity = T.CreateSaturating(double.PositiveInfinity);
        T[] odd = [T.Zero, -T.Zero, T.One, -T.One, T.MinValue, T.MaxValue, nan, -nan, infinity, -infinity];
        T Small(int most) => T.CreateTruncating(random.Next(-most, most));
        return pattern switch
        {
            Pattern.AnyBits => bits,
            Pattern.Extremes => random.GetItems(odd, length),
            Pattern.Duplicates => Data.Make(length, _ => Small(300)),
            Pattern.Clustered => Data.Make(length, k => k % 100 == 0 ? bits[k] : Small(20_000)),
            Pattern.Equal => Data.Make(length, _ => bits[0]),
            Pattern.Sorted => Data.Make(length, k => T.CreateTruncating(k - 500)),
            _ => Data.Make(length, k => T.CreateTruncating((length - k) / 3)),
        };
    }

    /// <summary>Makes a row of these elements, in any kind of memory.</summary>
    public static Block<T> Row<T>(T[] elements, Random random) where T : unmanaged
    {
        Block<T> block = Row<T>(elements.Length, random);
        block.View.CopyFrom(elements);
        block.Expect(elements);
        return block;
    }

    /// <summary>Makes a row of random bytes, in any kind of memory.</summary>
    public static Block<T> Row<T>(int length, Random random) where T : unmanaged =>
        new(Shape.Of(length), Place.Kinds[random.Next(Place.Kinds.Length)], random);

    /// <summary>Says what a row must start with.</summary>
    public static void Expect<T>(this Block<T> block, IEnumerable<T> elements) where T : unmanaged
    {
        int position = 0;
        foreach (T element in elements)
        {
            block[position++] = element;
        }
    }

    public static void Verify<T>(this Block<T> block, IEnumerable<T> start) where T : unmanaged
    {
        block.Expect(start);
        block.Verify();
    }

    public static T[] AnyBits<T>(int length, Random random) where T : unmanaged
    {
        using var block = new Block<T>(Shape.Of(length), Place.Host, random);
        return Data.Make(length, k => block[k]);
    }
}
