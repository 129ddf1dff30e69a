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
        Filled(Allocate<T>(source.Length), source.Raw, rank: 1);

    /// <summary>Allocates a buffer that holds a copy of an array.</summary>
    public DeviceBuffer2D<T> Upload<T>(T[,] source) where T : unmanaged => Upload((ReadOnlyView2D<T>)source);

    /// <summary>Allocates a buffer that holds a copy of a view.</summary>
    public DeviceBuffer2D<T> Upload<T>(ReadOnlyView2D<T> source) where T : unmanaged =>
        Filled(Allocate<T>(source.Rows, source.Columns), source.Raw, rank: 2);

    /// <summary>Allocates a buffer that holds a copy of an array.</summary>
    public DeviceBuffer3D<T> Upload<T>(T[,,] source) where T : unmanaged => Upload((ReadOnlyView3D<T>)source);

    /// <summary>Allocates a buffer that holds a copy of a view.</summary>
    public DeviceBuffer3D<T> Upload<T>(ReadOnlyView3D<T> source) where T : unmanaged =>
        Filled(Allocate<T>(source.Planes, source.Rows, source.Columns), source.Raw, rank: 3);

    /// <summary>Allocates zeroed host memory that this device copies at full speed. Dispose it.</summary>
    /// <exception cref="KernelException">The system cannot lock that much memory.</exception>
    public PinnedBuffer<T> AllocatePinned<T>(long length) where T : unmanaged =>
        new(this, Layout.Dense(Unsafe.SizeOf<T>(), 1, 1, length, nameof(length)));

    /// <summary>Makes a buffer of memory that other code has allocated on this device, without copying.</summary>
    /// <remarks>Wait for that code's work first, and dispose the buffer before the memory is freed.</remarks>
    /// <param name="address">The first element.</param>
    /// <param name="length">The number of elements.</param>
    /// <param name="owner">An object to keep alive for as long as the buffer.</param>
    /// <exception cref="ArgumentException">The GPU's driver knows no such memory.</exception>
    public DeviceBuffer<T> Wrap<T>(IntPtr address, long length, object? owner = null) where T : unmanaged =>
        new(this, Layout.Dense(Unsafe.SizeOf<T>(), 1, 1, length, nameof(length)), new(address, owner, nameof(length)));

    /// <summary>Makes a buffer of dense rows that other code has allocated on this device.</summary>
    /// <remarks>Wait for that code's work first, and dispose the buffer before the memory is freed.</remarks>
    /// <exception cref="ArgumentException">The GPU's driver knows no such memory.</exception>
    public DeviceBuffer2D<T> Wrap<T>(IntPtr address, long rows, long columns, object? owner = null)
        where T : unmanaged =>
        new(this, Layout.Dense(Unsafe.SizeOf<T>(), 1, rows, columns), new(address, owner, nameof(rows)));

    /// <summary>Makes a buffer of dense planes that other code has allocated on this device.</summary>
    /// <remarks>Wait for that code's work first, and dispose the buffer before the memory is freed.</remarks>
    /// <exception cref="ArgumentException">The GPU's driver knows no such memory.</exception>
    public DeviceBuffer3D<T> Wrap<T>(IntPtr address, long planes, long rows, long columns, object? owner = null)
        where T : unmanaged =>
        new(this, Layout.Dense(Unsafe.SizeOf<T>(), planes, rows, columns), new(address, owner, nameof(planes)));

    private static TBuffer Filled<TBuffer>(TBuffer buffer, in RawView source, int rank) where TBuffer : DeviceBuffer
    {
        try
        {
            Transfers.Copy(RawView.Of(buffer), source, rank, stream: null, nameof(source));
            return buffer;
        }
        catch
        {
            buffer.Dispose();
            throw;
        }
    }
}
