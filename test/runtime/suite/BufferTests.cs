namespace KernelBind.Tests;

/// <summary>The kinds of memory that a call takes, and copies between them.</summary>
internal static class BufferTests
{
    private static ComputeDevice Device => Kernels.Device;

    [Test]
    public static void EveryKindOfHostMemoryIsAView()
    {
        float[] values = [2, 3, 4, 5, 6, 7];
        Kernels.Square(values.AsSpan(1, 1));
        Kernels.Square(values.AsMemory(2, 1));
        Kernels.Square(new ArraySegment<float>(values, 3, 2));
        Check.Elements([2f, 9, 16, 25, 36, 7], values);

        ReadOnlySpan<int> constants = [1, 2];
        Span<int> onStack = stackalloc int[2];
        Kernels.Add(constants, new ReadOnlyMemory<int>([10, 20]), onStack);
        Check.Elements([11, 22], onStack.ToArray());

        long[,,] cube = new long[2, 1, 2];
        Kernels.Locate3(cube);
        Check.Elements([0, 1, 1L << 40, (1L << 40) + 1], cube);
    }

    [Test]
    public static void NewBuffersAreZeroEvenInReusedMemory()
    {
        foreach (int length in new[] { 1000, 1000, 500_000, 500_000 })
        {
            using DeviceBuffer<int> buffer = Device.Allocate<int>(length);
            Check.Elements(new int[length], buffer.ToArray());
            Kernels.FillFirst(buffer, length, -1);
        }
    }

    [Test]
    public static void DataStaysInABufferBetweenCalls()
    {
        float[] values = [1, 2, 3];
        using DeviceBuffer<float> buffer = Device.Upload(values);
        Kernels.Square(buffer);
        Kernels.Square(buffer.Slice(1));
        Check.Elements([1f, 2, 3], values);
        buffer.CopyTo(values);
        Check.Elements([1f, 16, 81], values);
    }

    [Test]
    public static void HostAndDeviceArgumentsMix()
    {
        var random = new Random(4);
        foreach (int length in new[] { 100, 300_000 })
        {
            for (int onDevice = 0; onDevice < 8; onDevice++)
            {
                Block<int> Make(int bit) => new(Shape.Of(length), new(OnDevice: (onDevice & bit) != 0), random);
                using Block<int> a = Make(1), b = Make(2), sum = Make(4);
                Kernels.Add(a.View, b.View, sum.View);
                sum.Shape.ForEach((_, _, i) => sum[i] = a[i] + b[i]);
                sum.Verify();
            }
        }
    }

    [Test]
    public static IEnumerable<Case> CopiesLeavePaddingAlone() =>
        from shape in new[]
        {
            Shape.Of(5), Shape.Of(1_500_001), Shape.Of(3, 5), Shape.Of(700, 901), Shape.Of(2, 700_001),
            Shape.Of(9001, 1), Shape.Of(2, 3, 5), Shape.Of(50, 1, 7), Shape.Of(5, 300, 401),
        }
        select new Case($"{shape.Planes} x {shape.Rows} x {shape.Columns}, rank {shape.Rank}", () =>
        {
            var random = new Random(5);
            var pairs = Place.Kinds.SelectMany(_ => Place.Kinds, (first, second) => (first, second));
            foreach ((Place sourcePlace, Place targetPlace) in pairs)
            {
                using Block<short> source = new(shape, sourcePlace, random), target = new(shape, targetPlace, random);
                Action[] byRank =
                [
                    () => source.View.CopyTo(target.View),
                    () => target.View2D.CopyFrom(source.View2D),
                    () => source.View3D.CopyTo(target.View3D),
                ];
                byRank[shape.Rank - 1]();
                shape.ForEach((z, y, x) => target[z, y, x] = source[z, y, x]);
                Check.With($"a copy from {sourcePlace}", target.Verify);
            }
        });

    [Test]
    public static void CopiesCrossDevices()
    {
        int[] values = Data.Numbers(100_000);
        using DeviceBuffer<int> first = ComputeDevice.Cpu.Upload(values);
        using DeviceBuffer<int> second = Device.Allocate<int>(values.Length);
        first.CopyTo(second);
        Kernels.NegateInto(second, second);
        first.CopyFrom(second);
        Check.Elements(values.Select(value => -value), first.ToArray());
    }

    [Test]
    public static void BadCopiesChangeNothing()
    {
        int[] values = [1, 2, 3, 4];
        using DeviceBuffer<int> buffer = Device.Upload(values);
        Check.Rejects("source", () => buffer.CopyFrom(new int[5]), "[4]", "[5]");
        Check.Rejects("destination", () => buffer.CopyTo(new int[3]));
        Check.Rejects("destination", () => buffer.Slice(0, 3).CopyTo(buffer.Slice(1, 3)), "overlaps");
        Check.Rejects("length", () => buffer.Slice(2, 3));
        Check.Elements(values, buffer.ToArray());
    }

    [Test]
    public static void TheDeviceWorksAfterRunningOutOfMemory()
    {
        Check.Rejects("length", () => Device.Allocate<int>(-1));
        CollectsOnceAndThrows(() => Device.Allocate<byte>(1L << 50));
        CollectsOnceAndThrows(() => ComputeDevice.Cpu.AllocatePinned<byte>(1L << 50));
        DataStaysInABufferBetweenCalls();
    }

    private static void CollectsOnceAndThrows(Action allocate)
    {
        GC.Collect(); // So that none starts by itself.
        int before = GC.CollectionCount(GC.MaxGeneration);
        KernelException failure = Check.Throws<KernelException>(allocate, "out of memory");
        Check.Equal(before + 1, GC.CollectionCount(GC.MaxGeneration));
        Check.That(!failure.IsDeviceLost);
    }
}
