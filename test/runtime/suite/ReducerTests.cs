using System.Numerics;

namespace KernelBind.Tests;

internal static class ReducerTests
{
    // One index; part of a warp; ragged packs; one staging block; and several chunks.
    private static readonly int[] s_lengths = [1, 7, 4099, 40_000, 700_001];
    private static readonly Shape[] s_rows = Array.ConvertAll(s_lengths, Shape.Of);

    private static ComputeDevice Device => Kernels.Device;

    [Test]
    public static void IntegersAreExactInEveryPlace()
    {
        Block.InEachPlace<sbyte>(s_rows, x => Check.Equal(Expected(x), Kernels.Summarize(x.View)));
        Block.InEachPlace<ulong>(s_rows, x => Check.Equal(Expected(x), Kernels.Summarize(x.View)));
    }

    [Test]
    public static void KernelsThatAlsoWriteInEveryPlace()
    {
        Shape[] flat = [Shape.Of(1, 1), Shape.Of(70_000, 1), Shape.Of(33, 64), Shape.Of(1100, 1003)];
        Block.InEachPlace<int>(flat, x =>
        {
            (long rest, int negatives) = Kernels.Take2(x.View2D);
            Check.Equal(Take(x), (rest, negatives));
        });
        Block.InEachPlace<int>(
            [Shape.Of(2, 3, 5), Shape.Of(9, 31, 8), Shape.Of(130, 70, 121)],
            x => Check.Equal(Take(x).Sum, Kernels.Take3(x.View3D)));
    }

    [Test]
    public static void FloatsRoundOnce()
    {
        foreach (int length in s_lengths)
        {
            // Multiples of 2^-10, so that the exact sum is a double.
            float[] x = [.. Data.Numbers(length).Select((value, k) => value + (k % 1024 / 1024f))];
            double[] wide = [.. x.Select(value => (double)value)];
            using DeviceBuffer<float> resident = Device.Upload(x);
            Check.Equal(((float)wide.Sum(), x.Min(), x.Max()), Kernels.Summarize(x));
            Check.Equal((float)wide.Sum(), Kernels.Total(resident));
            Check.Equal((wide.Sum(), wide.Min(), wide.Max()), Kernels.Summarize(wide));
        }
    }

    [Test]
    public static void TheMeanOfAHundredMillion()
    {
        const int Count = 100_000_000;
        using DeviceBuffer<float> x = Device.Allocate<float>(Count);
        x.Fill(10.45f);
        float[] sums = [Kernels.Total(x), Kernels.Repeat(Count, 10.45f), Kernels.Repeat(1, 10.45f, Count)];
        foreach (float sum in sums)
        {
            Check.That(Math.Abs((sum / (double)Count) - 10.45f) < 1e-6);
        }
    }

    // Doubles, because their sums do depend on the order.
    [Test]
    public static void AnyThreadCountGivesTheSameBits()
    {
        static void PrintSums()
        {
            double[] x = Data.Make(3_000_001, k => Math.Sin(k) * Math.Exp(k % 23));
            float[] copies = GC.AllocateUninitializedArray<float>(100_000_000);
            Array.Fill(copies, 10.45f);
            using DeviceBuffer<double> resident = Device.Upload(x);
            Console.WriteLine($"{Kernels.Summarize(x).Total:R} {Kernels.Summarize(resident).Total:R}");
            Console.WriteLine($"mean {Kernels.Total(copies) / copies.Length:R}");
        }

        string alone = Child.Run("KERNELBIND_THREADS=1", PrintSums);
        Check.Contains("mean 10.45\n", alone);
        Check.Equal(alone, Child.Run("KERNELBIND_THREADS=3", PrintSums));
        Check.Equal(alone, Child.Run("KERNELBIND_THREADS=16", PrintSums));
    }

    [Test]
    public static void NanPropagatesAndZerosKeepTheirSigns()
    {
        foreach (int at in new[] { 0, 77, 300_000 })
        {
            float[] x = new float[300_001];
            x[at] = float.NaN;
            Check.Equal((float.NaN, float.NaN, float.NaN), Kernels.Summarize(x));
            x[at] = -0f;
            (_, float least, float most) = Kernels.Summarize(x);
            Check.That(float.IsNegative(least) && least == 0 && float.IsPositive(most) && most == 0);
        }
    }

