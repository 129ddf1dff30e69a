using System.Numerics;
using static KernelBind.DeviceAlgorithms;

namespace KernelBind.Tests;

/// <summary>How whole-array operations are called: on which memory, in what order, and what they refuse.</summary>
internal static class AlgorithmCallTests
{
    private static ComputeDevice Device => Kernels.Device;

    [Test]
    public static void EachKindOfMemoryNeedsNoTypeArgument()
    {
        using DeviceBuffer<short> buffer = Device.Allocate<short>(3);
        using PinnedBuffer<short> pinned = Device.AllocatePinned<short>(3);
        using var synced = new SyncedArray<short>(3);
        short[] array = new short[3], from = [7, 8, 9];
        bool[] keep = [true, false, true];
        int[] Keys() => [3, 2, 1];
        foreach (DeviceStream? stream in new[] { null, Device.DefaultStream })
        {
            Check.Equal(2, Compact(from, keep, buffer, stream));
            Check.Equal(2, Compact(buffer, keep, pinned, stream) + Compact(from, new byte[3], synced, stream));
            Check.Equal(2, Compact(pinned, new[] { -1, 0, 2 }, synced, stream));
            Check.Equal(1, Compact(synced, new[] { true, false, false }, array, stream));
            Sort(Keys(), buffer, stream: stream);
            Sort(Keys(), pinned, stream: stream);
            Sort(Keys(), synced, stream: stream);
            Sort(Keys(), array, stream: stream);
            Check.Elements<short>([0, 9, 7], buffer.ToArray());
            Check.Elements<short>([0, 0, 7, 0, 0, 7, 0, 0, 7], (short[])[.. pinned.Span, .. synced.Read(), .. array]);
            Sort(Keys().AsSpan(), array.AsSpan(), stream: stream);
            Sort(Keys().AsMemory(1), array.AsMemory(0, 2), stream: stream);
            Sort(new ArraySegment<int>(Keys(), 0, 2), new ArraySegment<short>(array, 1, 2), stream: stream);
            Check.Elements<short>([0, 0, 7], array);
            buffer.Clear();
            pinned.Span.Clear();
            synced.Write().Clear();
            Array.Clear(array);
        }
    }

    [Test]
    public static void ASyncedArrayIsSortedWhereItIsCurrent()
    {
        int[] numbers = Data.Numbers(5000), host = [.. numbers];
        using var synced = new SyncedArray<int>(host);
        Sort(synced, descending: true);
        Check.Elements(numbers.OrderDescending(), host);
        Sort(synced.Slice(1000), stream: Device.DefaultStream);
        Sort(synced);
        Check.Elements(numbers.OrderDescending(), host);
        Check.Elements(numbers.Order(), synced.Read().ToArray());
    }

    [Test]
    public static void OnBuffersTheyAreQueuedInOrder()
    {
        uint[] numbers = Data.Make(20_000, k => (uint)(k * 7919 % 100)), opened = Array.ConvertAll(numbers, x => x + 1);
        using DeviceStream first = Device.CreateStream(), second = Device.CreateStream();
        using DeviceBuffer<uint> data = Device.Upload(numbers), kept = Device.Allocate<uint>(numbers.Length);
        using DeviceBuffer<uint> best = Device.Allocate<uint>(1);
        using DeviceBuffer<int> bins = Device.Allocate<int>(101), positions = Device.Allocate<int>(1);
        using DeviceBuffer<bool> keep = Device.Upload(Data.Make(numbers.Length, k => k % 3 == 0));
        using DeviceBuffer<long> count = Device.Allocate<long>(1);
        void QueueAll(DeviceBuffer<uint> keys)
        {
            Sort(keys, stream: second);
            Histogram(keys, bins, first);
            ExclusiveScan(bins, bins, second);
            TopK(keys, best, positions, first);
            Compact(keys, keep, kept, count, second);
        }

        // The driver may wait for the GPU while it loads a kernel.
        using DeviceBuffer<uint> rehearsal = Device.Upload(numbers);
        QueueAll(rehearsal);
        using var gate = new Gate(data, first);
        QueueAll(data);
        gate.Open();
        Check.Elements(Data.Make(101, bin => opened.Count(x => x < bin)), bins.ToArray());
        Check.Equal((100u, 19_800), (best.ToArray()[0], positions.ToArray()[0]));
        Check.Elements(opened.Order().Where((_, k) => k % 3 == 0), kept.ToArray()[..(int)count.ToArray()[0]]);
    }

