using System.Runtime.InteropServices;

namespace KernelBind.Interop;

/// <summary>The C API's <c>KB_SYNCED_</c> values.</summary>
internal enum SyncedAccess
{
    Read = 0,
    Write = 1,
    Discard = 2,
    Settle = 3,
}

/// <summary>Keeps an array in place for as long as the runtime may copy to it.</summary>
internal sealed class SyncedBuffer : HostBuffer
{
    private GCHandle _pin;

    private SyncedBuffer(IntPtr handle, GCHandle pin, Layout layout) : base(handle, pin.AddrOfPinnedObject(), layout) =>
        _pin = pin;

    ~SyncedBuffer() => Release(isDisposing: false);

    public static unsafe SyncedBuffer Of<T>(T[] array) where T : unmanaged
    {
        NativeRuntime.Load();
        var layout = new Layout(sizeof(T), 1, 1, array.LongLength);
        var pin = GCHandle.Alloc(array, GCHandleType.Pinned);
        IntPtr handle;
        Status status = NativeRuntime.kb_buffer_create_synced(pin.AddrOfPinnedObject(), layout.Bytes, &handle);
        if (status != Status.Ok)
        {
            pin.Free();
            status.ThrowIfFailed();
        }

        return new SyncedBuffer(handle, pin, layout);
    }

    public void Access(SyncedAccess access, string name)
    {
        var call = new KernelCall(stream: null, parameters: "");
        while (call.ShouldRetry(NativeRuntime.kb_buffer_access(GetHandle(name), access)))
        {
        }

        GC.KeepAlive(this);
    }

    public void Wait(string name)
    {
        NativeRuntime.kb_buffer_synchronize(GetHandle(name)).ThrowIfFailed();
        GC.KeepAlive(this);
    }

    // Only Dispose updates the array. A finalizer would overwrite it at a time that nobody chose.
    protected override void Close(IntPtr live, bool isDisposing)
    {
        if (isDisposing)
        {
            _ = NativeRuntime.kb_buffer_access(live, SyncedAccess.Settle);
        }

        base.Close(live, isDisposing);
        _pin.Free();
    }
}
