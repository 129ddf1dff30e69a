using System.Numerics;

namespace KernelBind.Tests;

/// <summary>The ways to run a kernel, on each kind of memory.</summary>
internal static partial class CallTests
{
    [Test]
    public static void EveryKindOfMemory() => Twice.Same(() =>
    {
        ComputeDevice device = Offload.Device;
        int[,,] cube = new int[2, 3, 4];
        using SyncedArray<int> synced = new(24);
        using PinnedBuffer<int> pinned = device.AllocatePinned<int>(24);
        using DeviceBuffer<int> line = device.Allocate<int>(24);
        using DeviceBuffer2D<int> sheet = device.Allocate<int>(6, 4);
        using DeviceBuffer3D<int> block = device.Allocate<int>(2, 3, 4);
        using DeviceStream stream = device.CreateStream();
        Offload.For(line.Length, i => line[i] = (int)(i * i), stream);
        Offload.For(sheet.Rows, sheet.Columns, (y, x) => sheet[y, x] = line[(y * sheet.Columns) + x] + 1, stream);
        Offload.For(2, 3, 4, (z, y, x) => cube[z, y, x] = block[z, y, x] = Above(sheet, (3 * z) + y, x));
        Offload.For(24, i => synced[i] = pinned[i] = block[i / 12, i / 4 % 3, i % 4] - (int)block.Planes);
        return (int[])[.. cube.Cast<int>(), .. synced.Read(), .. pinned.Span, .. line.ToArray()];

        static int Above(ReadOnlyView2D<int> image, int y, int x) => image.Clamped(y - 1, x);
    });

    [Test]
    public static void AGraphKeepsWhatItsLambdasCaptured()
    {
        using DeviceStream stream = Offload.Device.CreateStream();
        using DeviceBuffer<int> line = Offload.Device.Allocate<int>(3);
        using SyncedArray<int> synced = new([1, 2, 3]);
        int factor = 2;
        int[] array = [0];
        using KernelGraph graph = stream.Record(() =>
        {
            Offload.For(3, i => line[i] = (line[i] * factor) + synced[i], stream);
            Check.Throws<InvalidOperationException>(() => Offload.For(1, i => array[i] = 1, stream), "host memory");
        });
        factor = 100;
        graph.Run();
        graph.Run();
        Check.Elements([3, 6, 9], line.ToArray());
        Check.Equal(0, array[0]);
    }

    [Test]
    public static void SumsWithACoordinateWrap() => Twice.Same(() =>
    {
        int[] x = [int.MinValue, int.MinValue, int.MaxValue, 1, -5];
        long[] r = new long[3 * x.Length];
        Offload.For(x.Length, i =>
        {
            ReadOnlyView<int> view = x;
            (r[3 * i], r[(3 * i) + 1], r[(3 * i) + 2]) = (i + x[i], i - x[i], view.Clamped(i + x[i]));
        });
        return r;
    });

    [Test]
    public static void StructsNeedOnlyTheAlignmentOfTheirFields()
    {
        using DeviceBuffer<float> floats = Offload.Device.Upload<float>(new float[] { 0, 1, 2, 3, 4, 5, 6, 7, 8 });
        foreach (int first in (int[])[0, 1])
        {
            using var vectors = Offload.Device.Wrap<Vector4>(floats.DangerousGetPointer() + (4 * first), 2, floats);
            float[] r = new float[2];
            Offload.For(2, i => r[i] = Vector4.Sum(vectors[1 - i]));
            Check.Elements([22f + (4 * first), 6 + (4 * first)], r);
        }
    }

    [Test]
    public static void OnlyKernelsSubscriptBuffers()
    {
        using DeviceBuffer<int> buffer = Offload.Device.Allocate<int>(1);
        Check.Throws<InvalidOperationException>(() => buffer[0] = 1, "ToArray");
    }

