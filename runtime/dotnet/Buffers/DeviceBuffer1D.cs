using KernelBind.Interop;

namespace KernelBind;

/// <summary>A row of elements on one device. Kernels take it as a view of rank 1.</summary>
/// <typeparam name="T">The element type.</typeparam>
public sealed class DeviceBuffer<T> : DeviceBuffer where T : unmanaged
{
    internal DeviceBuffer(ComputeDevice device, Layout layout) : base(device, layout)
    {
    }

    /// <summary>Gets the number of elements.</summary>
    public long Length => Layout.Columns;

    /// <summary>Returns the elements from <paramref name="start"/> on, without copying.</summary>
    public View<T> Slice(long start) => Slice(start, Length - start);

    /// <summary>Returns <paramref name="length"/> elements from <paramref name="start"/>, without copying.</summary>
    public View<T> Slice(long start, long length) => new(RawView.Of(this).Slice(start, length));

    /// <summary>Copies the elements to memory of the same length.</summary>
    /// <remarks>It waits if either side is host memory, and is queued otherwise.</remarks>
    public void CopyTo(View<T> destination, DeviceStream? stream = null) =>
        RawView.Copy(destination.Raw, RawView.Of(this), rank: 1, stream, nameof(destination));

    /// <summary>Overwrites the elements from memory of the same length.</summary>
    /// <remarks>It waits if either side is host memory, and is queued otherwise.</remarks>
    public void CopyFrom(ReadOnlyView<T> source, DeviceStream? stream = null) =>
        RawView.Copy(RawView.Of(this), source.Raw, rank: 1, stream, nameof(source));

    /// <summary>Waits for the work that writes the buffer, and returns a copy of the elements.</summary>
    public T[] ToArray()
    {
        var array = new T[Length];
        CopyTo(array);
        return array;
    }
}
