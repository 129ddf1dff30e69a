using System.Runtime.InteropServices;
using KernelBind.Interop;

namespace KernelBind;

/// <summary>Memory on one device. A call that has only buffers and values is queued, and copies nothing.</summary>
/// <remarks>A buffer works with every kernel library. Its members are thread-safe.</remarks>
public abstract class DeviceBuffer : IDisposable
{
    private readonly long _pressure;
    private NativeHandle _handle;
    private GCHandle _owner; // In a plain field, the owner could be finalized before this buffer's work has ended.

    private protected unsafe DeviceBuffer(ComputeDevice device, Layout layout, Foreign? foreign)
    {
        Device = device;
        Layout = layout;
        var call = new KernelCall(stream: null, foreign?.Parameters ?? "");
        IntPtr handle, address = foreign is { } memory ? Required(memory.Address, layout) : IntPtr.Zero;
        Status status;
        do
        {
            status = foreign is null
                ? NativeRuntime.kb_buffer_create(device.Handle, layout.Bytes, &handle, &address)
                : NativeRuntime.kb_buffer_wrap(device.Handle, address, layout.Bytes, &handle);
        }
        while (call.ShouldRetry(status));
        _handle = new(handle);
        Address = address;
        if (foreign?.Owner is object owner)
        {
            _owner = GCHandle.Alloc(owner);
        }

        // When a GPU is full, the allocation fails, collects garbage and tries again. When the host is full, the system
        // may end the process instead, so the collector is told of host memory in advance.
        if (foreign is null && device.Kind == DeviceKind.Cpu && !layout.IsEmpty)
        {
            GC.AddMemoryPressure(_pressure = layout.Bytes);
        }
    }

    /// <summary>Releases a buffer that was not disposed.</summary>
    ~DeviceBuffer() => Release();

    /// <summary>Gets the device that holds the memory, and runs the calls that use it.</summary>
    public ComputeDevice Device { get; }

    internal Layout Layout { get; }

    internal IntPtr Address { get; }

    /// <summary>Waits for the work that uses the buffer, and returns its address on the device.</summary>
    /// <remarks>
    /// Keep the buffer alive while other code uses the address, and wait for that code before the next call.
    /// </remarks>
    /// <exception cref="KernelException">Some of that work failed.</exception>
    public IntPtr DangerousGetPointer()
    {
        NativeRuntime.kb_buffer_synchronize(GetHandle("buffer")).ThrowIfFailed();
        GC.KeepAlive(this);
        return Address;
    }

    /// <summary>Frees the memory, once the work that uses it is done. Never throws.</summary>
    /// <remarks>A buffer from <c>Wrap</c> frees nothing, and waits for that work.</remarks>
    public void Dispose()
    {
        Release();
        GC.SuppressFinalize(this);
    }

    internal IntPtr GetHandle(string parameter) => _handle.Get(parameter);

    private static IntPtr Required(IntPtr address, Layout layout) =>
        address != IntPtr.Zero || layout.IsEmpty ? address : throw new ArgumentNullException(nameof(address));

    private void Release()
    {
        if (!_handle.TryClose(out IntPtr handle))
        {
            return;
        }

        NativeRuntime.kb_buffer_release(handle);
        if (_owner.IsAllocated)
        {
            _owner.Free();
        }

        if (_pressure > 0)
        {
            GC.RemoveMemoryPressure(_pressure);
        }
    }

    /// <summary>Memory that other code has allocated.</summary>
    /// <param name="address">The first element.</param>
    /// <param name="owner">What to keep alive.</param>
    /// <param name="extentName">The parameter to blame if the memory is too short.</param>
    internal readonly struct Foreign(IntPtr address, object? owner, string extentName)
    {
        public IntPtr Address => address;

        public object? Owner => owner;

        public string Parameters => $"{nameof(address)}, {extentName}";
    }
}
