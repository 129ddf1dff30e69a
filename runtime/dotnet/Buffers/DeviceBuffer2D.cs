using KernelBind.Interop;

namespace KernelBind;

/// <summary>Rows of elements on one device. Kernels take it as a view of rank 2.</summary>
/// <typeparam name="T">The element type.</typeparam>
public sealed class DeviceBuffer2D<T> : DeviceBuffer where T : unmanaged
{
    internal DeviceBuffer2D(ComputeDevice device, Layout layout) : base(device, layout)
    {
    }

    /// <summary>Gets the number of rows.</summary>
    public long Rows => Layout.Rows;

    /// <summary>Gets the number of elements in a row.</summary>
    public long Columns => Layout.Columns;

    /// <summary>Returns the rectangle of this first element and shape, without copying.</summary>
    public View2D<T> Slice(long row, long column, long rows, long columns) =>
        new(RawView.Of(this).Slice(row, column, rows, columns));

    /// <summary>Copies the elements to memory of the same shape.</summary>
    /// <remarks>It waits if either side is host memory, and is queued otherwise.</remarks>
    public void CopyTo(View2D<T> destination, DeviceStream? stream = null) =>
        RawView.Copy(destination.Raw, RawView.Of(this), rank: 2, stream, nameof(destination));

    /// <summary>Overwrites the elements from memory of the same shape.</summary>
    /// <remarks>It waits if either side is host memory, and is queued otherwise.</remarks>
    public void CopyFrom(ReadOnlyView2D<T> source, DeviceStream? stream = null) =>
        RawView.Copy(RawView.Of(this), source.Raw, rank: 2, stream, nameof(source));

    /// <summary>Waits for the work that writes the buffer, and returns a copy of the elements.</summary>
    public T[,] ToArray()
    {
        var array = new T[Rows, Columns];
        CopyTo(array);
        return array;
    }
}
