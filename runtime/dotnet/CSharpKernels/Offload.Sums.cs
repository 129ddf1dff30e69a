using System.Numerics;
using KernelBind.Interop;

namespace KernelBind;

// The sums inside one index. A kernel may add their terms in any fixed order, and so runs them as vectors.
public static partial class Offload
{
    /// <summary>Adds up, in a kernel, what a lambda gives for each number from 0 up to the count.</summary>
    /// <remarks>The terms may be added in any fixed order. Integers wrap.</remarks>
    public static T SumOf<T>(int count, Func<int, T> term)
        where T : unmanaged, INumber<T> =>
        SumOf((long)count, k => term((int)k));

    /// <inheritdoc cref="SumOf{T}(int, Func{int, T})"/>
    public static T SumOf<T>(long count, Func<long, T> term)
        where T : unmanaged, INumber<T>
    {
        ArgumentNullException.ThrowIfNull(term);
        T total = T.Zero;
        for (long k = 0; k < count; k++)
        {
            total += term(k);
        }

        return total;
    }

    /// <summary>Adds up, in a kernel, the products of the elements of two views that have one length.</summary>
    /// <remarks>The products may be added in any fixed order. Integers wrap.</remarks>
    public static float Dot(ReadOnlyView<float> a, ReadOnlyView<float> b) => Products(a, b);

    /// <inheritdoc cref="Dot(ReadOnlyView{float}, ReadOnlyView{float})"/>
    public static double Dot(ReadOnlyView<double> a, ReadOnlyView<double> b) => Products(a, b);

    /// <inheritdoc cref="Dot(ReadOnlyView{float}, ReadOnlyView{float})"/>
    public static int Dot(ReadOnlyView<int> a, ReadOnlyView<int> b) => Products(a, b);

    /// <inheritdoc cref="Dot(ReadOnlyView{float}, ReadOnlyView{float})"/>
    public static long Dot(ReadOnlyView<long> a, ReadOnlyView<long> b) => Products(a, b);

    private static T Products<T>(ReadOnlyView<T> a, ReadOnlyView<T> b)
        where T : unmanaged, INumber<T>
    {
        ArgumentOutOfRangeException.ThrowIfNotEqual(b.Length, a.Length, nameof(b));
        T total = T.Zero;
        for (long k = 0; k < a.Length; k++)
        {
            total += a[k] * b[k];
        }

        return total;
    }
}
