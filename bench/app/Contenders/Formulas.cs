using System.Runtime.CompilerServices;

namespace KernelBind.Bench;

/// <summary>The arithmetic of kernels.cpp in C#, shared by the <c>Parallel.For</c> and ILGPU contenders.</summary>
internal static class Formulas
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static int Clamp(int i, int n) => Math.Min(Math.Max(i, 0), n - 1);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static float CallPrice(float spot, float strike, float years, float rate, float volatility)
    {
        float deviation = volatility * MathF.Sqrt(years);
        float d = (MathF.Log(spot / strike) + (rate + 0.5f * volatility * volatility) * years) / deviation;
        return spot * NormalCdf(d) - strike * MathF.Exp(-rate * years) * NormalCdf(d - deviation);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static float PullWeight(float dx, float dy, float dz, float mass, float softening)
    {
        float inverse = 1 / MathF.Sqrt(dx * dx + dy * dy + dz * dz + softening);
        return mass * inverse * inverse * inverse;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static int EscapeCount(float cx, float cy, int limit)
    {
        float x = 0, y = 0;
        int count = 0;
        for (; count < limit && x * x + y * y <= 4; count++)
        {
            float next = x * x - y * y + cx;
            y = 2 * x * y + cy;
            x = next;
        }
        return count;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static float NormalCdf(float d)
    {
        float k = 1 / (1 + 0.2316419f * MathF.Abs(d));
        float series =
            k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
        float tail = 0.39894228f * MathF.Exp(-0.5f * d * d) * series;
        return d > 0 ? 1 - tail : tail;
    }
}
