using System.Numerics;
using KernelBind.Interop;

namespace KernelBind;

// These wait for their result.
public static partial class Offload
{
    /// <summary>Adds up what a lambda gives for each index. Floats add up as doubles, and integers wrap.</summary>
    /// <typeparam name="T">An integer, float, double, Vector2, Vector3, Vector4 or Complex.</typeparam>
    public static T Sum<T>(int count, Func<int, T> body, DeviceStream? stream = null)
        where T : unmanaged =>
        ManagedReductions.Sum(1, 1, count, (_, _, x) => body((int)x));

    /// <inheritdoc cref="Sum{T}(int, Func{int, T}, DeviceStream)"/>
    public static T Sum<T>(int rows, int columns, Func<int, int, T> body, DeviceStream? stream = null)
        where T : unmanaged =>
        ManagedReductions.Sum(1, rows, columns, (_, y, x) => body((int)y, (int)x));

    /// <inheritdoc cref="Sum{T}(int, Func{int, T}, DeviceStream)"/>
    public static T Sum<T>(int planes, int rows, int columns, Func<int, int, int, T> body, DeviceStream? stream = null)
        where T : unmanaged =>
        ManagedReductions.Sum(planes, rows, columns, (z, y, x) => body((int)z, (int)y, (int)x));

    /// <inheritdoc cref="Sum{T}(int, Func{int, T}, DeviceStream)"/>
    public static T Sum<T>(long count, Func<long, T> body, DeviceStream? stream = null)
        where T : unmanaged =>
        ManagedReductions.Sum(1, 1, count, (_, _, x) => body(x));

    /// <inheritdoc cref="Sum{T}(int, Func{int, T}, DeviceStream)"/>
    public static T Sum<T>(long rows, long columns, Func<long, long, T> body, DeviceStream? stream = null)
        where T : unmanaged =>
        ManagedReductions.Sum(1, rows, columns, (_, y, x) => body(y, x));

    /// <inheritdoc cref="Sum{T}(int, Func{int, T}, DeviceStream)"/>
    public static T Sum<T>(
        long planes, long rows, long columns, Func<long, long, long, T> body, DeviceStream? stream = null)
        where T : unmanaged =>
        ManagedReductions.Sum(planes, rows, columns, (z, y, x) => body(z, y, x));

    /// <summary>Returns the least that a lambda gives for any index. A NaN wins.</summary>
    public static T Min<T>(int count, Func<int, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: true, 1, 1, count, (_, _, x) => body((int)x)).Value;

    /// <inheritdoc cref="Min{T}(int, Func{int, T}, DeviceStream)"/>
    public static T Min<T>(int rows, int columns, Func<int, int, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: true, 1, rows, columns, (_, y, x) => body((int)y, (int)x)).Value;

    /// <inheritdoc cref="Min{T}(int, Func{int, T}, DeviceStream)"/>
    public static T Min<T>(int planes, int rows, int columns, Func<int, int, int, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: true, planes, rows, columns, (z, y, x) => body((int)z, (int)y, (int)x)).Value;

    /// <inheritdoc cref="Min{T}(int, Func{int, T}, DeviceStream)"/>
    public static T Min<T>(long count, Func<long, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: true, 1, 1, count, (_, _, x) => body(x)).Value;

    /// <inheritdoc cref="Min{T}(int, Func{int, T}, DeviceStream)"/>
    public static T Min<T>(long rows, long columns, Func<long, long, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: true, 1, rows, columns, (_, y, x) => body(y, x)).Value;

    /// <inheritdoc cref="Min{T}(int, Func{int, T}, DeviceStream)"/>
    public static T Min<T>(
        long planes, long rows, long columns, Func<long, long, long, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: true, planes, rows, columns, (z, y, x) => body(z, y, x)).Value;

    /// <summary>Returns the greatest that a lambda gives for any index. A NaN wins.</summary>
    public static T Max<T>(int count, Func<int, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: false, 1, 1, count, (_, _, x) => body((int)x)).Value;

    /// <inheritdoc cref="Max{T}(int, Func{int, T}, DeviceStream)"/>
    public static T Max<T>(int rows, int columns, Func<int, int, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: false, 1, rows, columns, (_, y, x) => body((int)y, (int)x)).Value;

    /// <inheritdoc cref="Max{T}(int, Func{int, T}, DeviceStream)"/>
    public static T Max<T>(int planes, int rows, int columns, Func<int, int, int, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: false, planes, rows, columns, (z, y, x) => body((int)z, (int)y, (int)x)).Value;

    /// <inheritdoc cref="Max{T}(int, Func{int, T}, DeviceStream)"/>
    public static T Max<T>(long count, Func<long, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: false, 1, 1, count, (_, _, x) => body(x)).Value;

    /// <inheritdoc cref="Max{T}(int, Func{int, T}, DeviceStream)"/>
    public static T Max<T>(long rows, long columns, Func<long, long, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: false, 1, rows, columns, (_, y, x) => body(y, x)).Value;

    /// <inheritdoc cref="Max{T}(int, Func{int, T}, DeviceStream)"/>
    public static T Max<T>(
        long planes, long rows, long columns, Func<long, long, long, T> body, DeviceStream? stream = null)
        where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
        ManagedReductions.Choose(least: false, planes, rows, columns, (z, y, x) => body(z, y, x)).Value;
}