    [Test]
    public static void MisalignedRowsOfABuffer()
    {
        int[] numbers = Data.Numbers(10_000), found = new int[numbers.Length];
        using DeviceBuffer<byte> bytes = Device.Allocate<byte>((8 * numbers.Length) + 3);
        View<int> keys = bytes.Slice(1, 4 * numbers.Length).Cast<int>();
        View<int> kept = bytes.Slice(3 + (4 * numbers.Length)).Cast<int>();
        keys.CopyFrom(numbers);
        kept.Fill(5);
        Sort(keys);
        Compact(keys, keys, kept);
        kept.CopyTo(found);
        Check.Elements(numbers.Order().Where(x => x != 0).Concat(numbers.Where(x => x == 0).Select(_ => 5)), found);
    }

    [Test]
    public static void BadCallsWriteNothing()
    {
        int[] numbers = Data.Numbers(30), host = [.. numbers];
        using DeviceBuffer<int> data = Device.Upload(numbers);
        using var synced = new SyncedArray<int>(host);
        View<int> Part(int start, int length = 10) => data.Slice(start, length);

        Check.Rejects("values", () => Sort(Part(0), Part(10, 9)), "has 9 elements", "'keys', which has 10");
        Check.Rejects("values", () => Sort(Part(0), Part(9)), "overlaps 'keys'");
        Check.Rejects("values", () => Sort(host, host), "overlaps 'keys'");
        Check.Rejects("to", () => InclusiveScan(Part(0), Part(10, 11)), "as many as 'from'");
        Check.Rejects("to", () => ExclusiveScan(Part(0), Part(1)), "not partly");
        Check.Rejects("to", () => ExclusiveScan(synced, host), "synced array");
        Check.Rejects("keep", () => Compact(Part(0), new bool[9], Part(10)), "as many as 'from'");
        Check.Rejects("to", () => Compact(Part(0), new bool[10], Part(10, 9)), "at least as many");
        Check.Rejects("to", () => Compact(Part(0), Part(0), Part(0)), "overlaps 'from'");
        Check.Rejects("to", () => Compact(Part(0), Part(10), Part(19)), "overlaps 'keep'");
        Check.Rejects("count", () => Compact(Part(0), Part(0), Part(10), new long[2]), "must have 1");
        Check.Rejects("count", () => Compact(Part(0), Part(0), Part(10), Part(10, 2).Cast<long>()), "overlaps 'to'");
        Check.Rejects("bins", () => Histogram(Part(0), Part(5)), "overlaps 'values'");
        foreach (double high in new[] { 0, -1, double.NaN, double.PositiveInfinity, double.Epsilon })
        {
            Check.Rejects("high", () => Histogram(Part(0), Part(10), 0, high), "'low' must be below 'high'");
        }

        Check.Rejects("best", () => TopK(Part(0, 9), Part(10), Part(20)), "at most as many");
        Check.Rejects("positions", () => TopK(Part(0), Part(10), Part(20, 9)), "as many as 'best'");
        Check.Rejects("best", () => TopK(Part(0), Part(0), Part(20)), "overlaps 'keys'");
        Check.Rejects("positions", () => TopK(Part(0), Part(10), Part(10)), "overlaps 'best'");
        Check.Rejects("values", () => Sort(data, (float[])null!));
        DeviceBuffer<int> disposed = Device.Allocate<int>(30);
        disposed.Dispose();
        Check.Throws<ObjectDisposedException>(() => Sort(data, disposed));
        if (Device != ComputeDevice.Cpu)
        {
            Check.Rejects("keys", () => Sort(data, stream: ComputeDevice.Cpu.DefaultStream), "is on cuda");
        }

        Check.Elements(numbers, data.ToArray());
        Check.Elements(numbers, host);
    }

