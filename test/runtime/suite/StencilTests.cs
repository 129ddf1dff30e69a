namespace KernelBind.Tests;

/// <summary>The kernels of stencils.cpp, on buffers large enough for a GPU thread to run several rows.</summary>
internal static class StencilTests
{
    private static readonly Place s_cropped = new(OnDevice: true, Before: 1, After: 2, SpareRows: 5);

    // Each remainder of the rows by four, fewer rows than four, and a single column.
    private static readonly (Shape Shape, Place Place)[] s_images =
    [
        (Shape.Of(1024, 1024), Place.Device),
        (Shape.Of(1025, 1031), s_cropped),
        (Shape.Of(1026, 1023), Place.Device),
        (Shape.Of(3, 350_003), s_cropped),
        (Shape.Of(1_100_003, 1), Place.Device),
        (Shape.Of(301, 303), Place.Host),
        (Shape.Of(7, 9), s_cropped),
    ];

    private static readonly (Shape Shape, Place Place)[] s_volumes =
    [
        (Shape.Of(3, 589, 601), s_cropped),
        (Shape.Of(1031, 1, 1024), Place.Device),
        (Shape.Of(350, 6, 500), Place.Device),
    ];

    [Test]
    public static void Overwrites() => OnImages<int>((image, o) =>
    {
        Kernels.Stencil(image.View2D, o.View2D);
        o.Shape.ForEach((_, y, x) => o[0, y, x] = Around(image, y, x));
    });

    [Test]
    public static void ReturnsEarlyOrModifies() => OnImages<int>((image, o) =>
    {
        Kernels.StencilSome(image.View2D, o.View2D);
        o.Shape.ForEach((_, y, x) => o[0, y, x] ^= Around(image, y, x) < 0 ? 0 : (y * 7) + x);
    });

    [Test]
    public static void ChangesItsCopyOfAValue() => OnImages<int>((image, o) =>
    {
        Kernels.StencilSalted(image.View2D, o.View2D, 77);
        o.Shape.ForEach((_, y, x) => o[0, y, x] = Around(image, y, x) ^ 77);
    });

    [Test]
    public static IEnumerable<Case> HasTwoOutputs() =>
        from aliased in new[] { false, true }
        select new Case(aliased ? "aliased" : "distinct", () => OnImages<int>((image, first) =>
        {
            using var other = new Block<int>(first.Shape, Place.Device, new Random(8));
            Block<int> second = aliased ? first : other;
            Kernels.StencilTwice(image.View2D, first.View2D, second.View2D);
            first.Shape.ForEach((_, y, x) =>
            {
                first[0, y, x] = Around(image, y, x);
                second[0, y, x] ^= 1;
                first[0, y, x] ^= second[0, y, x] >> 1;
            });
            other.Verify();
        }));

    [Test]
    public static void HasAnOutputSmallerThanTheRange() => OnImages<int>((image, o) =>
    {
        Shape part = Shape.Of(o.Shape.Rows - 2, (o.Shape.Columns + 1) / 2);
        Kernels.StencilInside(image.View2D, o.View2D.Slice(0, 0, part.Rows, part.Columns));
        part.ForEach((_, y, x) => o[0, y, x] ^= Around(image, y, x));
    });

    [Test]
    public static void Gathers() => OnImages<int>((_, o) =>
    {
        var random = new Random(9);
        using var keys = new Block<byte>(o.Shape, s_cropped, random);
        using var table = new Block<int>(Shape.Of(256), Place.Device, random);
        Kernels.LookUp(keys.View2D, table.View, o.View2D);
        o.Shape.ForEach((_, y, x) => o[0, y, x] = table[keys[0, y, x]]);
    });

    [Test]
    public static void WritesSomeFields() => OnImages<Gradient>((image, o) =>
    {
        Kernels.Gradients(image.View2D, o.View2D);
        o.Shape.ForEach((_, y, x) =>
            o[0, y, x] = o[0, y, x] with { Across = Clamped(image, y, x + 1), Down = Clamped(image, y + 1, x) });
    });

    [Test]
    public static void HasThreeDimensions() => On<int>(s_volumes, (volume, o) =>
    {
        Kernels.Neighbours(volume.View3D, o.View3D);
        o.Shape.ForEach((z, y, x) => o[z, y, x] = volume[Math.Max(z - 1, 0), y, x] +
            (2 * volume[z, Math.Min(y + 1, o.Shape.Rows - 1), x]) + (3 * volume[z, y, Math.Max(x - 2, 0)]));
    });

    private static int Around(Block<int> image, int y, int x) =>
        Clamped(image, y - 1, x) ^ Clamped(image, y + 2, x) ^ Clamped(image, y, x + 1);

    private static int Clamped(Block<int> image, int y, int x) =>
        image[0, Math.Clamp(y, 0, image.Shape.Rows - 1), Math.Clamp(x, 0, image.Shape.Columns - 1)];

    private static void OnImages<T>(Action<Block<int>, Block<T>> runBoth) where T : unmanaged => On(s_images, runBoth);

    private static void On<T>((Shape, Place)[] inputs, Action<Block<int>, Block<T>> runBoth) where T : unmanaged
    {
        var random = new Random(7);
        foreach ((Shape shape, Place place) in inputs)
        {
            using var input = new Block<int>(shape, place, random);
            using var output = new Block<T>(shape, place, random);
            runBoth(input, output);
            output.Verify();
        }
    }
}
