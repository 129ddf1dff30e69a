// The elements of views and buffers, which the C# of a kernel subscripts.
using KernelBind.Interop;

namespace KernelBind;

public readonly ref partial struct View<T>
{
    /// <summary>Gets an element. Only a kernel can reach those of a buffer.</summary>
    public ref T this[long index] => ref Raw.At<T>(0, 0, index);

    /// <summary>Returns the element nearest to a position that may lie outside.</summary>
    public T Clamped(long index) => Raw.Nearest<T>(0, 0, index);

    /// <summary>Lets <c>foreach</c> go through the elements. Only a kernel can reach those of a buffer.</summary>
    public ViewEnumerator<T> GetEnumerator() => new(this);
}

public readonly ref partial struct View2D<T>
{
    /// <summary>Gets an element. Only a kernel can reach those of a buffer.</summary>
    public ref T this[long row, long column] => ref Raw.At<T>(0, row, column);

    /// <summary>Gets the element at a kernel's index.</summary>
    public ref T this[KernelIndex2D index] => ref this[index.Row, index.Column];

    /// <summary>Returns the element nearest to a position that may lie outside.</summary>
    public T Clamped(long row, long column) => Raw.Nearest<T>(0, row, column);
}

public readonly ref partial struct View3D<T>
{
    /// <summary>Gets an element. Only a kernel can reach those of a buffer.</summary>
    public ref T this[long plane, long row, long column] => ref Raw.At<T>(plane, row, column);

    /// <summary>Gets the element at a kernel's index.</summary>
    public ref T this[KernelIndex3D index] => ref this[index.Plane, index.Row, index.Column];

    /// <summary>Returns the element nearest to a position that may lie outside.</summary>
    public T Clamped(long plane, long row, long column) => Raw.Nearest<T>(plane, row, column);
}

public readonly ref partial struct ReadOnlyView<T>
{
    /// <summary>Gets an element. Only a kernel can reach those of a buffer.</summary>
    public ref readonly T this[long index] => ref Raw.At<T>(0, 0, index);

    /// <summary>Returns the element nearest to a position that may lie outside.</summary>
    public T Clamped(long index) => Raw.Nearest<T>(0, 0, index);

    /// <summary>Lets <c>foreach</c> go through the elements. Only a kernel can reach those of a buffer.</summary>
    public ViewEnumerator<T> GetEnumerator() => new(this);
}

public readonly ref partial struct ReadOnlyView2D<T>
{
    /// <summary>Gets an element. Only a kernel can reach those of a buffer.</summary>
    public ref readonly T this[long row, long column] => ref Raw.At<T>(0, row, column);

    /// <summary>Gets the element at a kernel's index.</summary>
    public ref readonly T this[KernelIndex2D index] => ref this[index.Row, index.Column];

    /// <summary>Returns the element nearest to a position that may lie outside.</summary>
    public T Clamped(long row, long column) => Raw.Nearest<T>(0, row, column);
}

public readonly ref partial struct ReadOnlyView3D<T>
{
    /// <summary>Gets an element. Only a kernel can reach those of a buffer.</summary>
    public ref readonly T this[long plane, long row, long column] => ref Raw.At<T>(plane, row, column);

    /// <summary>Gets the element at a kernel's index.</summary>
    public ref readonly T this[KernelIndex3D index] => ref this[index.Plane, index.Row, index.Column];

    /// <summary>Returns the element nearest to a position that may lie outside.</summary>
    public T Clamped(long plane, long row, long column) => Raw.Nearest<T>(plane, row, column);
}

public sealed partial class DeviceBuffer<T>
{
    /// <summary>Gets an element, in a kernel.</summary>
    /// <exception cref="InvalidOperationException">The caller is not a kernel.</exception>
    public ref T this[long index] => ref RawView.Of(this).At<T>(0, 0, index);

    /// <summary>Returns, in a kernel, the element nearest to a position that may lie outside.</summary>
    public T Clamped(long index) => RawView.Of(this).Nearest<T>(0, 0, index);
}

public sealed partial class DeviceBuffer2D<T>
{
    /// <summary>Gets an element, in a kernel.</summary>
    /// <exception cref="InvalidOperationException">The caller is not a kernel.</exception>
    public ref T this[long row, long column] => ref RawView.Of(this).At<T>(0, row, column);

    /// <summary>Returns, in a kernel, the element nearest to a position that may lie outside.</summary>
    public T Clamped(long row, long column) => RawView.Of(this).Nearest<T>(0, row, column);
}

public sealed partial class DeviceBuffer3D<T>
{
    /// <summary>Gets an element, in a kernel.</summary>
    /// <exception cref="InvalidOperationException">The caller is not a kernel.</exception>
    public ref T this[long plane, long row, long column] => ref RawView.Of(this).At<T>(plane, row, column);

    /// <summary>Returns, in a kernel, the element nearest to a position that may lie outside.</summary>
    public T Clamped(long plane, long row, long column) => RawView.Of(this).Nearest<T>(plane, row, column);
}

public sealed partial class SyncedArray<T> : IHasHostBuffer
{
    HostBuffer IHasHostBuffer.Host => Host;

    /// <summary>Gets an element, in a kernel.</summary>
    /// <exception cref="InvalidOperationException">The caller is not a kernel.</exception>
    public ref T this[long index] => ref RawView.Of(Host).At<T>(0, 0, index);
}

public sealed partial class PinnedBuffer<T> : IHasHostBuffer
{
    HostBuffer IHasHostBuffer.Host => Host;

    /// <summary>Gets an element.</summary>
    public ref T this[long index] => ref RawView.Of(Host).At<T>(0, 0, index);
}
