using System.Runtime.CompilerServices;

namespace KernelBind.Interop;

/// <summary>Records a graph, and gathers the objects that must live as long as it does.</summary>
internal static class Recording
{
    [ThreadStatic]
    private static HashSet<object>? s_owners;

    private static int s_count; // Of all threads, so that other calls need not look at the thread's storage.

    public static unsafe KernelGraph Record(DeviceStream stream, Action work)
    {
        HashSet<object> owners = [];
        NativeRuntime.kb_graph_begin(stream.Handle).ThrowIfFailed(stream);
        s_owners = owners;
        Interlocked.Increment(ref s_count);
        IntPtr graph;
        try
        {
            work();
        }
        catch
        {
            _ = NativeRuntime.kb_graph_end(null);
            throw;
        }
        finally
        {
            Interlocked.Decrement(ref s_count);
            s_owners = null;
        }

        NativeRuntime.kb_graph_end(&graph).ThrowIfFailed(stream);
        return new KernelGraph(stream, graph, owners);
    }

    /// <summary>Call with each buffer and graph that work uses.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Keep(object owner)
    {
        if (s_count != 0)
        {
            Add(owner);
        }
    }

    private static void Add(object owner)
    {
        if (s_owners is not HashSet<object> owners)
        {
            return;
        }

        if (owner is KernelGraph inner)
        {
            inner.AddOwnersTo(owners);
        }
        else
        {
            owners.Add(owner);
        }
    }
}
