using KernelBind.Interop;

namespace KernelBind;

/// <summary>A row of elements on one device. Kernels take it as a view of rank 1.</summary>
/// <typeparam name="T">The element type.</typeparam>
public sealed partial class DeviceBuffer<T> : DeviceBuffer where T : unmanaged
{
    internal DeviceBuffer(ComputeDevice device, Layout layout, Foreign? foreign = null)
        : base(device, layout, foreign)
    {
    }

    /// <summary>Gets the number of elements.</summary>
    public long Length => Layout.Columns;

    /// <summary>Returns the elements from <paramref name="start"/> on, without copying.</summary>
    public View<T> Slice(long start) => Slice(start, Length - start);

    /// <summary>Returns <paramref name="length"/> elements from <paramref name="start"/>, without copying.</summary>
    public View<T> Slice(long start, long length) => new(RawView.Of(this).Slice(start, length));

    /// <summary>Views all elements as rows, without copying.</summary>
    public View2D<T> AsView2D(long rows, long columns) => new(RawView.Of(this).Reshaped<T>(1, rows, columns));

    /// <summary>Views all elements as planes of rows, without copying.</summary>
    public View3D<T> AsView3D(long planes, long rows, long columns) =>
        new(RawView.Of(this).Reshaped<T>(planes, rows, columns));

    /// <summary>Views the same bytes as elements of another type, without copying.</summary>
    /// <exception cref="InvalidCastException">They do not make a whole number of those elements.</exception>
    public View<TOther> Cast<TOther>() where TOther : unmanaged => new(RawView.Of(this).Cast<TOther>());

    /// <summary>Copies the elements to memory of the same length.</summary>
    /// <remarks>It is queued if that is on the same device, and waits otherwise.</remarks>
    public void CopyTo(View<T> destination, DeviceStream? stream = null) =>
        Transfers.Copy(destination.Raw, RawView.Of(this), rank: 1, stream, nameof(destination));

    /// <summary>Overwrites the elements from memory of the same length.</summary>
    /// <remarks>It is queued if that is on the same device, and waits otherwise.</remarks>
    public void CopyFrom(ReadOnlyView<T> source, DeviceStream? stream = null) =>
        Transfers.Copy(RawView.Of(this), source.Raw, rank: 1, stream, nameof(source));

    /// <summary>Waits for the work that writes the buffer, and returns a copy of the elements.</summary>
    public T[] ToArray()
    {
        var array = new T[Length];
        CopyTo(array);
        return array;
    }

    /// <summary>Queues work that sets every element.</summary>
    public void Fill(T value, DeviceStream? stream = null) => Transfers.Fill(RawView.Of(this), value, stream);

    /// <summary>Queues work that sets every element to zero.</summary>
    public void Clear(DeviceStream? stream = null) => Fill(default, stream);

    /// <summary>Copies the elements to memory of the same length, without blocking.</summary>
    /// <remarks>Leave that alone until the task ends. It can be cancelled while it waits for earlier work.</remarks>
    public Task CopyToAsync(
        Memory<T> destination, DeviceStream? stream = null, CancellationToken cancellationToken = default) =>
        Transfers.CopyAsync<T>(RawView.Of(this), destination, toHost: true, stream, cancellationToken);

    /// <summary>Overwrites the elements from memory of the same length, without blocking.</summary>
    /// <remarks>Leave that alone until the task ends. It can be cancelled while it waits for earlier work.</remarks>
    public Task CopyFromAsync(
        ReadOnlyMemory<T> source, DeviceStream? stream = null, CancellationToken cancellationToken = default) =>
        Transfers.CopyAsync<T>(RawView.Of(this), source, toHost: false, stream, cancellationToken);

    /// <summary>Copies the elements to a pinned buffer of the same length, without blocking.</summary>
    /// <remarks>Leave that alone until the task ends. It can be cancelled while it waits for earlier work.</remarks>
    public Task CopyToAsync(
        PinnedBuffer<T> destination, DeviceStream? stream = null, CancellationToken cancellationToken = default) =>
        Transfers.CopyAsync(
            RawView.Of(this), RawView.Of(destination?.Host), default, rank: 1, toHost: true, stream, cancellationToken);

    /// <summary>Overwrites the elements from a pinned buffer of the same length, without blocking.</summary>
    /// <remarks>Leave that alone until the task ends. It can be cancelled while it waits for earlier work.</remarks>
    public Task CopyFromAsync(
        PinnedBuffer<T> source, DeviceStream? stream = null, CancellationToken cancellationToken = default) =>
        Transfers.CopyAsync(
            RawView.Of(this), RawView.Of(source?.Host), default, rank: 1, toHost: false, stream, cancellationToken);
}
