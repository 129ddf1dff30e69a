using KernelBind.Interop;

namespace KernelBind;

/// <summary>A point in a stream's work, and the time at which the device got there.</summary>
/// <remarks><see cref="DeviceStream.Mark"/> makes one. It is small, so it may be left to the collector.</remarks>
public sealed class DeviceMark : IDisposable
{
    private NativeHandle _handle;

    internal DeviceMark(IntPtr handle) => _handle = new(handle);

    /// <summary>Releases a mark that was not disposed.</summary>
    ~DeviceMark() => Release();

    /// <summary>Waits until the device has reached both marks, and returns the time from the other to this.</summary>
    /// <param name="earlier">A mark on any stream of the same device. If it came later, the time is negative.</param>
    public unsafe TimeSpan Since(DeviceMark earlier)
    {
        IntPtr start = (earlier ?? throw new ArgumentNullException(nameof(earlier)))._handle.Get(nameof(earlier));
        double seconds;
        Status status = NativeRuntime.kb_mark_since(_handle.Get("mark"), start, &seconds);
        GC.KeepAlive(earlier);
        GC.KeepAlive(this);

        // On .NET Framework, FromSeconds rounds to milliseconds.
        return status == Status.Ok
            ? new TimeSpan((long)Math.Round(seconds * TimeSpan.TicksPerSecond))
            : throw status.ToException(nameof(earlier));
    }

    /// <summary>Releases the mark. Never throws.</summary>
    public void Dispose()
    {
        Release();
        GC.SuppressFinalize(this);
    }

    private void Release()
    {
        if (_handle.TryClose(out IntPtr handle))
        {
            NativeRuntime.kb_mark_release(handle);
        }
    }
}
