namespace KernelBind.Interop;

/// <summary>The C API's <c>kb_status</c>.</summary>
internal enum Status
{
    Ok = 0,
    Argument = 1,
    Released = 2,
    Unavailable = 3,
    OutOfMemory = 4,
    Device = 5,
    DeviceLost = 6,
    Version = 7,
    Cancelled = 8,
    State = 9,
}

internal static class StatusExtensions
{
    public static void ThrowIfFailed(this Status status, DeviceStream? stream = null)
    {
        if (status != Status.Ok)
        {
            throw status.ToException(parameters: "", stream);
        }
    }

    /// <summary>Describes this thread's last failure.</summary>
    /// <param name="status">What the failed call returned.</param>
    /// <param name="parameters">The C# names of its arguments, separated by commas.</param>
    /// <param name="stream">Its stream, whose token a cancellation names.</param>
    public static unsafe Exception ToException(this Status status, string parameters, DeviceStream? stream = null)
    {
        string message = NativeRuntime.Text(NativeRuntime.kb_last_error());
        string? name = parameters.Split(',').ElementAtOrDefault(NativeRuntime.kb_last_error_argument())?.Trim();
        return status switch
        {
            Status.Argument => new ArgumentException(message, name is "" ? null : name),
            Status.Released => new ObjectDisposedException(name, message),
            Status.Cancelled => new OperationCanceledException(message, stream?.Token ?? default),
            Status.State => new InvalidOperationException(message),
            _ => new KernelException(message) { IsDeviceLost = status == Status.DeviceLost },
        };
    }
}
