using System.Runtime.InteropServices;

namespace KernelBind.Tests;

/// <summary>How views are made and cut. Their elements are checked through kernels that number them from 1.</summary>
internal static class ViewTests
{
    [Test]
    public static void SlicesOfSlicesFindTheirElements()
    {
        short[,] flat = new short[3, 4];
        View2D<short> crop = ((View2D<short>)flat).Slice(1, 1, 2, 3).Slice(0, 1, 2, 2);
        Kernels.Number(crop);
        Check.Elements<short>([0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 11, 12], flat);

        using DeviceBuffer3D<short> cube = Kernels.Device.Allocate<short>(3, 2, 2);
        Kernels.Number(cube.Slice(1, 0, 0, 2, 2, 2).Slice(0, 1, 1, 2, 1, 1));
        Check.Elements<short>([0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 101], cube.ToArray());
        Check.That(crop.Device is null && cube.Slice(0, 0, 0, 1, 1, 1).Device == Kernels.Device);
    }

    [Test]
    public static void ArraysNeedNotStartAtZero()
    {
        var shifted = (short[,])Array.CreateInstance(typeof(short), [2, 2], [5, -3]);
        Kernels.Number(shifted);
        Check.Elements<short>([1, 2, 11, 12], shifted);
    }

    [Test]
    public static void BytesMayBePaddedAndUnaligned()
    {
        byte[] bytes = [.. Enumerable.Repeat((byte)255, 13)];
        Kernels.Number(View3D.FromBytes<short>(bytes.AsSpan(1), 2, 2, 1, rowStrideBytes: 3, planeStrideBytes: 7));
        Check.Elements<byte>([255, 1, 0, 255, 11, 0, 255, 255, 101, 0, 255, 111, 0], bytes);

        short[,] dense = new short[2, 1];
        ReadOnlyView2D.FromBytes<short>(bytes.AsSpan(1, 5), 2, 1, rowStrideBytes: 3).CopyTo(dense);
        Check.Elements<short>([1, 11], dense);
    }

    [Test]
    public static void AShapeMustFitItsMemory()
    {
        Check.Rejects("span", () => View2D.FromSpan<int>(new int[7], 2, 3), "6", "7");
        Check.Rejects("span", () => ReadOnlyView3D.FromSpan<int>(new int[7], 2, 2, 2));
        Check.Rejects("columns", () => View2D.FromSpan<int>(new int[6], -2, -3));
        Check.Rejects("rows", () => View2D.FromSpan<int>([], 1L << 32, 1L << 32));
        Check.Rejects("bytes", () => View2D.FromBytes<int>(new byte[17], 2, 2, 10), "18");
        Check.Rejects("rowStrideBytes", () => View2D.FromBytes<int>(new byte[99], 2, 2, 7));
        Check.Rejects("rowStrideBytes", () => View2D.FromBytes<int>(new byte[99], 2, 2, -8));
        Check.Rejects("rowStrideBytes", () => View2D.FromBytes<int>(new byte[99], 5, 2, 1L << 62));
        Check.Rejects("planeStrideBytes", () => View3D.FromBytes<int>(new byte[99], 2, 2, 2, 8, 15));
        Check.Rejects("planes", () => Kernels.Device.Allocate<int>(1L << 30, 1L << 20, 1L << 20));
    }

    [Test]
    public static void ASliceMustLieInside()
    {
        View<int> Row() => new int[4];
        ReadOnlyView3D<int> Cube() => new int[2, 3, 4];
        Check.Rejects("start", () => Row().Slice(5));
        Check.Rejects("start", () => Row().Slice(-1, 1));
        Check.Rejects("length", () => Row().Slice(1, long.MaxValue));
        Check.Rejects("planes", () => Cube().Slice(1, 0, 0, 2, 1, 1));
        Check.Rejects("row", () => Cube().Slice(0, 4, 0, 1, 0, 1));
        Check.Rejects("columns", () => Cube().Slice(0, 0, 0, 1, 1, -1));
        Check.Equal(0, Row().Slice(4).Length);
    }

    [Test]
    public static void EmptyViewsKeepTheirShapeAndRunNothing()
    {
        Kernels.Invert(true, default);
        Kernels.Invert(true, default(ArraySegment<bool>));
        Kernels.Number(default(View3D<short>));
        using DeviceBuffer2D<short> empty = Kernels.Device.Upload(new short[0, 5]);
        Kernels.Number(empty);
        Check.Equal((0, 5), (empty.Rows, empty.ToArray().GetLength(1)));
    }

    [Test]
    public static void NullIsNamedByTheCallThatGetsIt()
    {
        using DeviceBuffer<int> buffer = Kernels.Device.Allocate<int>(0);
        string? Named(Action call) => Check.Throws<ArgumentNullException>(call).ParamName;
        Check.Equal("out", Named(() => Kernels.Number((short[,])null!)));
        Check.Equal("out", Named(() => Kernels.Number((DeviceBuffer3D<short>)null!)));
        Check.Equal("source", Named(() => Kernels.Device.Upload((int[,,])null!)));
        Check.Equal("destination", Named(() => buffer.CopyTo((int[])null!)));
    }

    [Test]
    public static void AFailedCheckNamesTheCSharpParameter() =>
        Check.Rejects("masses", () => Kernels.Weigh(new Body[2], new float[3]));

    [Test]
    public static void AViewFollowsItsArrayThroughACollection()
    {
        _ = new byte[1000];
        short[,] array = new short[1, 2];
        View2D<short> view = array;
        GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
        Kernels.Number(view);
        Check.Elements<short>([1, 2], array);
    }

    [Test]
    public static void AViewKeepsItsBufferAlive()
    {
        static View<int> Orphan() => Kernels.Device.Upload<int>(Enumerable.Range(1, 3).ToArray()).Slice(1);
        View<int> view = Orphan();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        int[] copy = new int[2];
        view.CopyTo(copy);
        Check.Elements([2, 3], copy);
    }

    // Only the end is touched, so the system never provides the rest of the memory.
    [Test]
    public static unsafe void OffsetsMayPassTwoGibibytes()
    {
        const int length = 600_000_000;
        int* memory = (int*)NativeMemory.Alloc(length, sizeof(int));
        try
        {
            View<int> whole = new Span<int>(memory, length);
            Kernels.Punctuation(whole.Slice(length - 1));
            Check.Equal(1, memory[length - 1]);
        }
        finally
        {
            NativeMemory.Free(memory);
        }
    }

    [Test]
    public static void DevicesAreEqualWhateverTheReason()
    {
        ComputeDevice chosen = Kernels.Device, listed = ComputeDevice.All.Single(device => device == chosen);
        Check.Equal(listed.GetHashCode(), chosen.GetHashCode());
        Check.That(chosen.ToString().StartsWith($"{listed}: ", StringComparison.Ordinal));
        Check.Equal(DeviceKind.Cpu, ComputeDevice.All[0].Kind);

        chosen.DefaultStream.Dispose();
        bool[] bits = [false];
        Kernels.Invert(true, bits, chosen.DefaultStream);
        Check.That(bits[0]);
    }
}
