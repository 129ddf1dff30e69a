using System.Numerics;
using KernelBind.Interop;

namespace KernelBind;

// The reductions that also find where their value is. They wait for their result.
public static partial class Offload
{
    /// <summary>Returns the least that a lambda gives, and the lowest index that gives it. A NaN wins.</summary>
    /// <remarks>In two or three dimensions the index counts row after row. For an empty range it is -1.</remarks>
    public static (T Value, long Index) ArgMin<T>(
        int count, Func<int, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: true, 1, 1, count, (_, _, x) => body((int)x));

    /// <inheritdoc cref="ArgMin{T}(int, Func{int, T}, DeviceStream)"/>
    public static (T Value, long Index) ArgMin<T>(
        int rows, int columns, Func<int, int, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: true, 1, rows, columns, (_, y, x) => body((int)y, (int)x));

    /// <inheritdoc cref="ArgMin{T}(int, Func{int, T}, DeviceStream)"/>
    public static (T Value, long Index) ArgMin<T>(
        int planes, int rows, int columns, Func<int, int, int, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: true, planes, rows, columns, (z, y, x) => body((int)z, (int)y, (int)x));

    /// <inheritdoc cref="ArgMin{T}(int, Func{int, T}, DeviceStream)"/>
    public static (T Value, long Index) ArgMin<T>(
        long count, Func<long, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: true, 1, 1, count, (_, _, x) => body(x));

    /// <inheritdoc cref="ArgMin{T}(int, Func{int, T}, DeviceStream)"/>
    public static (T Value, long Index) ArgMin<T>(
        long rows, long columns, Func<long, long, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: true, 1, rows, columns, (_, y, x) => body(y, x));

    /// <inheritdoc cref="ArgMin{T}(int, Func{int, T}, DeviceStream)"/>
    public static (T Value, long Index) ArgMin<T>(
        long planes, long rows, long columns, Func<long, long, long, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: true, planes, rows, columns, (z, y, x) => body(z, y, x));

    /// <summary>Returns the greatest that a lambda gives, and the lowest index that gives it. A NaN wins.</summary>
    /// <remarks>In two or three dimensions the index counts row after row. For an empty range it is -1.</remarks>
    public static (T Value, long Index) ArgMax<T>(
        int count, Func<int, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: false, 1, 1, count, (_, _, x) => body((int)x));

    /// <inheritdoc cref="ArgMax{T}(int, Func{int, T}, DeviceStream)"/>
    public static (T Value, long Index) ArgMax<T>(
        int rows, int columns, Func<int, int, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: false, 1, rows, columns, (_, y, x) => body((int)y, (int)x));

    /// <inheritdoc cref="ArgMax{T}(int, Func{int, T}, DeviceStream)"/>
    public static (T Value, long Index) ArgMax<T>(
        int planes, int rows, int columns, Func<int, int, int, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: false, planes, rows, columns, (z, y, x) => body((int)z, (int)y, (int)x));

    /// <inheritdoc cref="ArgMax{T}(int, Func{int, T}, DeviceStream)"/>
    public static (T Value, long Index) ArgMax<T>(
        long count, Func<long, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: false, 1, 1, count, (_, _, x) => body(x));

    /// <inheritdoc cref="ArgMax{T}(int, Func{int, T}, DeviceStream)"/>
    public static (T Value, long Index) ArgMax<T>(
        long rows, long columns, Func<long, long, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: false, 1, rows, columns, (_, y, x) => body(y, x));

    /// <inheritdoc cref="ArgMax{T}(int, Func{int, T}, DeviceStream)"/>
    public static (T Value, long Index) ArgMax<T>(
        long planes, long rows, long columns, Func<long, long, long, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: false, planes, rows, columns, (z, y, x) => body(z, y, x));
}
