using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using KernelBind.Tests.Helpers;

namespace KernelBind.Tests;

internal static class StructTests
{
    private interface IShape
    {
        static abstract int Corners { get; }

        int Size { get; set; }

        int Area();
    }

    [Test]
    public static void ReadOnlyStructsAreCopiedBeforeTheyChange() => Twice.Same(() =>
    {
        int[] r = new int[16];
        Offload.For(2, i =>
        {
            var holder = new Holder(new Counter { Count = i });
            holder.Open.Next();
            holder.Closed.Next();
            holder.Property.Next();
            Counter local = holder.Open;
            int during = local.Add(local.Next());
            new Row<int>(r, i, 8).Add(
                holder.Open.Count, holder.Closed.Count, holder.Property.Count, during, Peek(local), local.Count,
                default(Counter).Next(), local[2]++ + local[1]);
        });
        return r;

        static int Peek(in Counter counter) => counter.Next() + counter.Next();
    });

    [Test]
    public static void RecordsOperatorsAndConstructors() => Twice.Same(() =>
    {
        float[] x = Twice.Reals;
        var r = new Money[4 * x.Length];
        Offload.For(x.Length, i =>
        {
            Money a = new(i, x[i]), b = a with { Cents = 3 };
            b += 5;
            b++;
            var row = new Row<Money>(r, i, 4);
            row.Add(b);
            row.Add(new Money(a == a with { } ? 1 : 0, a != b && a.Equals(b) ? 1 : 2));
            row.Add(new Money((short)b) { Note = 'x' });
            row.Add(new Money());
        });
        return r;
    });

    [Test]
    public static void InitialisersAndAccessorsRun() => Twice.Same(() =>
    {
        int[] r = new int[8];
        Offload.For(2, i =>
        {
            var gauge = new Gauge(i + 1);
            int first = gauge.Level;
            gauge.Level = i + 3;
            new Row<int>(r, i, 4).Add(gauge.Limit, gauge.Doubled, first, gauge.Level);
        });
        return r;
    });

    [Test]
    public static void LayoutsAreThoseOfDotNet() => Twice.Same(() =>
    {
        Mixed[] items = [.. Enumerable.Range(0, 5).Select(k => new Mixed((byte)k, k * 1000L) { Letter = 'a' })];
        Overlaid[] unions = [.. items.Select((_, k) => new Overlaid { Whole = -k })];
        Padded[] padded = [.. items.Select((_, k) => new Padded { Value = (short)k })];
        var fours = new Four[5];
        Mixed one = items[3];
        long[] r = new long[5];
        Offload.For(5, i =>
        {
            items[i].Letter++;
            unions[i].High = (short)i;
            fours[i][i % 4] = i;
            fours[i][^1] += 10;
            foreach (int item in fours[i])
            {
                r[i] += item;
            }

            r[i] += items[i].Sum + one.Sum + unions[i].Whole + padded[i].Value + Unsafe.SizeOf<Mixed>();
        });
        return (long[])[.. r, .. items.Select(each => each.Sum), .. fours.Select(each => (long)each[3])];
    });

    [Test]
    public static void GenericsAndInterfaces() => Twice.Same(() =>
    {
        int[] x = Twice.Integers;
        long[] r = new long[8 * x.Length];
        Offload.For(x.Length, i => new Row<long>(r, i, 8).Add(
            Grown<Square>(i), Grown<Triangle>(i), Horner(x[i]), Horner((byte)x[i]), (long)Horner((double)i),
            (long)Horner((Half)i), new Pair<short>((short)x[i], 9).Swapped().Greater, Describe(i) + Describe(1f * i)));
        return r;

        static int Grown<T>(int size) where T : IShape, new()
        {
            var shape = new T { Size = size };
            shape.Size += T.Corners;
            return shape.Area();
        }

        static T Horner<T>(T x) where T : INumber<T> => T.Max((((x * x) + T.One) * T.CreateChecked(3)) - x, T.Zero);
        static int Describe<T>(T x) =>
            typeof(T) == typeof(int) ? (int)(object)x! : x is float real ? (int)real * 100 : 0;
    });

    [Test]
    public static void HelpersOfAReferencedProject() => Twice.Same(() =>
    {
        int[] x = Twice.Integers;
        Interval[] spans = [new(1, 3), new(2, 10)];
        Offload.For(x.Length, i =>
            x[i] = Tools.Mix(Tools.Twice(x[i])) + (int)(spans[i % 2].Width + new Interval(0, i).Width));
        Tools.Negate(x);
        return x;
    });

    [Test]
    public static void StructsAndBuffersOfCppKernels()
    {
        using DeviceBuffer<Particle> particles = Offload.Device.Allocate<Particle>(3);
        Offload.For(3, i => particles[i] = new Particle { Alive = i != 1, Mass = 10, Position = Vector3.One * i });
        Kernels.Weigh(particles);
        Check.Equal(22.0, Offload.Sum(3, i => particles[i].Alive ? particles[i].Mass : 0));
        Check.Equal(Kernels.Device, Offload.Device);
    }

    private struct Counter
    {
        public int Count;

        public int this[int scale]
        {
            readonly get => Count * scale;
            set => Count = value + scale;
        }

        public int Next() => ++Count;

        public readonly int Add(int x) => (10 * Count) + x;
    }

    private struct Holder(Counter start)
    {
        public readonly Counter Closed = start;
        public Counter Open = start;

        public Counter Property { get; set; } = start;
    }

    private record struct Money(int Cents, float Rate)
    {
        public Money(short cents) : this(cents, 1) => Cents *= 2;

        public char Note { get; init; } = '-';

        public static implicit operator Money(int cents) => new(cents, 0);

        public static explicit operator short(Money money) => (short)money.Cents;

        public static Money operator +(Money a, Money b) => a with { Cents = a.Cents + b.Cents };

        public static Money operator ++(Money a) => a + 100;
    }

    private struct Mixed(byte small, long large)
    {
        private readonly bool _isOdd = small % 2 == 1;

        public char Letter { get; set; }

        public float Scaled { get => field + 1; private set; } = small * 2;

        public readonly long Sum => large + Letter + small + (_isOdd ? 50 : 0);
    }

    [StructLayout(LayoutKind.Explicit)]
    private struct Overlaid
    {
        [FieldOffset(0)]
        public int Whole;
        [FieldOffset(2)]
        public short High;
    }

    [StructLayout(LayoutKind.Sequential, Size = 10)]
    private struct Padded
    {
        public short Value;
    }

    [InlineArray(4)]
    private struct Four
    {
        private int _first;
    }

    private struct Square : IShape
    {
        public static int Corners => 4;

        public int Size { get; set; }

        public readonly int Area() => Size * Size;
    }

    private struct Triangle() : IShape
    {
        private readonly int _divisor = 2;

        static int IShape.Corners => 3;

        public int Size { get; set; }

        readonly int IShape.Area() => Size * Size / _divisor;
    }

    private readonly record struct Pair<T>(T First, T Second) where T : IComparisonOperators<T, T, bool>
    {
        public T Greater => First > Second ? First : Second;

        public Pair<T> Swapped() => new(Second, First);
    }

    private partial struct Gauge
    {
        public int Limit = 40;

        public Gauge(int half)
            : this() => Doubled = half;

        public readonly int Doubled => field * 2;

        public partial int Level { readonly get; set; }
    }

    private partial struct Gauge
    {
        public partial int Level { readonly get => field + 1; set => field = value * 10; } = 5;
    }
}
