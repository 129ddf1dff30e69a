using KernelBind.Interop;

namespace KernelBind;

/// <summary>Memory on one device. A call that has only buffers and values is queued, and copies nothing.</summary>
/// <remarks>A buffer works with every kernel library. Its members are thread-safe.</remarks>
public abstract class DeviceBuffer : IDisposable
{
    private readonly IntPtr _handle;
    private int _isLive;

    private protected unsafe DeviceBuffer(ComputeDevice device, Layout layout)
    {
        Device = device;
        Layout = layout;
        var call = new KernelCall(stream: null, parameters: "");
        IntPtr handle, address;
        Status status;
        do
        {
            status = NativeRuntime.kb_buffer_create(device.Handle, layout.Bytes, &handle, &address);
        }
        while (call.ShouldRetry(status));
        _handle = handle;
        Address = address;
        _isLive = 1;
        if (IsHostMemory)
        {
            GC.AddMemoryPressure(layout.Bytes);
        }
    }

    /// <summary>Releases a buffer that was not disposed.</summary>
    ~DeviceBuffer() => Release();

    /// <summary>Gets the device that holds the memory, and runs the calls that use it.</summary>
    public ComputeDevice Device { get; }

    internal Layout Layout { get; }

    internal IntPtr Address { get; }

    // A full GPU fails the allocation, which then collects. A full host may end the process, so .NET has to know early.
    private bool IsHostMemory => Device.Kind == DeviceKind.Cpu && !Layout.IsEmpty;

    /// <summary>Frees the memory, once the work that uses it is done. Never throws.</summary>
    public void Dispose()
    {
        Release();
        GC.SuppressFinalize(this);
    }

    internal IntPtr GetHandle(string parameter) => _isLive != 0 ? _handle : ThrowDisposed(parameter);

    private static IntPtr ThrowDisposed(string parameter) =>
        throw new ObjectDisposedException(parameter, $"The buffer of '{parameter}' has been disposed.");

    private void Release()
    {
        if (Interlocked.Exchange(ref _isLive, 0) == 0)
        {
            return;
        }

        NativeRuntime.kb_buffer_release(_handle);
        if (IsHostMemory)
        {
            GC.RemoveMemoryPressure(Layout.Bytes);
        }
    }
}
