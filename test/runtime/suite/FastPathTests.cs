using System.Numerics;
using System.Runtime.CompilerServices;

namespace KernelBind.Tests;

/// <summary>The kernels of fast_paths.cpp over seeded sizes, offsets, strides, places and aliases.</summary>
/// <remarks>
/// SettingsTests runs the same calls with the fast paths off, so both agree with the references here to the byte.
/// </remarks>
internal static class FastPathTests
{
    private const int Rounds = 40;

    private delegate void Kernel<TA, TO>(Block<TA> a, Block<TO> b, Block<TO> o)
        where TA : unmanaged where TO : unmanaged;

    private delegate void Reference<TA, TO>(Block<TA> a, Block<TO> b, Block<TO> o, int z, int y, int x)
        where TA : unmanaged where TO : unmanaged;

    [Test]
    public static IEnumerable<Case> Overwriting() =>
    [
        Compare<byte, byte>(1, (a, b, o) => Kernels.Blend(a.View, b.View, o.View), Blend),
        Compare<uint, uint>(1, (a, b, o) => Kernels.Blend(a.View, b.View, o.View), Blend),
        Compare<byte, ulong>(1, (a, b, o) => Kernels.Blend(a.View, b.View, o.View), Blend),
        Compare<ulong, ushort>(2, (a, b, o) => Kernels.Blend(a.View2D, b.View2D, o.View2D), Blend),
        Compare<uint, uint>(2, (a, b, o) => Kernels.Blend(a.View2D, b.View2D, o.View2D), Blend),
        Compare<ushort, ushort>(3, (a, b, o) => Kernels.Blend(a.View3D, b.View3D, o.View3D), Blend),
        Compare<Byte3, Byte3>(
            2,
            (a, b, o) => Kernels.RotateChannels(a.View2D, b.View2D, o.View2D),
            (a, b, o, z, y, x) => o[z, y, x] = new(a[z, y, x].Y, a[z, y, x].Z, b[z, y, x].X)),
        Compare<Vector4, Vector4>(
            2,
            (a, b, o) => Kernels.RotateLanes(a.View2D, b.View2D, o.View2D),
            (a, b, o, z, y, x) => o[z, y, x] = new(a[z, y, x].Y, a[z, y, x].Z, a[z, y, x].W, b[z, y, x].X)),
    ];

    [Test]
    public static IEnumerable<Case> ByPosition() =>
    [
        Compare<ushort, byte>(1, (a, b, o) => Kernels.Stamp(a.View, b.View, o.View), Stamp),
        Compare<byte, uint>(2, (a, b, o) => Kernels.Stamp(a.View2D, b.View2D, o.View2D), Stamp),
        Compare<uint, uint>(3, (a, b, o) => Kernels.Stamp(a.View3D, b.View3D, o.View3D), Stamp),
    ];

    [Test]
    public static void PartlyElementWise() => Compare<ushort, uint>(
        2,
        (a, b, o) => Kernels.Mirror(a.View2D, b.View2D, o.View2D),
        (a, b, o, z, y, x) => o[z, y, x] = b[z, y, x] + a[z, a.Shape.Rows - 1 - y, a.Shape.Columns - 1 - x]).Run();

    [Test]
    public static void WithALoop() => Compare<byte, ushort>(
        1,
        (a, b, o) => Kernels.CountBits(a.View, b.View, o.View),
        (a, b, o, _, _, i) => o[i] ^= (ushort)(b[i] + byte.PopCount(a[i]))).Run();

    // .NET aligns arrays to 8 bytes, so half of all Vector4[] are like this.
    [Test]
    public static unsafe void VectorsAtEightByteAlignment()
    {
        foreach (int length in new[] { 3, 100_000 })
        {
            float[] floats = Data.Make((4 * length) + 2, k => (float)k), expected = [.. floats];
            fixed (float* start = floats)
            {
                int skipped = (nint)start % 16 == 0 ? 2 : 0;
                Check.Equal(8, (nint)(start + skipped) % 16);
                Kernels.DoubleVectors(new Span<Vector4>(start + skipped, length));
                Shape.Of(4 * length).ForEach((_, _, k) => expected[skipped + k] *= 2);
            }

            Check.Elements(expected, floats);
        }
    }

