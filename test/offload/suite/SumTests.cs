using System.Numerics;

namespace KernelBind.Tests;

/// <summary>Reductions with an index or of vectors, bins, rows, and the sums inside one index.</summary>
internal static partial class SumTests
{
    [Test]
    public static void ExtremesAndTheirIndices()
    {
        int[] x = [.. Data.Numbers(50_000).Select(each => each % 100)];
        Check.Equal((-99, Array.IndexOf(x, -99)), Offload.ArgMin(x.Length, i => x[i]));
        Check.Equal((99, Array.IndexOf(x, 99)), Offload.ArgMax(100, 500, (y, k) => x[(y * 500) + k]));
        float[] reals = Twice.Reals;
        Twice.Same<(float, long)>(() =>
        [
            .. Enumerable.Range(0, reals.Length + 1).SelectMany(count => (IEnumerable<(float, long)>)
                [Offload.ArgMin(count, i => reals[i]), Offload.ArgMax((long)count, i => -reals[i])]),
        ]);
    }

    [Test]
    public static void VectorsAddUp()
    {
        Check.Equal(new Vector3(4950, 100, -50), Offload.Sum(100, i => new Vector3(i, 1, -0.5f)));
        Twice.Same<object>(() =>
        [
            Offload.Sum(100, i => new Vector2(i, -1)), Offload.Sum(10, 10, (y, x) => new Vector4(y, x, y * x, 1)),
            Offload.Sum(100, i => new Complex(i, 0.25)), Offload.Sum(300, i => (sbyte)i),
            Offload.Sum(3, i => long.MaxValue - i),
        ]);
    }

    [Test]
    public static void BinsOfAnArrayAndOfABuffer() => Twice.Same<double>(() =>
    {
        int[] keys = Data.Numbers(20_000), counts = [1, 2, 3, 4, 5];
        using DeviceBuffer<double> sums = Offload.Device.Upload([0.5, 0, 0, 0, 0]);
        KernelBins<int> sizes = new(counts);
        KernelBins<double> totals = new(sums);
        Offload.For(keys.Length, i =>
        {
            long bin = Math.Abs(keys[i]) % sizes.Length;
            sizes.Add(bin, 1);
            AddHalf(totals, bin, keys[i]);
        });
        return [.. counts, .. sums.ToArray()];
    });

    [Test]
    public static void AMethodTakesAViewForBins()
    {
        float[,] points = { { 1, 2 }, { 3, 4 }, { 5, 6 } };
        float[] sums = [10, 0, 0, 0];
        AddPoints(points, (int[])[1, 0, 1], sums);
        Check.Elements([13f, 4, 6, 8], sums);
    }

    [Test]
    public static void RowsAndTheirSums() => Twice.Same<float>(() =>
    {
        const int Rows = 70, Columns = 50;
        float[] all = [.. Data.Numbers(Rows * Columns).Select(each => each % 20f)], query = all[..Columns];
        using DeviceBuffer2D<float> m = Offload.Device.Upload<float>(View2D.FromSpan<float>(all, Rows, Columns));
        float[] results = new float[4 * Rows];
        Offload.For(Rows, i =>
        {
            results[i] = Offload.Dot(m.Row(i), query);
            results[Rows + i] = Offload.SumOf(query.Length, k => MathF.Abs(m[i, k] - query[k]));
            results[(2 * Rows) + i] = Squares(all, i);
            foreach (float x in m.Row(i).Slice(1, 3))
            {
                results[(3 * Rows) + i] += x;
            }
        });
        return results;
    });

    [Test]
    public static void ATermMayChangeAVariable() => Twice.Same<long>(() =>
    {
        long[] results = new long[40];
        Offload.For(results.Length, i =>
        {
            int calls = 0;
            results[i] = calls + Offload.SumOf((long)i, k => k * ++calls) + calls;
        });
        return results;
    });

    private static void AddHalf(KernelBins<double> totals, long bin, int value) => totals.Add(bin, value / 2.0);

    private static T Squares<T>(T[] x, int count) where T : unmanaged, INumber<T> =>
        Offload.SumOf(count, k => x[k] * x[k]);

    [Kernel]
    private static void AddPoints(
        KernelIndex i, ReadOnlyView2D<float> points, ReadOnlyView<int> groups, KernelBins<float> sums) =>
        sums.Add(groups[i] * points.Columns, points.Row(i));
}
