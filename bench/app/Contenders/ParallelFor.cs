using System.Numerics;

namespace KernelBind.Bench;

/// <summary>The same bodies in C#, under a partitioned <c>Parallel.For</c>: a delegate call per range or row.</summary>
internal sealed class ParallelFor(Workload workload) : Contender
{
    private readonly Action _call = workload switch
    {
        Affine w => Ranges(w.Data.Length, (start, end) => AffineRange(w.Data.AsSpan(start..end))),
        Saxpy w => Ranges(w.Y.Length, (start, end) => SaxpyRange(w.X.AsSpan(start..end), w.Y.AsSpan(start..end))),
        Invert w => Ranges(w.Data.Length, (start, end) => InvertRange(w.Data.AsSpan(start..end))),
        ToFloat w => Ranges(w.Input.Length, (start, end) =>
            ToFloatRange(w.Input.AsSpan(start..end), w.Result.AsSpan(start..end))),
        Brighten w => Rows(w.N, row => BrightenRow(w.Image.AsSpan(row * w.N, w.N), w.Result.AsSpan(row * w.N, w.N))),
        BlackScholes w => Ranges(w.Price.Length, (start, end) => BlackScholesRange(w, start, end)),
        Blur w => Rows(w.N, row => BlurRow(row, w.N, w.Image, w.Result)),
        Multiply w => Rows(w.N, row => MultiplyRow(row, w.N, w.A, w.B, w.C)),
        NBody w => Ranges(w.Pull.Length, (start, end) => NBodyRange(start, end, w.Bodies, w.Pull)),
        Mandelbrot w => Rows(w.N, row => MandelbrotRow(w, row)),
        _ => throw new NotSupportedException(workload.GetType().Name),
    };

    protected override void Call() => _call();

    private static Action Ranges(int n, Action<int, int> body) => () => Partitioned.For(n, body);

    private static Action Rows(int n, Action<int> body) => () => Parallel.For(0, n, body);

    private static void AffineRange(Span<float> data)
    {
        for (int i = 0; i < data.Length; i++)
        {
            data[i] = data[i] * Affine.Scale + Affine.Offset;
        }
    }

    private static void SaxpyRange(ReadOnlySpan<float> x, Span<float> y)
    {
        for (int i = 0; i < y.Length; i++)
        {
            y[i] = Saxpy.A * x[i] + y[i];
        }
    }

    private static void InvertRange(Span<byte> data)
    {
        for (int i = 0; i < data.Length; i++)
        {
            data[i] = (byte)(255 - data[i]);
        }
    }

    private static void ToFloatRange(ReadOnlySpan<byte> bytes, Span<float> floats)
    {
        for (int i = 0; i < floats.Length; i++)
        {
            floats[i] = bytes[i] * (1f / 255);
        }
    }

    private static void BrightenRow(ReadOnlySpan<float> image, Span<float> result)
    {
        for (int i = 0; i < result.Length; i++)
        {
            result[i] = float.MinNative(image[i] * Brighten.Gain, 1);
        }
    }

    private static void BlackScholesRange(BlackScholes w, int start, int end)
    {
        float[] spot = w.Spot, strike = w.Strike, years = w.Years, price = w.Price;
        for (int i = start; i < end; i++)
        {
            price[i] = Formulas.CallPrice(spot[i], strike[i], years[i], BlackScholes.Rate, BlackScholes.Volatility);
        }
    }

    private static void BlurRow(int row, int n, float[] image, float[] result)
    {
        for (int column = 0; column < n; column++)
        {
            float sum = 0;
            for (int dy = -2; dy <= 2; dy++)
            {
                int line = Formulas.Clamp(row + dy, n) * n;
                for (int dx = -2; dx <= 2; dx++)
                {
                    sum += image[line + Formulas.Clamp(column + dx, n)];
                }
            }
            result[row * n + column] = sum * (1f / 25);
        }
    }

    private static void MultiplyRow(int row, int n, float[] a, float[] b, float[] c)
    {
        for (int column = 0; column < n; column++)
        {
            float sum = 0;
            for (int k = 0; k < n; k++)
            {
                sum += a[row * n + k] * b[k * n + column];
            }
            c[row * n + column] = sum;
        }
    }

    private static void NBodyRange(int start, int end, Vector4[] bodies, Vector4[] pull)
    {
        for (int i = start; i < end; i++)
        {
            float selfX = bodies[i].X, selfY = bodies[i].Y, selfZ = bodies[i].Z;
            float x = 0, y = 0, z = 0;
            foreach (ref Vector4 other in bodies.AsSpan())
            {
                float dx = other.X - selfX, dy = other.Y - selfY, dz = other.Z - selfZ;
                float weight = Formulas.PullWeight(dx, dy, dz, other.W, NBody.Softening);
                x += dx * weight;
                y += dy * weight;
                z += dz * weight;
            }
            pull[i] = new Vector4(x, y, z, 0);
        }
    }

    private static void MandelbrotRow(Mandelbrot w, int row)
    {
        Span<int> counts = w.Counts.AsSpan(row * w.N, w.N);
        float left = w.Left, step = w.Step, cy = w.Top + step * row;
        for (int column = 0; column < counts.Length; column++)
        {
            counts[column] = Formulas.EscapeCount(left + step * column, cy, Mandelbrot.Limit);
        }
    }
}
