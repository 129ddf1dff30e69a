using System.Diagnostics.CodeAnalysis;
using KernelBind.Interop;

namespace KernelBind;

/// <summary>A queue of work on one device. Calls that share a stream or a buffer run in order.</summary>
[SuppressMessage("Naming", "CA1711", Justification = "A stream is what CUDA calls a queue of work.")]
public sealed class DeviceStream : IDisposable
{
    private readonly IntPtr _handle;
    private readonly bool _isDefault;
    private readonly CancellationTokenRegistration _registration;
    private int _isDisposed;

    internal DeviceStream(ComputeDevice device, IntPtr handle, bool isDefault, CancellationToken token)
    {
        Device = device;
        _handle = handle;
        _isDefault = isDefault;
        Token = token;

        // The token gets only the handle, so it does not keep this stream from being finalized.
        if (token.CanBeCanceled)
        {
            _registration = token.Register(static stream => NativeRuntime.kb_stream_cancel((IntPtr)stream!), handle);
        }
    }

    /// <summary>Releases a stream that was not disposed.</summary>
    ~DeviceStream() => Release();

    /// <summary>Gets the device that runs the work.</summary>
    public ComputeDevice Device { get; }

    internal IntPtr Handle => _isDisposed == 0 ? _handle : throw new ObjectDisposedException(nameof(DeviceStream));

    internal CancellationToken Token { get; }

    /// <summary>Keeps the calls, copies and fills that an action queues on this stream, and runs none.</summary>
    /// <param name="work">Is called once, on this thread. The graph has the values that its calls were given.</param>
    /// <exception cref="InvalidOperationException">
    /// The action did something that would wait, or made a call without naming this stream. The stream stays usable.
    /// </exception>
    public KernelGraph Record(Action work) =>
        Recording.Record(this, work ?? throw new ArgumentNullException(nameof(work)));

    /// <summary>Queues a mark, which takes the device's time when the work before it is done.</summary>
    public unsafe DeviceMark Mark()
    {
        var call = new KernelCall(this, parameters: "");
        IntPtr mark;
        while (call.ShouldRetry(NativeRuntime.kb_stream_mark(Handle, &mark)))
        {
        }

        return new DeviceMark(mark);
    }

    /// <summary>Waits for the work queued so far.</summary>
    /// <exception cref="KernelException">Some of that work failed.</exception>
    /// <exception cref="OperationCanceledException">The stream has been cancelled.</exception>
    public void Synchronize()
    {
        NativeRuntime.kb_stream_synchronize(Handle).ThrowIfFailed(this);
        GC.KeepAlive(this);
    }

    /// <summary>Returns a task that ends when the work queued so far is done.</summary>
    /// <param name="cancellationToken">Ends the wait, not the work.</param>
    public unsafe Task SynchronizeAsync(CancellationToken cancellationToken = default)
    {
        Task waiting = NativeTask.Run(
            (done, context, task) => NativeRuntime.kb_stream_synchronize_async(Handle, done, context, task),
            parameters: "",
            pin: default,
            this,
            cancellationToken);
        GC.KeepAlive(this);
        return waiting;
    }

    /// <summary>Releases the stream; queued work still runs. Never throws. A default stream stays usable.</summary>
    public void Dispose()
    {
        Release();
        GC.SuppressFinalize(this);
    }

    private void Release()
    {
        if (!_isDefault && Interlocked.Exchange(ref _isDisposed, 1) == 0)
        {
            _registration.Dispose();
            NativeRuntime.kb_stream_release(_handle);
        }
    }
}