    [Test]
    public static void AnEmptyRangeGivesTheIdentities()
    {
        Check.Equal((0, float.PositiveInfinity, float.NegativeInfinity), Kernels.Summarize(Array.Empty<float>()));
        Check.Equal((0ul, ulong.MaxValue, 0ul), Kernels.Summarize(Array.Empty<ulong>()));
        using DeviceBuffer<sbyte> results = Device.Upload(new sbyte[] { 9, 9, 9, 9 });
        Kernels.SummarizeInto(Array.Empty<sbyte>(), results.Slice(0, 1), results.Slice(1, 1), results.Slice(2, 1));
        Check.Elements<sbyte>([0, 127, -128, 9], results.ToArray());
    }

    [Test]
    public static void IntoLeavesResultsWhereverTheyAreWanted()
    {
        using DeviceStream stream = Device.CreateStream();
        foreach (int length in s_lengths)
        {
            double[] x = Data.Make(length, k => k + 1.0), host = [0];
            using DeviceBuffer<double> resident = Device.Upload(x), results = Device.Allocate<double>(5);
            using var synced = new SyncedArray<double>([-1, -1]);
            Kernels.SummarizeInto(resident, results.Slice(0, 1), results.Slice(1, 1), results.Slice(2, 1), stream);
            Kernels.SummarizeInto(x, results.Slice(3, 1), synced.Slice(1, 1), host);
            Check.Elements([x.Sum(), 1, length, x.Sum(), 0], results.ToArray());
            Check.Elements([-1d, 1], synced.Read().ToArray());
            Check.Equal(length, host[0]);
        }
    }

    [Test]
    public static void ThreadsReduceAtOnce() => Data.OnThreads(6, thread =>
    {
        using DeviceStream stream = Device.CreateStream();
        using DeviceBuffer<float> x = Device.Allocate<float>(50_000), sums = Device.Allocate<float>(40);
        x.Fill(thread);
        for (int k = 0; k < sums.Length; k++)
        {
            Kernels.TotalInto(x.Slice(k), sums.Slice(k, 1), k % 2 == 0 ? stream : null);
        }

        Check.Elements(Data.Make(40, k => (50_000f - k) * thread), sums.ToArray());
    });

    [Test]
    public static void ViewsThatAreNotElementWise()
    {
        int[] x = Data.Numbers(200_000);
        Check.Equal(x.Zip(x.Skip(1), (a, b) => b - a).Max(), Kernels.LargestStep(x));
        Check.Rejects("x", () => Kernels.LargestStep(new int[1]), "x.size() > 1");
    }

    [Test]
    public static void AHostFunctionLaunchesBothForms()
    {
        float[] x = [1, 2, 5, 8];
        Check.Equal(7 / 16f, Kernels.Normalize(x));
        Check.Elements([1 / 16f, 2 / 16f, 5 / 16f, 8 / 16f], x);
    }

    [Test]
    public static void AResultNeedsOneElementOfItsOwn()
    {
        float[] x = [1, 2, 3], one = [7];
        Check.Rejects("sum", () => Kernels.TotalInto(x, new float[2]), "2 elements");
        Check.Rejects("sum", () => Kernels.TotalInto(x, default), "0 elements");
        Check.Rejects("sum", () => Kernels.TotalInto(x, x.AsSpan(2)), "overlaps 'x'");
        Check.Rejects("most", () => Kernels.SummarizeInto(x, one, new float[1], one), "overlaps 'total'");
        Check.Elements([1f, 2, 3, 7], x.Concat(one).ToArray());
    }

    [Test]
    public static void GeneratedNamesYield()
    {
        float[] sum = [0];
        Kernels.RepeatInto_(3, 2, 5, sum);
        Check.Equal(30, sum[0]);
        var result = Kernels.Take2(new[,] { { -4, 1 } });
        Check.Equal((-2L, 1), (result.Rest_, result.Item2_));
    }

    private static (T, T, T) Expected<T>(Block<T> x) where T : unmanaged, INumber<T>
    {
        T[] values = Data.Make(x.Shape.Columns, k => x[k]);
        return (values.Aggregate((sum, value) => sum + value), values.Min(), values.Max());
    }

    private static (long Sum, int Negatives) Take(Block<int> x)
    {
        (long sum, int negatives, long position) = (0, 0, 0);
        x.Shape.ForEach((plane, row, column) =>
        {
            sum += x[plane, row, column] * ++position;
            negatives += x[plane, row, column] < 0 ? 1 : 0;
            x[plane, row, column] = 0;
        });
        return (sum, negatives);
    }
}
