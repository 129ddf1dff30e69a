using System.Runtime.CompilerServices;
using KernelBind.Interop;

namespace KernelBind;

public sealed partial class ComputeDevice
{
    /// <summary>Allocates zeroed elements.</summary>
    /// <exception cref="KernelException">The device has too little memory, even after a garbage collection.</exception>
    public DeviceBuffer<T> Allocate<T>(long length) where T : unmanaged =>
        new(this, Layout.Dense(Unsafe.SizeOf<T>(), 1, 1, length, nameof(length)));

    /// <summary>Allocates rows of zeroed elements.</summary>
    /// <exception cref="KernelException">The device has too little memory, even after a garbage collection.</exception>
    public DeviceBuffer2D<T> Allocate<T>(long rows, long columns) where T : unmanaged =>
        new(this, Layout.Dense(Unsafe.SizeOf<T>(), 1, rows, columns));

    /// <summary>Allocates planes of rows of zeroed elements.</summary>
    /// <exception cref="KernelException">The device has too little memory, even after a garbage collection.</exception>
    public DeviceBuffer3D<T> Allocate<T>(long planes, long rows, long columns) where T : unmanaged =>
        new(this, Layout.Dense(Unsafe.SizeOf<T>(), planes, rows, columns));

    /// <summary>Allocates a buffer that holds a copy of an array.</summary>
    public DeviceBuffer<T> Upload<T>(T[] source) where T : unmanaged => Upload((ReadOnlyView<T>)source);

    /// <summary>Allocates a buffer that holds a copy of a view.</summary>
    public DeviceBuffer<T> Upload<T>(ReadOnlyView<T> source) where T : unmanaged =>
        Fill(Allocate<T>(source.Length), source.Raw, rank: 1);

    /// <summary>Allocates a buffer that holds a copy of an array.</summary>
    public DeviceBuffer2D<T> Upload<T>(T[,] source) where T : unmanaged => Upload((ReadOnlyView2D<T>)source);

    /// <summary>Allocates a buffer that holds a copy of a view.</summary>
    public DeviceBuffer2D<T> Upload<T>(ReadOnlyView2D<T> source) where T : unmanaged =>
        Fill(Allocate<T>(source.Rows, source.Columns), source.Raw, rank: 2);

    /// <summary>Allocates a buffer that holds a copy of an array.</summary>
    public DeviceBuffer3D<T> Upload<T>(T[,,] source) where T : unmanaged => Upload((ReadOnlyView3D<T>)source);

    /// <summary>Allocates a buffer that holds a copy of a view.</summary>
    public DeviceBuffer3D<T> Upload<T>(ReadOnlyView3D<T> source) where T : unmanaged =>
        Fill(Allocate<T>(source.Planes, source.Rows, source.Columns), source.Raw, rank: 3);

    private static TBuffer Fill<TBuffer>(TBuffer buffer, in RawView source, int rank) where TBuffer : DeviceBuffer
    {
        try
        {
            RawView.Copy(RawView.Of(buffer), source, rank, stream: null, nameof(source));
            return buffer;
        }
        catch
        {
            buffer.Dispose();
            throw;
        }
    }
}
