using System.Numerics;
using System.Runtime.InteropServices;

namespace KernelBind.Tests;

internal static class TextureTests
{
    private static readonly TexelSampler s_linear = new(TexelFilter.Linear);

    private delegate void Sampler<in TTexture>(
        TTexture texture, ReadOnlyView<Vector4> points, View<Vector4> values, DeviceStream? stream);

    private static ComputeDevice Device => Kernels.Device;

    [Test]
    public static void TexelsKeepTheirBits()
    {
        Move<sbyte, Texture1D<sbyte>>([11], Kernels.MoveTexels);
        Move<Vector4, Texture1D<Vector4>>([40_000], Kernels.MoveTexels);
        Move<sbyte, Texture1D<sbyte>>([1_000_003], Kernels.MoveTexels);
        Move<byte, Texture2D<byte>>([37, 301], Kernels.MoveTexels);
        Move<Half, Texture2D<Half>>([1, 1], Kernels.MoveTexels);
        Move<Half, Texture2D<Half>>([65_536, 3], Kernels.MoveTexels);
        Move<Int2, Texture2D<Int2>>([2, 131_072], Kernels.MoveTexels);
        Move<Byte4, Texture3D<Byte4>>([5, 1, 33], Kernels.MoveTexels);
        Move<UInt4, Texture3D<UInt4>>([9, 20, 7], Kernels.MoveTexels);
    }

    [Test]
    public static IEnumerable<Case> SamplesAgreeWithinTheWeights()
    {
        static float Real(Random random) => (2 * random.NextSingle()) - 1;
        static short Short(Random random) => (short)random.Next();
        static byte Byte(Random random) => (byte)random.Next();
        return
        [
            Sampled<float, Texture1D<float>>([13], Kernels.SampleAt, Real, x => new(x, 0, 0, 0)),
            Sampled<Short2, Texture1D<Short2>>(
                [8], Kernels.SampleAt, r => new(Short(r), Short(r)), x => new Vector4(x.X, x.Y, 0, 0) / 32767),
            Sampled<float, Texture2D<float>>([7, 12], Kernels.SampleAt, Real, x => new(x, 0, 0, 0)),
            Sampled<Byte4, Texture2D<Byte4>>(
                [16, 5],
                Kernels.SampleAt,
                r => new(Byte(r), Byte(r), Byte(r), Byte(r)),
                x => new Vector4(x.X, x.Y, x.Z, x.W) / 255),
            Sampled<sbyte, Texture2D<sbyte>>(
                [40, 31], Kernels.SampleAt, r => (sbyte)r.Next(), x => new(Math.Max(x / 127f, -1), 0, 0, 0)),
            Sampled<Half, Texture2D<Half>>([1, 9], Kernels.SampleAt, r => (Half)Real(r), x => new((float)x, 0, 0, 0)),
            Sampled<int, Texture2D<int>>([3, 4], Kernels.SampleAt, r => r.Next(-99_999, 99_999), x => new(x, 0, 0, 0)),
            Sampled<Vector2, Texture3D<Vector2>>(
                [3, 6, 5], Kernels.SampleAt, r => new(Real(r), Real(r)), x => new(x, 0, 0)),
            Sampled<ushort, Texture3D<ushort>>(
                [4, 2, 7], Kernels.SampleAt, r => (ushort)r.Next(), x => new(x / 65535f, 0, 0, 0)),
        ];
    }

    [Test]
    public static void CoordinatesThatAreNoNumbersOrFarAway()
    {
        using Texture1D<float> texture = Device.CreateTexture([5f, 6, 7]);
        float[] xs = [float.NaN, float.NegativeInfinity, -1e30f, 1e30f, float.PositiveInfinity, 1, 2];
        Check.Elements([5f, 5, 5, 7, 7, 6, 7], Samples(texture, xs));
    }

