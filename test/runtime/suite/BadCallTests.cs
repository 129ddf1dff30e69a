namespace KernelBind.Tests;

/// <summary>A bad call names its parameter and leaves the arrays as they were.</summary>
internal static class BadCallTests
{
    [Test]
    public static void MismatchedLengths() => Untouched(sum =>
    {
        Check.Rejects("b", () => Kernels.Add(new int[12], new int[11], sum), "[11]", "[12]");
        Check.Rejects("sum", () => Kernels.Add(new int[13], new int[13], sum), "[12]", "[13]");
        Check.Rejects("sum", () => Kernels.Add(Array.Empty<int>(), Array.Empty<int>(), sum));
    });

    [Test]
    public static void TheSameSizeInAnotherShape() => Untouched(to =>
        Check.Rejects("to", () => Kernels.Copy2(new int[4, 3], View2D.FromSpan<int>(to, 3, 4)), "[3, 4]", "[4, 3]"));

    [Test]
    public static void AViewThatDoesNotCoverTheRange() => Untouched(data =>
    {
        Check.Rejects("out", () => Kernels.FillFirst(data, 13, 0), "[12]", "[13]");
        Check.Rejects("out", () => Kernels.FillCorner(View2D.FromSpan<int>(data, 3, 4), 2, 5, 0));
        Check.Rejects("from", () => Kernels.Crop(new int[2, 9], View2D.FromSpan<int>(data, 3, 4)));
    });

    [Test]
    public static void AnImpossibleRange() => Untouched(data =>
    {
        Check.Throws<ArgumentException>(() => Kernels.FillFirst(data, -1, 0), "[-1]");
        Check.Throws<ArgumentException>(() => Kernels.CountIndices(data, -2, -2, 1));
        Check.Throws<ArgumentException>(() => Kernels.CountIndices(data, 1 << 30, 1 << 30, 1 << 30));
    });

    [Test]
    public static void AFailedRequirement() => Untouched(data =>
    {
        Check.Rejects("divisor", () => Kernels.Divide(data, 0), "divisor > 0");
        Check.Rejects("divisor", () => Kernels.Divide(Array.Empty<int>(), 0));
        Check.Rejects(
            "from",
            () => Kernels.Transpose(new int[4, 2], View2D.FromSpan<int>(data, 3, 4)),
            "from.extent(1) == to.extent(0)");
        // A debug build must not poison a discarded view either.
        Check.Rejects("to", () => Kernels.Reverse(new int[11], data));
    });

    [Test]
    public static void AQueuedCallThrowsAtOnce()
    {
        int[] values = Data.Numbers(12);
        using DeviceBuffer<int> buffer = Kernels.Device.Upload(values);
        Check.Rejects("divisor", () => Kernels.Divide(buffer, -1));
        Check.Rejects("b", () => Kernels.Add(buffer, new int[1], buffer));
        Check.Rejects("sum", () => Kernels.Add(buffer.Slice(1), buffer.Slice(1), buffer.Slice(0, 11)), "overlaps");
        Check.Elements(values, buffer.ToArray());
    }

    [Test]
    public static void Null() => Untouched(sum =>
    {
        Check.Rejects("a", () => Kernels.Add((int[])null!, new int[12], sum));
        Check.Rejects("b", () => Kernels.Add(new int[12], (DeviceBuffer<int>)null!, sum));
        // These would pass for empty.
        Check.Rejects("data", () => Kernels.Square((float[])null!));
        Check.Rejects("out", () => Kernels.Locate2((long[,])null!));
        Check.Rejects("out", () => Kernels.Locate3((long[,,])null!));
    });

    [Test]
    public static void ShiftedOverlap() => Untouched(data =>
    {
        Check.Rejects("sum", () => Kernels.Add(data.AsSpan(0, 6), new int[6], data.AsSpan(5, 6)), "overlaps 'a'");
        Check.Rejects("sum", () => Kernels.Add(new int[6], data.AsSpan(1, 6), data.AsSpan(0, 6)), "overlaps 'b'");
    });

    [Test]
    public static void TheSameViewWhereOtherElementsAreUsed() => Untouched(data =>
    {
        Check.Rejects("o", () => Kernels.Previous(data, data), "overlaps");
        Check.Rejects("o", () => Kernels.MinusFirst(data, data), "overlaps");
        Check.Rejects("o", () => Kernels.ThroughAddress(data, data), "overlaps");
        Check.Rejects("to", () => Kernels.Reverse(data, data), "overlaps");
    });

    [Test]
    public static void TheSameAddressWithAnotherStrideOrElement()
    {
        byte[] bytes = Data.Make(64, k => (byte)k);
        Check.Rejects("to", () => Kernels.Copy2(
            View2D.FromBytes<int>(bytes, 3, 2, 8), View2D.FromBytes<int>(bytes, 3, 2, 12)));
        Check.Rejects("o", () => Kernels.Stamp(
            ReadOnlyView2D.FromBytes<byte>(bytes, 2, 2, 8), new uint[2, 2], View2D.FromBytes<uint>(bytes, 2, 2, 8)));
        Check.Elements(Data.Make(64, k => (byte)k), bytes);
    }

    [Test]
    public static void HarmlessOverlapIsAllowed()
    {
        int[] data = [1, 2, 3, 4, 0, 0, 0];
        Kernels.Add(data.AsSpan(0, 3), data.AsSpan(1, 3), data.AsSpan(4, 3));
        Check.Elements([1, 2, 3, 4, 3, 5, 7], data);
    }

    [Test]
    public static void CropsOverlapOnlyWhereTheyShareAnElement()
    {
        foreach (Place place in Place.Kinds)
        {
            using var image = new Block<int>(Shape.Of(300, 600), place, new Random(3));
            Check.Rejects("to", () => Kernels.Copy2(
                image.View2D.Slice(0, 0, 150, 300), image.View2D.Slice(149, 299, 150, 300)));
            Kernels.Copy2(image.View2D.Slice(0, 0, 300, 300), image.View2D.Slice(0, 300, 300, 300));
            Shape.Of(300, 300).ForEach((z, y, x) => image[z, y, 300 + x] = image[z, y, x]);
            image.Verify();
        }
    }

    [Test]
    public static void DisposedBuffersAndStreams() => Untouched(sum =>
    {
        DeviceBuffer<int> buffer = Kernels.Device.Allocate<int>(12);
        DeviceStream stream = Kernels.Device.CreateStream();
        buffer.Dispose();
        stream.Dispose();
        Check.Throws<ObjectDisposedException>(() => Kernels.Add(buffer, sum, sum));
        Check.Throws<ObjectDisposedException>(() => buffer.CopyTo(sum));
        Check.Throws<ObjectDisposedException>(() => Kernels.Add(sum, sum, sum, stream));
    });

    [Test]
    public static void MixedDevices()
    {
        Check.SkipUnlessOnGpu();
        using DeviceBuffer<int> onGpu = Kernels.Device.Allocate<int>(12), onCpu = ComputeDevice.Cpu.Allocate<int>(12);
        Untouched(sum =>
        {
            Check.Rejects("b", () => Kernels.Add(onGpu, onCpu, sum), "cpu", "cuda:");
            Check.Rejects("a", () => Kernels.Add(onGpu, onGpu, sum, ComputeDevice.Cpu.DefaultStream));
        });
    }

    private static void Untouched(Action<int[]> badCalls)
    {
        int[] data = Data.Numbers(12);
        badCalls(data);
        Check.Elements(Data.Numbers(12), data);
    }
}
