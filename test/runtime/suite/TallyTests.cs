using System.Numerics;

namespace KernelBind.Tests;

/// <summary>The kernels of tallies.cpp.</summary>
internal static class TallyTests
{
    // One index; part of a warp; ragged packs; one staging block; and several chunks.
    private static readonly Shape[] s_rows = Array.ConvertAll([1, 7, 4099, 40_000, 700_001], Shape.Of);

    private delegate void Tally<T>(ReadOnlyView<uint> keys, View<T> totals, DeviceStream? stream) where T : unmanaged;

    private static ComputeDevice Device => Kernels.Device;

    [Test]
    public static void TheFirstExtremeIsFoundInEveryPlace()
    {
        Block.InEachPlace<sbyte>(s_rows, x => Check.Equal(Extremes(Elements(x)), Kernels.Extremes(x.View)));
        Block.InEachPlace<ulong>(s_rows, x => Check.Equal(Extremes(Elements(x)), Kernels.Extremes(x.View)));
    }

    [Test]
    public static void SortedReversedAndEqualFloats()
    {
        float[] rising = Data.Make(300_001, k => (k / 3) - 1000.5f), falling = [.. Enumerable.Reverse(rising)];
        foreach (float[] x in new[] { rising, falling, new float[5000], Data.Make(9, _ => float.PositiveInfinity) })
        {
            Check.Equal(Extremes(x), Kernels.Extremes(x));
        }
    }

    [Test]
    public static void TheFirstNanWinsAndZerosHaveSigns()
    {
        foreach (int at in new[] { 1, 77, 200_000 })
        {
            float[] x = new float[300_001];
            x[at] = x[^1] = -0f;
            var (least, greatest) = Kernels.Extremes(x);
            Check.That(least.Index == at && float.IsNegative(least.Value) && greatest.Index == 0);
            (x[0], x[at], x[^1]) = (float.NegativeInfinity, float.NaN, -float.NaN);
            Check.Equal(((float.NaN, at), (float.NaN, at)), Kernels.Extremes(x));
        }
    }

    [Test]
    public static void NothingIncludedGivesMinusOne()
    {
        float[] none = [];
        Check.Equal(((float.PositiveInfinity, -1), (float.NegativeInfinity, -1)), Kernels.Extremes(none));
        Check.Equal((int.MaxValue, -1), Kernels.LowestEven(new int[,,] { { { 1, 3 } } }));
    }

    [Test]
    public static void AnIndexCountsRowAfterRow()
    {
        Block.InEachPlace<int>([Shape.Of(70_000, 1), Shape.Of(33, 64), Shape.Of(1100, 1003)], x =>
            Check.Equal(Extremes(Elements(x)).Greatest, Kernels.Brightest(x.View2D)));
        Block.InEachPlace<int>([Shape.Of(2, 3, 5), Shape.Of(130, 70, 121)], x => Check.Equal(
            Extremes([.. Elements(x).Select(each => each % 2 == 0 ? each : int.MaxValue)]).Least,
            Kernels.LowestEven(x.View3D)));
        Check.Equal((-2.0, 1), Kernels.LeastColumn(new double[,] { { 3, 0, -2 }, { 4, -2, 8 } }));
    }

    [Test]
    public static void AnExtremeStaysOnTheDevice()
    {
        using DeviceBuffer<float> x = Device.Upload([4f, 2f, 7f]);
        using DeviceBuffer<Indexed<float>> found = Device.Allocate<Indexed<float>>(2);
        Kernels.ExtremesInto(x, found.Slice(0, 1), found.Slice(1, 1));
        Kernels.SubtractLeast(x, found);
        Check.Elements([2f, 0f, 5f], x.ToArray());
        Check.Elements([new Indexed<float>(2, 1), new(7, 2)], found.ToArray());
    }

    [Test]
    public static void VectorsAddUpByComponent() => Block.InEachPlace<int>([Shape.Of(0), .. s_rows], x =>
    {
        int[] all = Elements(x);
        long low = all.Sum(each => each % 1000L);
        var expected = (
            new Vector3(low, all.Length / 4f, -low), all.Length,
            new Short4((short)all.Sum(each => (long)each), (short)all.Length, (short)-all.Length, (short)low));
        Check.Equal(expected, Kernels.VectorSums(x.View));

        using DeviceBuffer<Vector3> reals = Device.Allocate<Vector3>(1);
        using DeviceBuffer<Short4> wrapped = Device.Allocate<Short4>(1);
        int[] count = [0];
        Kernels.VectorSumsInto(x.View, reals, count, wrapped);
        Check.Equal(expected, (reals.ToArray()[0], count[0], wrapped.ToArray()[0]));
    });

