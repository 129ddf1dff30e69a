using KernelBind.Interop;

namespace KernelBind;

/// <summary>Planes of rows on one device. Kernels take it as a view of rank 3.</summary>
/// <typeparam name="T">The element type.</typeparam>
public sealed partial class DeviceBuffer3D<T> : DeviceBuffer where T : unmanaged
{
    internal DeviceBuffer3D(ComputeDevice device, Layout layout, Foreign? foreign = null)
        : base(device, layout, foreign)
    {
    }

    /// <summary>Gets the number of planes.</summary>
    public long Planes => Layout.Planes;

    /// <summary>Gets the number of rows in a plane.</summary>
    public long Rows => Layout.Rows;

    /// <summary>Gets the number of elements in a row.</summary>
    public long Columns => Layout.Columns;

    /// <summary>Returns the box of this first element and shape, without copying.</summary>
    public View3D<T> Slice(long plane, long row, long column, long planes, long rows, long columns) =>
        new(RawView.Of(this).Slice(plane, row, column, planes, rows, columns));

    /// <summary>Views all elements as one row, without copying.</summary>
    public View<T> AsView() => new(RawView.Of(this).Flattened());

    /// <summary>Returns one plane, without copying.</summary>
    public View2D<T> Plane(long plane) => new(RawView.Of(this).Plane(plane));

    /// <summary>Returns one row, without copying.</summary>
    public View<T> Row(long plane, long row) => new(RawView.Of(this).Plane(plane).Row(row));

    /// <summary>Copies the elements to memory of the same shape.</summary>
    /// <remarks>It is queued if that is on the same device, and waits otherwise.</remarks>
    public void CopyTo(View3D<T> destination, DeviceStream? stream = null) =>
        Transfers.Copy(destination.Raw, RawView.Of(this), rank: 3, stream, nameof(destination));

    /// <summary>Overwrites the elements from memory of the same shape.</summary>
    /// <remarks>It is queued if that is on the same device, and waits otherwise.</remarks>
    public void CopyFrom(ReadOnlyView3D<T> source, DeviceStream? stream = null) =>
        Transfers.Copy(RawView.Of(this), source.Raw, rank: 3, stream, nameof(source));

    /// <summary>Waits for the work that writes the buffer, and returns a copy of the elements.</summary>
    public T[,,] ToArray()
    {
        var array = new T[Planes, Rows, Columns];
        CopyTo(array);
        return array;
    }

    /// <summary>Queues work that sets every element.</summary>
    public void Fill(T value, DeviceStream? stream = null) => Transfers.Fill(RawView.Of(this), value, stream);

    /// <summary>Queues work that sets every element to zero.</summary>
    public void Clear(DeviceStream? stream = null) => Fill(default, stream);

    /// <summary>Copies the elements to an array of the same shape, without blocking.</summary>
    /// <remarks>Leave that alone until the task ends. It can be cancelled while it waits for earlier work.</remarks>
    public Task CopyToAsync(
        T[,,] destination, DeviceStream? stream = null, CancellationToken cancellationToken = default) =>
        Transfers.CopyAsync(
            RawView.Of(this), RawView.Of(destination), destination, toHost: true, stream, cancellationToken);

    /// <summary>Overwrites the elements from an array of the same shape, without blocking.</summary>
    /// <remarks>Leave that alone until the task ends. It can be cancelled while it waits for earlier work.</remarks>
    public Task CopyFromAsync(
        T[,,] source, DeviceStream? stream = null, CancellationToken cancellationToken = default) =>
        Transfers.CopyAsync(
            RawView.Of(this), RawView.Of(source), source, toHost: false, stream, cancellationToken);

    /// <summary>Copies the elements to memory that holds them row after row, without blocking.</summary>
    /// <remarks>Leave that alone until the task ends. It can be cancelled while it waits for earlier work.</remarks>
    public Task CopyToAsync(
        Memory<T> destination, DeviceStream? stream = null, CancellationToken cancellationToken = default) =>
        Transfers.CopyAsync<T>(RawView.Of(this), destination, toHost: true, stream, cancellationToken);

    /// <summary>Overwrites the elements from memory that holds them row after row, without blocking.</summary>
    /// <remarks>Leave that alone until the task ends. It can be cancelled while it waits for earlier work.</remarks>
    public Task CopyFromAsync(
        ReadOnlyMemory<T> source, DeviceStream? stream = null, CancellationToken cancellationToken = default) =>
        Transfers.CopyAsync<T>(RawView.Of(this), source, toHost: false, stream, cancellationToken);
}