    [Test]
    public static void CopiesTakeEveryKindOfMemory()
    {
        using Texture3D<Byte4> texture = Device.CreateTexture<Byte4>(3, 20, 9);
        Check.Elements(new Byte4[540], texture.ToArray());
        foreach (Place place in Place.Kinds)
        {
            using var from = new Block<Byte4>(Shape.Of(3, 20, 9), place, new Random(1));
            using var to = new Block<Byte4>(from.Shape, place, new Random(2));
            texture.CopyFrom(from.View3D);
            texture.CopyTo(to.View3D);
            from.Shape.ForEach((plane, row, column) => to[plane, row, column] = from[plane, row, column]);
            to.Verify();
        }
    }

    [Test]
    public static void WhatIsWrittenCanBeSampledOnAnotherStream()
    {
        using DeviceStream stream = Device.CreateStream();
        using Texture1D<float> texture = Device.CreateTexture([1f, 3], s_linear);
        for (int round = 0; round < 10; round++)
        {
            Kernels.DoubleTexels(texture, texture, round % 2 == 0 ? stream : null);
        }

        Check.Elements([1024f, 2048, 3072], Samples(texture, 0.5f, 1, 1.5f));
    }

    [Test]
    public static void DisposingWithWorkQueuedLosesNothing()
    {
        using DeviceStream stream = Device.CreateStream();
        using DeviceBuffer<uint> busy = Device.Allocate<uint>(64);
        using Texture2D<float> to = Device.CreateTexture<float>(2, 2);
        Texture2D<float> from = Device.CreateTexture(new float[,] { { 1, 2 }, { 3, 4 } });
        Kernels.Churn(busy, 200_000, stream);
        Kernels.FlipTexels(from, to, stream);
        from.Dispose();
        Check.Elements([3f, 4, 1, 2], to.ToArray());
        Check.Equal("from", Check.Throws<ObjectDisposedException>(() => Kernels.FlipTexels(from, to)).ObjectName);
    }

    [Test]
    public static void AHostFunctionPassesThemOn()
    {
        using Texture1D<float> from = Device.CreateTexture([1f, 3], s_linear), to = Device.CreateTexture<float>(2);
        Check.Equal(8, Kernels.Quadruple(from, to, 1));
        Check.Elements([4f, 12], Samples(to, 0.5f, 1.5f));
    }

    [Test]
    public static void SamplersAreEqualHoweverTheyAreSpelled()
    {
        TexelSampler plain = default, spelled = new(rowAddress: TexelAddress.Clamp, planeAddress: TexelAddress.Clamp);
        Check.That(plain == spelled && plain.GetHashCode() == spelled.GetHashCode());
        Check.That(plain != s_linear && plain != new TexelSampler(planeAddress: TexelAddress.Border));
    }

    [Test]
    public static void BadCallsAreRejected()
    {
        using Texture2D<float> a = Device.CreateTexture<float>(2, 3), b = Device.CreateTexture<float>(3, 2);
        using Texture1D<float> huge = Device.CreateTexture<float>(131_073), small = Device.CreateTexture<float>(4);
        Check.Rejects("to", () => Kernels.FlipTexels(a, a), "overlaps 'from'");
        Check.Rejects("from", () => Kernels.SetThenRead(small, small, new float[4]), "overlaps 'to'");
        Check.Rejects("from", () => Kernels.FlipTexels(a, b), "from.shape() == to.shape()", "[3, 2]");
        Check.Rejects("to", () => Kernels.DoubleTexels(huge, small), "[4]", "must match");
        Check.Rejects("to", () => Kernels.FlipTexels(a, null!));
        Check.Rejects("texture", () => Samples(huge, 0), "131072");
        Check.Rejects("source", () => a.CopyFrom(new float[3, 2]), "[3, 2]");
    }

    [Test]
    public static void BadTexturesAreRefused()
    {
        static void Refused(Func<DeviceTexture> create, string why) =>
            Check.Throws<ArgumentException>(() => create(), why);
        Refused(() => Device.CreateTexture<float>(4, new(address: TexelAddress.Wrap)), "normalised coordinates");
        Refused(() => Device.CreateTexture<float>(4, 4, new TexelSampler(rowAddress: TexelAddress.Mirror)), "mirrors");
        Refused(() => Device.CreateTexture<float>(4, 4, 4, new(planeAddress: TexelAddress.Wrap)), "normalised");
        Refused(() => Device.CreateTexture<uint>(4, s_linear), "cannot be filtered");
        Refused(() => Device.CreateTexture<Vector3>(4), "'Vector3' is not a texel");
        Refused(() => Device.CreateTexture<double>(4), "'Double' is not a texel");
        Refused(() => Device.CreateTexture<byte>(0, 5), "[0, 5]");
        Refused(() => Device.CreateTexture<byte>(16_385, 1, 1), "[16384, 16384, 16384]");
        Refused(() => Device.CreateTexture<byte>(1, new((TexelFilter)7)), "filter");
    }

