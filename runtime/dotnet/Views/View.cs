using System.ComponentModel;
using KernelBind.Interop;

namespace KernelBind;

/// <summary>A row of elements that a kernel may write: a <c>kb::view&lt;T&gt;</c>.</summary>
/// <remarks>It refers to host memory or to a buffer, and owns neither. The default value is empty.</remarks>
/// <typeparam name="T">The element type.</typeparam>
public readonly ref partial struct View<T> where T : unmanaged
{
    internal View(RawView raw) => Raw = raw;

    /// <summary>Gets the number of elements.</summary>
    public long Length => Raw.Layout.Columns;

    /// <summary>Gets the device that holds the elements, or null for host memory.</summary>
    public ComputeDevice? Device => Raw.Device;

    /// <summary>For generated code.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public RawView Raw { get; }

    /// <summary>Views an array. If it is null, the call that gets the view throws.</summary>
    public static implicit operator View<T>(T[] array) => new(RawView.Of(array));

    /// <summary>Views part of an array.</summary>
    public static implicit operator View<T>(ArraySegment<T> segment) => segment.AsSpan();

    /// <summary>Views a span.</summary>
    public static implicit operator View<T>(Span<T> span) => new(RawView.Of<T>(span));

    /// <summary>Views a block of memory.</summary>
    public static implicit operator View<T>(Memory<T> memory) => memory.Span;

    /// <summary>Views a buffer. If it is null or disposed, the call that gets the view throws.</summary>
    public static implicit operator View<T>(DeviceBuffer<T> buffer) => new(RawView.Of(buffer));

    /// <summary>Views a pinned buffer. If it is null or disposed, the call that gets the view throws.</summary>
    public static implicit operator View<T>(PinnedBuffer<T> buffer) => new(RawView.Of(buffer?.Host));

    /// <summary>Views a synced array. If it is null or disposed, the call that gets the view throws.</summary>
    public static implicit operator View<T>(SyncedArray<T> array) => new(RawView.Of(array?.Host));

    /// <summary>Returns the elements from <paramref name="start"/> on, without copying.</summary>
    public View<T> Slice(long start) => Slice(start, Length - start);

    /// <summary>Returns <paramref name="length"/> elements from <paramref name="start"/>, without copying.</summary>
    public View<T> Slice(long start, long length) => new(Raw.Slice(start, length));

    /// <summary>Views all elements as rows, without copying.</summary>
    public View2D<T> AsView2D(long rows, long columns) => new(Raw.Reshaped<T>(1, rows, columns));

    /// <summary>Views all elements as planes of rows, without copying.</summary>
    public View3D<T> AsView3D(long planes, long rows, long columns) =>
        new(Raw.Reshaped<T>(planes, rows, columns));

    /// <summary>Views the same bytes as elements of another type, without copying.</summary>
    /// <exception cref="InvalidCastException">They do not make a whole number of those elements.</exception>
    public View<TOther> Cast<TOther>() where TOther : unmanaged => new(Raw.Cast<TOther>());

    /// <summary>Copies the elements to memory of the same length.</summary>
    /// <remarks>It waits if either side is host memory, and is queued otherwise.</remarks>
    public void CopyTo(View<T> destination, DeviceStream? stream = null) =>
        Transfers.Copy(destination.Raw, Raw, rank: 1, stream, nameof(destination));

    /// <summary>Overwrites the elements from memory of the same length.</summary>
    /// <remarks>It waits if either side is host memory, and is queued otherwise.</remarks>
    public void CopyFrom(ReadOnlyView<T> source, DeviceStream? stream = null) =>
        Transfers.Copy(Raw, source.Raw, rank: 1, stream, nameof(source));

    /// <summary>Sets every element. It is queued, unless they are in host memory.</summary>
    public void Fill(T value, DeviceStream? stream = null) => Transfers.Fill(Raw, value, stream);

    /// <summary>Sets every element to zero. It is queued, unless they are in host memory.</summary>
    public void Clear(DeviceStream? stream = null) => Fill(default, stream);

    /// <summary>Copies a buffer's elements to memory of the same length, without blocking.</summary>
    /// <remarks>Leave that alone until the task ends. It can be cancelled while it waits for earlier work.</remarks>
    /// <exception cref="InvalidOperationException">This is not a view of a buffer.</exception>
    public Task CopyToAsync(
        Memory<T> destination, DeviceStream? stream = null, CancellationToken cancellationToken = default) =>
        Transfers.CopyAsync<T>(Raw, destination, toHost: true, stream, cancellationToken);

    /// <summary>Overwrites a buffer's elements from memory of the same length, without blocking.</summary>
    /// <remarks>Leave that alone until the task ends. It can be cancelled while it waits for earlier work.</remarks>
    /// <exception cref="InvalidOperationException">This is not a view of a buffer.</exception>
    public Task CopyFromAsync(
        ReadOnlyMemory<T> source, DeviceStream? stream = null, CancellationToken cancellationToken = default) =>
        Transfers.CopyAsync<T>(Raw, source, toHost: false, stream, cancellationToken);
}
