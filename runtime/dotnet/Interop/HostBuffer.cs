namespace KernelBind.Interop;

/// <summary>Host memory that the runtime knows by a handle: a pinned buffer's, or a synced array's.</summary>
internal class HostBuffer(IntPtr handle, IntPtr address, Layout layout)
{
    private NativeHandle _handle = new(handle);

    public IntPtr Address => address;

    public Layout Layout => layout;

    public IntPtr GetHandle(string parameter) => _handle.Get(parameter);

    public void Release(bool isDisposing)
    {
        if (_handle.TryClose(out IntPtr live))
        {
            Close(live, isDisposing);
        }
    }

    protected virtual void Close(IntPtr live, bool isDisposing) => NativeRuntime.kb_buffer_release(live);
}