    private static void Blend<TA, TO>(Block<TA> a, Block<TO> b, Block<TO> o, int z, int y, int x)
        where TA : unmanaged, IBinaryInteger<TA> where TO : unmanaged, IBinaryInteger<TO>
    {
        o[z, y, x] = TO.CreateTruncating((ulong.CreateTruncating(a[z, y, x]) * 3) + 1);
        o[z, y, x] = (o[z, y, x] * TO.CreateTruncating(5)) + b[z, y, x];
    }

    private static void Stamp<TA, TO>(Block<TA> a, Block<TO> b, Block<TO> o, int z, int y, int x)
        where TA : unmanaged, IBinaryInteger<TA> where TO : unmanaged, IBinaryInteger<TO>
    {
        if (TA.IsEvenInteger(a[z, y, x]))
        {
            long position = o.Shape.Size;
            position = o.Shape.Rank > 2 ? (position * 31) + z : position;
            position = o.Shape.Rank > 1 ? (position * 31) + y : position;
            o[z, y, x] += TO.CreateTruncating((position * 31) + x) + b[z, y, x];
        }
    }

    private static Case Compare<TA, TO>(int rank, Kernel<TA, TO> kernel, Reference<TA, TO> reference)
        where TA : unmanaged where TO : unmanaged => new($"{typeof(TA).Name} to {typeof(TO).Name}, rank {rank}", () =>
    {
        for (int round = 0; round < Rounds; round++)
        {
            var random = new Random((1000 * round) + (100 * rank) + (16 * Unsafe.SizeOf<TA>()) + Unsafe.SizeOf<TO>());
            // The last round is large enough for a GPU to pack a buffer whose rows end in a partial pack.
            bool isLast = round == Rounds - 1;
            Shape shape = isLast ? new(rank, rank > 2 ? 2 : 1, rank > 1 ? 64 : 1, rank > 1 ? 16_387 : 1_048_579)
                : RandomShape(rank, random);
            Func<Place> place = isLast ? () => new(OnDevice: true, After: 13) : RandomPlaces(random);

            using var o = new Block<TO>(shape, place(), random);
            using Block<TO> b = !isLast && random.Next(4) == 0 ? o : new(shape, place(), random);
            using Block<TA> a = (isLast ? -1 : random.Next(6)) switch
            {
                0 when o is Block<TA> same => same,
                1 when b is Block<TA> same => same,
                _ => new(shape, place(), random),
            };
            Check.With($"round {round}: a is o: {a.Equals(o)}, b is o: {b == o}", () =>
            {
                kernel(a, b, o);
                shape.ForEach((z, y, x) => reference(a, b, o, z, y, x));
                o.Verify();
                a.Verify();
                b.Verify();
            });
        }
    });

    // Half are small, a quarter are about where chunks begin, and a quarter take several chunks.
    private static Shape RandomShape(int rank, Random random)
    {
        double size = Math.Pow(2, random.Next(4) switch
        {
            0 => 13 + (3 * random.NextDouble()),
            1 => 16 + (3 * random.NextDouble()),
            _ => 13 * random.NextDouble(),
        });
        int Share(double of) => (int)Math.Pow(of, 0.8 * random.NextDouble());
        int planes = rank > 2 ? Share(Math.Sqrt(size)) : 1;
        int rows = rank > 1 ? Share(size / planes) : 1;
        int columns = Math.Max(1, (int)(size / planes / rows));
        return new(rank, planes, rows, random.Next(2) == 0 ? columns : (columns + 15) / 16 * 16);
    }

    // The fastest paths need every argument to qualify, which independent draws would rarely give.
    private static Func<Place> RandomPlaces(Random random)
    {
        int side = random.Next(3), padding = random.Next(3);
        int Margin() => padding switch { 0 => 0, 1 => 16 * random.Next(2), _ => random.Next(4) };
        return () => new(
            OnDevice: side == 2 ? random.Next(2) == 0 : side == 1,
            Before: Margin(),
            After: Margin(),
            SpareRows: padding == 0 ? 0 : random.Next(2),
            Skew: padding == 2 && random.Next(2) == 0 ? 1 << random.Next(4) : 0);
    }
}
