using System.Buffers;
using System.Runtime.InteropServices;

namespace KernelBind.Interop;

/// <summary>Turns one of the runtime's tasks into a <see cref="Task"/>. No thread of .NET's waits for it.</summary>
internal sealed class NativeTask
{
    // The callback is a delegate, because .NET Standard 2.0 has no UnmanagedCallersOnly. The field keeps it alive.
    private static readonly Callback OnDone = Finish;
    private static readonly IntPtr OnDoneAddress = Marshal.GetFunctionPointerForDelegate(OnDone);

    // Continuations must not run on the callback's thread, which has the stream's other work to do.
    private readonly TaskCompletionSource<bool> _source = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly CancellationToken _token;
    private readonly CancellationToken _streamToken;
    private MemoryHandle _pin;

    private NativeTask(MemoryHandle pin, DeviceStream? stream, CancellationToken token)
    {
        _pin = pin;
        _token = token;
        _streamToken = stream?.Token ?? default;
    }

    public unsafe delegate Status Starter(IntPtr done, IntPtr context, IntPtr* task);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    private delegate void Callback(IntPtr context, Status status);

    /// <summary>Starts a task. A bad call throws at once.</summary>
    /// <param name="start">Calls the runtime.</param>
    /// <param name="parameters">The C# names of that call's arguments.</param>
    /// <param name="pin">Is disposed when the task ends, or fails to start.</param>
    /// <param name="stream">The stream that it is on, if any.</param>
    /// <param name="token">Cancels it while it waits for earlier work.</param>
    public static unsafe Task Run(
        Starter start, string parameters, MemoryHandle pin, DeviceStream? stream, CancellationToken token)
    {
        var operation = new NativeTask(pin, stream, token);
        var context = GCHandle.Alloc(operation);
        IntPtr task;
        bool hasStarted = false;
        try
        {
            if (token.IsCancellationRequested)
            {
                return Task.FromCanceled(token);
            }

            Status status = start(OnDoneAddress, GCHandle.ToIntPtr(context), &task);
            if (status == Status.Cancelled)
            {
                operation.Cancel();
                return operation._source.Task;
            }

            hasStarted = status == Status.Ok ? true : throw status.ToException(parameters);
        }
        finally
        {
            if (!hasStarted)
            {
                context.Free();
                operation._pin.Dispose();
            }
        }

        return token.CanBeCanceled ? operation.WatchAsync(task) : operation._source.Task;
    }

    [MonoPInvokeCallback(typeof(Callback))]
    private static void Finish(IntPtr context, Status status)
    {
        var handle = GCHandle.FromIntPtr(context);
        var operation = (NativeTask)handle.Target!;
        handle.Free();
        operation._pin.Dispose();
        _ = status switch
        {
            Status.Ok => operation._source.TrySetResult(true),
            Status.Cancelled => operation.Cancel(),
            _ => operation._source.TrySetException(status.ToException(parameters: "")),
        };
    }

    private bool Cancel() => _source.TrySetCanceled(_token.IsCancellationRequested ? _token : _streamToken);

    private async Task WatchAsync(IntPtr task)
    {
        using CancellationTokenRegistration registration = _token.Register(() => NativeRuntime.kb_task_cancel(task));
        await _source.Task.ConfigureAwait(false);
    }
}