    [Test]
    public static void FromAHostFunction()
    {
        int[] numbers = Data.Numbers(30_000), starts = new int[50], positions = new int[5];
        float[] best = new float[5];
        Vector2[] points = Data.Make(numbers.Length, k => new Vector2(numbers[k], k));
        Vector2[] expected = [.. points.Where(point => point.X >= 0).OrderByDescending(point => point.X)];
        Check.Equal(expected.Length, Cuda.RankPoints(points, starts, best, positions));
        Check.Elements(expected, points[..expected.Length]);
        Check.Elements(Data.Make(50, bin => expected.Count(point => point.X < 10 * bin)), starts);
        Check.Elements(numbers.OrderDescending().Take(5).Select(x => (float)x), best);
        Check.Elements(Enumerable.Range(0, numbers.Length).OrderByDescending(k => numbers[k]).Take(5), positions);
        Check.Throws<ArgumentException>(
            () => Cuda.RankPoints(points, starts, best, new int[4]), "kb::top_k: 'positions' has 4 elements");

        using DeviceBuffer<long> values = Device.Upload(new long[] { 3, 0, 1, 3, 0 }), count = Device.Allocate<long>(1);
        using DeviceBuffer<uint> totals = Device.Allocate<uint>(4);
        Cuda.SortAndCount(values, new[] { 1, 0, 1, 1, 1 }, totals, count);
        Check.Elements<long>([0, 0, 1, 3, 3, 4], values.ToArray().Concat(count.ToArray()).ToArray());
        Check.Elements<uint>([1, 2, 2, 4], totals.ToArray());
    }

    [Test]
    public static void BuffersInOtherShapes()
    {
        using DeviceBuffer<int> flat = Device.Upload(Data.Make(24, k => k));
        using DeviceBuffer2D<int> rows = Device.Allocate<int>(4, 6);
        using DeviceBuffer3D<int> planes = Device.Allocate<int>(2, 3, 4);
        flat.AsView2D(4, 6).CopyTo(rows);
        flat.AsView3D(2, 3, 4).CopyTo(planes);
        Sort(rows.Row(1), descending: true);
        planes.Row(1, 2).Fill(-1);
        flat.Slice(12).AsView2D(3, 4).CopyTo(planes.Plane(0));
        int[] found = new int[24];
        rows.AsView().CopyTo(found);
        Check.Elements(Data.Make(24, k => k / 6 == 1 ? 17 - k : k), found);
        planes.AsView().CopyTo(found);
        Check.Elements(Data.Make(24, k => k < 12 ? k + 12 : k < 20 ? k : -1), found);

        long[] pairs = new long[12];
        ((ReadOnlyView<int>)flat).Cast<long>().CopyTo(pairs);
        Check.Elements(Data.Make(12, k => (2L * k) | ((2L * k) + 1) << 32), pairs);
        Check.Equal(8, flat.Cast<Vector3>().Length);
        Check.Equal(0, default(View<int>).AsView2D(0, 3).Rows + default(View<int>).Cast<long>().Length);
        Check.Throws<InvalidCastException>(() => flat.Slice(1).Cast<long>(), "92 bytes");
        Check.Throws<ArgumentException>(() => flat.AsView2D(5, 5), "25 elements, not 24");
        Check.Rejects("row", () => rows.Row(4), "4 rows");
        Check.Rejects("plane", () => planes.Row(-1, 0));
    }
}