    private static float[] Samples(Texture1D<float> texture, params float[] xs)
    {
        var values = new Vector4[xs.Length];
        Kernels.SampleAt(texture, Array.ConvertAll(xs, x => new Vector4(x)), values);
        return Array.ConvertAll(values, value => value.X);
    }

    private static DeviceTexture Create<T>(int[] shape, T[] texels, TexelSampler sampler = default)
        where T : unmanaged => shape switch
        {
            [int rows, int columns] => Device.CreateTexture(ReadOnlyView2D.FromSpan<T>(texels, rows, columns), sampler),
            [int z, int y, int x] => Device.CreateTexture(ReadOnlyView3D.FromSpan<T>(texels, z, y, x), sampler),
            _ => Device.CreateTexture(texels, sampler),
        };

    private static void Move<T, TTexture>(int[] shape, Action<TTexture, TTexture, DeviceStream?> move)
        where T : unmanaged
        where TTexture : DeviceTexture
    {
        var texels = new T[shape.Aggregate((a, b) => a * b)];
        new Random(1).NextBytes(MemoryMarshal.AsBytes(texels.AsSpan()));
        using TTexture from = (TTexture)Create(shape, texels), to = (TTexture)Create(shape, new T[texels.Length]);
        move(from, to, null);
        Array moved = (to as Texture1D<T>)?.ToArray() ?? (to as Texture2D<T>)?.ToArray()
            ?? (Array)(to as Texture3D<T>)!.ToArray();
        Check.That(MemoryMarshal.AsBytes<T>([.. moved.Cast<T>()]).SequenceEqual(MemoryMarshal.AsBytes<T>(texels)));
    }

    private static IEnumerable<TexelSampler> Samplers(bool canFilter) =>
        from filter in Enum.GetValues<TexelFilter>()
        from address in Enum.GetValues<TexelAddress>()
        from rows in new TexelAddress?[] { null, TexelAddress.Border }
        from normalized in new[] { false, true }
        where (canFilter || filter == TexelFilter.Point) && (normalized || address <= TexelAddress.Border)
        select new TexelSampler(filter, address, normalized, rows);

    private static Case Sampled<T, TTexture>(
        int[] shape, Sampler<TTexture> kernel, Func<Random, T> make, Func<T, Vector4> asFloats)
        where T : unmanaged
        where TTexture : DeviceTexture => new($"{typeof(T).Name} {shape.Length}D", () =>
    {
        var random = new Random(3);
        T[] texels = Data.Make(shape.Aggregate((a, b) => a * b), _ => make(random));
        foreach (TexelSampler sampler in Samplers(canFilter: typeof(T) != typeof(int)))
        {
            using var texture = (TTexture)Create(shape, texels, sampler);
            var model = new TextureModel(shape, [.. texels.Select(asFloats)], sampler);
            Vector4[] points = Data.Make(500, _ => model.RandomPoint(random)), values = new Vector4[500];
            kernel(texture, points, values, null);

            // Along each axis a weight is within 1/512, and two texels differ by at most 2.
            double tolerance = sampler.Filter == TexelFilter.Point ? 1e-7 : (shape.Length / 256.0) + 1e-3;
            foreach ((Vector4 point, Vector4 value) in points.Zip(values))
            {
                Vector4 expected = model.Sample(point), error = Vector4.Abs(expected - value);
                Check.That(
                    Math.Max(Math.Max(error.X, error.Y), Math.Max(error.Z, error.W)) <= tolerance,
                    $"{value} ~ {expected} at {point}, {sampler.Filter} {sampler.ColumnAddress} {sampler.RowAddress}");
            }
        }
    });
}
