using System.ComponentModel;
using KernelBind.Interop;

namespace KernelBind;

/// <summary>A row of elements that a kernel only reads: a <c>kb::view&lt;const T&gt;</c>.</summary>
/// <remarks>It refers to host memory or to a buffer, and owns neither. The default value is empty.</remarks>
/// <typeparam name="T">The element type.</typeparam>
public readonly ref partial struct ReadOnlyView<T> where T : unmanaged
{
    internal ReadOnlyView(RawView raw) => Raw = raw;

    /// <summary>Gets the number of elements.</summary>
    public long Length => Raw.Layout.Columns;

    /// <summary>Gets the device that holds the elements, or null for host memory.</summary>
    public ComputeDevice? Device => Raw.Device;

    /// <summary>For generated code.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public RawView Raw { get; }

    /// <summary>Views an array. If it is null, the call that gets the view throws.</summary>
    public static implicit operator ReadOnlyView<T>(T[] array) => new(RawView.Of(array));

    /// <summary>Views part of an array.</summary>
    public static implicit operator ReadOnlyView<T>(ArraySegment<T> segment) => segment.AsSpan();

    /// <summary>Views a span.</summary>
    public static implicit operator ReadOnlyView<T>(Span<T> span) => new(RawView.Of<T>(span));

    /// <summary>Views a block of memory.</summary>
    public static implicit operator ReadOnlyView<T>(Memory<T> memory) => memory.Span;

    /// <summary>Views a span.</summary>
    public static implicit operator ReadOnlyView<T>(ReadOnlySpan<T> span) => new(RawView.Of<T>(span));

    /// <summary>Views a block of memory.</summary>
    public static implicit operator ReadOnlyView<T>(ReadOnlyMemory<T> memory) => memory.Span;

    /// <summary>Views a buffer. If it is null or disposed, the call that gets the view throws.</summary>
    public static implicit operator ReadOnlyView<T>(DeviceBuffer<T> buffer) => new(RawView.Of(buffer));

    /// <summary>Views the same elements, for reading only.</summary>
    public static implicit operator ReadOnlyView<T>(View<T> view) => new(view.Raw);

    /// <summary>Views a pinned buffer. If it is null or disposed, the call that gets the view throws.</summary>
    public static implicit operator ReadOnlyView<T>(PinnedBuffer<T> buffer) => new(RawView.Of(buffer?.Host));

    /// <summary>Views a synced array. If it is null or disposed, the call that gets the view throws.</summary>
    public static implicit operator ReadOnlyView<T>(SyncedArray<T> array) => new(RawView.Of(array?.Host));

    /// <summary>Returns the elements from <paramref name="start"/> on, without copying.</summary>
    public ReadOnlyView<T> Slice(long start) => Slice(start, Length - start);

    /// <summary>Returns <paramref name="length"/> elements from <paramref name="start"/>, without copying.</summary>
    public ReadOnlyView<T> Slice(long start, long length) => new(Raw.Slice(start, length));

    /// <summary>Views all elements as rows, without copying.</summary>
    public ReadOnlyView2D<T> AsView2D(long rows, long columns) => new(Raw.Reshaped<T>(1, rows, columns));

    /// <summary>Views all elements as planes of rows, without copying.</summary>
    public ReadOnlyView3D<T> AsView3D(long planes, long rows, long columns) =>
        new(Raw.Reshaped<T>(planes, rows, columns));

    /// <summary>Views the same bytes as elements of another type, without copying.</summary>
    /// <exception cref="InvalidCastException">They do not make a whole number of those elements.</exception>
    public ReadOnlyView<TOther> Cast<TOther>() where TOther : unmanaged => new(Raw.Cast<TOther>());

    /// <summary>Copies the elements to memory of the same length.</summary>
    /// <remarks>It waits if either side is host memory, and is queued otherwise.</remarks>
    public void CopyTo(View<T> destination, DeviceStream? stream = null) =>
        Transfers.Copy(destination.Raw, Raw, rank: 1, stream, nameof(destination));

    /// <summary>Copies a buffer's elements to memory of the same length, without blocking.</summary>
    /// <remarks>Leave that alone until the task ends. It can be cancelled while it waits for earlier work.</remarks>
    /// <exception cref="InvalidOperationException">This is not a view of a buffer.</exception>
    public Task CopyToAsync(
        Memory<T> destination, DeviceStream? stream = null, CancellationToken cancellationToken = default) =>
        Transfers.CopyAsync<T>(Raw, destination, toHost: true, stream, cancellationToken);
}
