namespace KernelBind.Tests;

/// <summary>Ranges past a GPU's grid limits, and past 32 bits.</summary>
internal static class LargeTests
{
    [Test]
    public static IEnumerable<Case> VeryTall() =>
        from shape in new[] { Shape.Of(17_000_000, 1), Shape.Of(1, 17_000_000, 1), Shape.Of(5_000_000, 1, 1) }
        from place in new[] { Place.Host, Place.Device }
        select new Case($"{shape.Planes} x {shape.Rows} x 1, rank {shape.Rank}, on device: {place.OnDevice}", () =>
            RangeTests.Locate(shape, place, new Random(1)));

    [Test]
    public static void MoreElementsThanAnIntCounts()
    {
        const long Length = (1L << 31) + 1003;
        static byte Fold(long i) => (byte)(i + (i >> 8) + (i >> 16) + (i >> 24) + (i >> 32));
        using DeviceBuffer<byte> buffer = Kernels.Device.Allocate<byte>(Length);
        Kernels.FoldPosition(buffer);

        byte[] part = new byte[2000];
        foreach (long start in new[] { 0, (1L << 30) - 1000, Length - part.Length })
        {
            buffer.Slice(start, part.Length).CopyTo(part);
            Check.Elements(Data.Make(part.Length, k => Fold(start + k)), part);
        }

        long[] at = Data.Make(part.Length, k => Length - 1 - (k * (Length / part.Length)));
        Kernels.Sample(buffer, at, part);
        Check.Elements(at.Select(Fold), part);

        // One element in, the view is misaligned, so a GPU runs an index a thread.
        Kernels.FoldPosition(buffer.Slice(1));
        Kernels.Sample(buffer, at, part);
        Check.Elements(at.Select(i => Fold(i - 1)), part);
    }
}