    [Test]
    public static void Reductions() => Twice.Same(() =>
    {
        int[] x = Twice.Integers;
        float[] reals = Twice.Reals;
        double[] Of(int count) =>
        [
            Offload.Sum(count, i => x[i]), Offload.Sum(count, i => (float)(x[i] % 1000)),
            Offload.Min(count, i => (uint)x[i]),
            Offload.Max(count, 3, (y, z) => (long)x[y] * z), Offload.Max(count + (count / 2), i => reals[i]),
            Offload.Min(count, 2L, 2, (z, y, w) =>
            {
                if (y == w)
                {
                    return 0.5;
                }

                return x[z] + w;
            }),
        ];
        return (double[])[.. Of(x.Length), .. Of(5), .. Of(0)];
    });

    [Test]
    public static void Atomics() => Twice.Same(() =>
    {
        int[] counts = new int[6];
        long[] wide = [0, -1, 0, 0];
        uint[] unsigned = [0];
        float[] real = [0, 0];
        double[] precise = [0];
        Offload.For(1000, i =>
        {
            Interlocked.Increment(ref counts[i % 2]);
            Interlocked.Or(ref counts[2], 1 << (i % 20));
            Interlocked.Add(ref wide[0], (long)i << 30);
            Interlocked.And(ref wide[1], ~(1L << (i % 40)));
            Offload.AtomicMin(ref wide[2], 500L - i);
            Offload.AtomicXor(ref wide[3], i * i);
            Offload.AtomicMax(ref unsigned[0], (uint)(5 - i));
            Offload.AtomicAdd(ref real[0], 0.5f);
            Offload.AtomicAdd(ref precise[0], i);
        });
        Offload.For(1000, i =>
        {
            Interlocked.Add(ref counts[4], Interlocked.Decrement(ref counts[3]));
            Interlocked.Exchange(ref real[1], 2.5f);
            int seen;
            do
            {
                seen = Volatile.Read(ref counts[5]);
            }
            while (Interlocked.CompareExchange(ref counts[5], seen + i, seen) != seen);
        });
        return (double[])[.. counts, .. wide, .. unsigned, .. real, .. precise];
    });

    [Test]
    public static void BlocksShareMemoryAndWait() => Twice.Same(() =>
    {
        int[,] x = new int[8, 16], r = new int[8, 16];
        Offload.For(8, 16, (row, column) => x[row, column] = (row * row) + column);
        Offload.Launch(new LaunchConfig((2, 2), (8, 4), sharedBytes: 32 * sizeof(long)), thread =>
        {
            Span<int> first = thread.Shared<int>(32), second = thread.Shared<int>(32);
            Span<long> third = thread.Shared<long>();
            View2D<short> tile = thread.Shared<short>(4, 8);
            tile[thread.Local.Y, thread.Local.X] = (short)thread.BarrierCount(thread.Local.X < thread.Block.Y + 3);
            Dim3 at = thread.Global;
            int own = (thread.Local.Y * thread.BlockSize.X) + thread.Local.X;
            (first[own], second[own], third[own]) = (x[at.Y, at.X], thread.Block.X + thread.GridSize.Y, third.Length);
            thread.Barrier();
            r[at.Y, at.X] = first[31 - own] + (1000 * second[0]) + (int)third[own ^ 1] + (tile[3, 7] << 20);
        });
        return r.Cast<int>().ToArray();
    });

    [Test]
    public static void Shuffles() => Twice.Same(() =>
    {
        double[] r = new double[64];
        Offload.Launch(new(1, 64), thread =>
        {
            int i = thread.Global.X;
            r[i] = WarpSum(thread, i * 0.5) + thread.Shuffle(i, 3) + thread.ShuffleUp(1L * i, 2) +
                thread.ShuffleDown(1f * thread.Lane, 5);
            (byte, double, short) parts = thread.ShuffleXor(((byte)i, 0.25 * i, (short)-i), 9);
            r[i] += (1000 * (parts.Item1 + parts.Item2)) + parts.Item3 + thread.ShuffleDown((byte)i, 1);
        });
        return r;
    });

