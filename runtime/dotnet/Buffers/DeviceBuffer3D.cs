using KernelBind.Interop;

namespace KernelBind;

/// <summary>Planes of rows on one device. Kernels take it as a view of rank 3.</summary>
/// <typeparam name="T">The element type.</typeparam>
public sealed class DeviceBuffer3D<T> : DeviceBuffer where T : unmanaged
{
    internal DeviceBuffer3D(ComputeDevice device, Layout layout) : base(device, layout)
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

    /// <summary>Copies the elements to memory of the same shape.</summary>
    /// <remarks>It waits if either side is host memory, and is queued otherwise.</remarks>
    public void CopyTo(View3D<T> destination, DeviceStream? stream = null) =>
        RawView.Copy(destination.Raw, RawView.Of(this), rank: 3, stream, nameof(destination));

    /// <summary>Overwrites the elements from memory of the same shape.</summary>
    /// <remarks>It waits if either side is host memory, and is queued otherwise.</remarks>
    public void CopyFrom(ReadOnlyView3D<T> source, DeviceStream? stream = null) =>
        RawView.Copy(RawView.Of(this), source.Raw, rank: 3, stream, nameof(source));

    /// <summary>Waits for the work that writes the buffer, and returns a copy of the elements.</summary>
    public T[,,] ToArray()
    {
        var array = new T[Planes, Rows, Columns];
        CopyTo(array);
        return array;
    }
}