    [Test]
    public static void BinsAreAddedToInEveryPlace()
    {
        uint[] keys = Keys(300_000);
        // Many copies in shared memory; one; none; and too many for a CPU thread to copy.
        Block.InEachPlace<int>(Array.ConvertAll([1, 10, 5000, 20_000, 400_000], Shape.Of), totals =>
        {
            Kernels.Tally(keys, totals.View);
            Array.ForEach(keys, key => totals[(int)(key % totals.Shape.Columns)] += (int)(key >> 29) - 2);
        });
    }

    [Test]
    public static void KeysComeFromEveryPlace() => Block.InEachPlace<uint>([Shape.Of(0), .. s_rows], keys =>
    {
        long[] expected = Data.Make(33, k => 1L << k), totals = [.. expected];
        Array.ForEach(Elements(keys), key => expected[key % 33] += (key >> 29) - 2L);
        Kernels.Tally(keys.View, totals);
        Check.Elements(expected, totals);
    });

    [Test]
    public static void BinsOfReals()
    {
        static void Compare<T>(Tally<T> tally, int bins) where T : unmanaged, INumber<T>
        {
            uint[] keys = Keys(100_000);
            T[] expected = Data.Make(bins, T.CreateChecked);
            using DeviceBuffer<T> totals = Device.Upload(expected);
            Array.ForEach(keys, key => expected[key % bins] += T.CreateChecked((key >> 29) - 2L));
            tally(keys, totals, null);
            Check.Elements(expected, totals.ToArray());
        }

        foreach (int bins in new[] { 3, 50_000 })
        {
            Compare<float>(Kernels.Tally, bins);
            Compare<double>(Kernels.Tally, bins);
        }
    }

    [Test]
    public static void EveryLaneAddsToOneBin()
    {
        ulong[] totals = [0, uint.MaxValue, 0];
        Kernels.CountIndices(1_000_003, totals);
        Check.Elements([0UL, uint.MaxValue + 1_000_003UL, 0UL], totals);
    }

    [Test]
    public static void RowsAreAddedToBins()
    {
        foreach ((int columns, int groupCount) in new[] { (3, 4), (32, 4), (45, 300) })
        {
            int[] m = Data.Numbers(2000 * columns), groups = Data.Make(2000, k => k * k % groupCount);
            float[] expected = new float[groupCount * columns], sums = [.. expected];
            int[] sizes = new int[groupCount];
            Shape.Of(2000, columns).ForEach((_, y, x) => expected[(groups[y] * columns) + x] += m[(y * columns) + x]);
            Check.Equal(2000, Kernels.AddRows(View2D.FromSpan<int>(m, 2000, columns), groups, sums, sizes));
            Check.Elements(expected, sums);
            Check.Elements(sizes.Select((_, group) => groups.Count(each => each == group)), sizes);
        }
    }

    [Test]
    public static void BinsThatOverlapAnInputAreRefused()
    {
        int[] both = [0, 0], sizes = [7];
        Check.Rejects("sizes", () => Kernels.AddRows(new int[2, 1], both, new float[1], both), "overlaps");
        Check.Elements([0, 0], both);
        Check.Equal(0, Kernels.AddRows(new int[0, 1], Array.Empty<int>(), new float[1], sizes));
        Check.Elements([7], sizes);
    }

    private static uint[] Keys(int count) => Data.Make(count, k => (uint)k * 2654435761);

    private static T[] Elements<T>(Block<T> block) where T : unmanaged
    {
        List<T> all = [];
        block.Shape.ForEach((z, y, x) => all.Add(block[z, y, x]));
        return [.. all];
    }

    private static ((T, long) Least, (T, long) Greatest) Extremes<T>(T[] x) =>
        ((x.Min()!, Array.IndexOf(x, x.Min())), (x.Max()!, Array.IndexOf(x, x.Max())));
}