    [Test]
    public static void Methods()
    {
        float[] x = [1, 2, 3], y = [10, 20, 30];
        Saxpy(2, x, y);
        Check.Elements([12f, 24, 36], y);
        Check.Rejects("y", () => Saxpy(2, x, new float[2]), "must match");

        int[,] image = new int[3, 4];
        Number(((View2D<int>)image).Slice(1, 1, 2, 2));
        Check.Elements([0, 0, 0, 0, 0, 5, 6, 0, 0, 15, 16, 0], image);

        int[] spread = new int[4];
        EverySecond(2, spread, new Step(7));
        Check.Elements([0, 0, 7, 0], spread);

        double[] totals = [0, 0];
        RowSums(
            new LaunchConfig(2, 32), View2D.FromSpan<double>([.. Enumerable.Range(0, 64).Select(k => 1.0 * k)], 2, 32),
            totals);
        Check.Elements([496.0, 1520], totals);
        Check.Rejects("rows", () =>
            RowSums(new LaunchConfig(2, 32), ((View2D<double>)new double[2, 40]).Slice(0, 0, 2, 32), totals), "padded");
    }

    [Test]
    public static void GenericMethods()
    {
        (float[] reals, long[] integers) = ([1.5f, 2], [3, 1L << 31]);
        Square(reals);
        Square(integers);
        Check.Elements([2.25f, 4], reals);
        Check.Elements([9, 1L << 62], integers);
        SizeOfByte(integers);
        Check.Elements([1L, 1], integers);
    }

    [Test]
    public static void AMethodAllocatesNothingAndALambdaOnlyItsClosure()
    {
        using DeviceBuffer<float> x = Offload.Device.Allocate<float>(16), y = Offload.Device.Allocate<float>(16);
        float[] array = new float[16];
        static long Bytes(Action call)
        {
            call();
            call();
            long before = GC.GetAllocatedBytesForCurrentThread();
            call();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        void Compiled(Vector2 scale) => Offload.For(16, i => y[i] = array[i] * scale.X);
        void Kept(Vector2 scale) => s_kept = i => y[i] = array[i] * scale.X;
        Check.Equal(0, Bytes(() => Saxpy(2, x, y)));
        Check.Equal(Bytes(() => Kept(default)), Bytes(() => Compiled(default)));
    }

    private static Action<int>? s_kept;

    private static double WarpSum(KernelThread thread, double value)
    {
        for (int gap = 16; gap > 0; gap /= 2)
        {
            value += thread.ShuffleXor(value, gap);
        }

        return value;
    }

    [Kernel]
    private static void Saxpy(KernelIndex i, float a, ReadOnlyView<float> x, View<float> y) => y[i] += a * x[i];

    [Kernel]
    private static void Number(KernelIndex2D i, View2D<int> image, int first = 5)
    {
        var (row, column) = i;
        image[i] = (int)((10 * row) + column + first);
    }

    [Kernel]
    private static void EverySecond(KernelIndex i, Span<int> data, in Step step) =>
        data[2 * (int)i] = (int)i * step.Size;

    [Kernel]
    private static void RowSums(KernelThread thread, ReadOnlyView2D<double> rows, View<double> sums)
    {
        double sum = WarpSum(thread, rows[thread.Block.X, thread.Lane]);
        if (thread.Lane == 0)
        {
            sums[thread.Block.X] = sum;
        }
    }

    [Kernel(typeof(float))]
    [Kernel(typeof(long))]
    private static void Square<T>(KernelIndex i, View<T> x) where T : unmanaged, INumber<T> => x[i] *= x[i];

    [Kernel(typeof(byte))]
    private static void SizeOf<T>(KernelIndex i, View<long> x) =>
        x[i] = System.Runtime.CompilerServices.Unsafe.SizeOf<T>();

    private readonly record struct Step(int Size);
}
