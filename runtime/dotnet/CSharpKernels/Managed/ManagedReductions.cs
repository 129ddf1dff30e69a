using System.Numerics;
using System.Runtime.InteropServices;

namespace KernelBind.Interop;

/// <summary>Offload's reductions as plain .NET code.</summary>
internal static class ManagedReductions
{
    public static T Sum<T>(long planes, long rows, long columns, Func<long, long, long, T> body)
        where T : unmanaged => default(T) switch
        {
            float or Vector2 or Vector3 or Vector4 => Sum<T, float, double>(planes, rows, columns, body),
            double or Complex => Sum<T, double, double>(planes, rows, columns, body),
            byte or sbyte => Sum<T, byte, ulong>(planes, rows, columns, body),
            short or ushort or char => Sum<T, ushort, ulong>(planes, rows, columns, body),
            int or uint => Sum<T, uint, ulong>(planes, rows, columns, body),
            _ => Sum<T, ulong, ulong>(planes, rows, columns, body),
        };

    /// <summary>Finds the least or the greatest value, and the first index that has it.</summary>
    public static (T Value, long Index) Choose<T>(
        bool least, long planes, long rows, long columns, Func<long, long, long, T> body)
        where T : INumber<T>, IMinMaxValue<T>
    {
        (T Value, long Index) best = least
            ? (T.Max(T.MaxValue, T.CreateSaturating(double.PositiveInfinity)), -1)
            : (T.Min(T.MinValue, T.CreateSaturating(double.NegativeInfinity)), -1);
        ManagedRun.For(planes, rows, columns, (z, y, x) =>
        {
            T value = body(z, y, x), chosen = least ? T.Min(best.Value, value) : T.Max(best.Value, value);
            // Equals takes all NaNs for one, and the two zeros too.
            bool stays = chosen.Equals(best.Value) &&
                (T.IsNaN(chosen) || T.IsNegative(chosen) == T.IsNegative(best.Value));
            best = stays && best.Index >= 0 ? best : (value, (((z * rows) + y) * columns) + x);
        });
        return best;
    }

    // Adds each TPart of the results up as a TTotal.
    private static T Sum<T, TPart, TTotal>(long planes, long rows, long columns, Func<long, long, long, T> body)
        where T : unmanaged
        where TPart : unmanaged, INumber<TPart>
        where TTotal : INumber<TTotal>
    {
        TTotal[] totals = [TTotal.Zero, TTotal.Zero, TTotal.Zero, TTotal.Zero];
        ManagedRun.For(planes, rows, columns, (z, y, x) =>
        {
            T value = body(z, y, x);
            Span<TPart> parts = MemoryMarshal.Cast<T, TPart>(new Span<T>(ref value));
            for (int k = 0; k < parts.Length; k++)
            {
                totals[k] += TTotal.CreateTruncating(parts[k]);
            }
        });
        T result = default;
        Span<TPart> sums = MemoryMarshal.Cast<T, TPart>(new Span<T>(ref result));
        for (int k = 0; k < sums.Length; k++)
        {
            sums[k] = TPart.CreateTruncating(totals[k]);
        }

        return result;
    }
}
