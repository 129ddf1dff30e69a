using KernelBind.Interop;

namespace KernelBind;

/// <summary>Calls, copies and fills that were checked and recorded once, and are queued again as one.</summary>
/// <remarks>
/// <see cref="DeviceStream.Record"/> makes one. It keeps its stream, buffers and textures alive, even if they are
/// disposed. Its members are thread-safe.
/// </remarks>
public sealed class KernelGraph : IDisposable
{
    private readonly DeviceStream _stream;
    private NativeHandle _handle;

    // The finalizers of wrapped buffers and synced arrays would give up memory that the graph uses.
    private HashSet<object>? _owners;

    internal KernelGraph(DeviceStream stream, IntPtr handle, HashSet<object> owners)
    {
        _stream = stream;
        _handle = new(handle);
        _owners = owners;
    }

    /// <summary>Releases a graph that was not disposed.</summary>
    ~KernelGraph() => Release();

    /// <summary>Gets the device that runs the work.</summary>
    public ComputeDevice Device => _stream.Device;

    /// <summary>Queues all of the work, in order with other work on the stream and on the graph's buffers.</summary>
    /// <param name="stream">Any stream of the device. The default is the one that recorded the graph.</param>
    /// <remarks>If a kernel prints or has checks on, this waits for the work, as a call of that kernel does.</remarks>
    /// <exception cref="ObjectDisposedException">
    /// The graph has been disposed, or one of its synced arrays or wrapped buffers has.
    /// </exception>
    /// <exception cref="OperationCanceledException">The stream has been cancelled.</exception>
    public void Run(DeviceStream? stream = null)
    {
        var call = new KernelCall(stream ?? _stream, nameof(stream));
        IntPtr queue = stream is null ? IntPtr.Zero : stream.Handle;
        Recording.Keep(this);
        while (call.ShouldRetry(NativeRuntime.kb_graph_run(_handle.Get("graph"), queue)))
        {
        }

        GC.KeepAlive(this);
    }

    /// <summary>Releases the graph; queued runs still happen. Never throws.</summary>
    public void Dispose()
    {
        Release();
        GC.SuppressFinalize(this);
    }

    internal void AddOwnersTo(HashSet<object> owners) => owners.UnionWith(_owners ?? []);

    private void Release()
    {
        if (_handle.TryClose(out IntPtr handle))
        {
            NativeRuntime.kb_graph_release(handle);
            _owners = null;
        }
    }
}
