using ILGPU;

namespace KernelBind.Bench;

/// <summary>The bodies of kernels.cpp for ILGPU. In an <see cref="Index2D"/>, X is the column.</summary>
internal static class IlgpuKernels
{
    public static void Affine(Index1D i, ArrayView<float> data, float scale, float offset) =>
        data[i] = data[i] * scale + offset;

    public static void Saxpy(Index1D i, float a, ArrayView<float> x, ArrayView<float> y) => y[i] = a * x[i] + y[i];

    public static void Invert(Index1D i, ArrayView<byte> data) => data[i] = (byte)(255 - data[i]);

    public static void ToFloat(Index1D i, ArrayView<byte> bytes, ArrayView<float> floats) =>
        floats[i] = bytes[i] * (1f / 255);

    public static void Brighten(Index2D i, int n, ArrayView<float> image, ArrayView<float> result, float gain) =>
        result[i.Y * n + i.X] = MathF.Min(image[i.Y * n + i.X] * gain, 1);

    public static void BlackScholes(
        Index1D i, ArrayView<float> spot, ArrayView<float> strike, ArrayView<float> years, ArrayView<float> price,
        float rate, float volatility) =>
        price[i] = Formulas.CallPrice(spot[i], strike[i], years[i], rate, volatility);

    public static void Blur(Index2D i, int n, ArrayView<float> image, ArrayView<float> result)
    {
        float sum = 0;
        for (int dy = -2; dy <= 2; dy++)
        {
            for (int dx = -2; dx <= 2; dx++)
            {
                sum += image[Formulas.Clamp(i.Y + dy, n) * n + Formulas.Clamp(i.X + dx, n)];
            }
        }
        result[i.Y * n + i.X] = sum * (1f / 25);
    }

    public static void Multiply(Index2D i, int n, ArrayView<float> a, ArrayView<float> b, ArrayView<float> c)
    {
        float sum = 0;
        for (int k = 0; k < n; k++)
        {
            sum += a[i.Y * n + k] * b[k * n + i.X];
        }
        c[i.Y * n + i.X] = sum;
    }

    public static void NBody(Index1D i, int n, ArrayView<Quad> bodies, ArrayView<Quad> pull, float softening)
    {
        Quad self = bodies[i];
        float x = 0, y = 0, z = 0;
        for (int j = 0; j < n; j++)
        {
            Quad other = bodies[j];
            float dx = other.X - self.X, dy = other.Y - self.Y, dz = other.Z - self.Z;
            float weight = Formulas.PullWeight(dx, dy, dz, other.W, softening);
            x += dx * weight;
            y += dy * weight;
            z += dz * weight;
        }
        pull[i] = new Quad(x, y, z, 0);
    }

    public static void Mandelbrot(
        Index2D i, int n, ArrayView<int> counts, float left, float top, float step, int limit) =>
        counts[i.Y * n + i.X] = Formulas.EscapeCount(left + step * i.X, top + step * i.Y, limit);
}

/// <summary>Stands in for <c>Vector4</c>, whose constructor uses intrinsics that ILGPU cannot compile.</summary>
internal readonly record struct Quad(float X, float Y, float Z, float W);
