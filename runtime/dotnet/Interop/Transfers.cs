using System.Buffers;
using System.Runtime.InteropServices;

namespace KernelBind.Interop;

/// <summary>Copies and fills, for every kind of view and buffer.</summary>
internal static unsafe class Transfers
{
    // A copy is a method of one view that takes the other, so an error about either view names that one parameter.
    private const string AboutSource = "source, source";
    private const string AboutDestination = "destination, destination";

    public static void Copy(in RawView destination, in RawView source, int rank, DeviceStream? stream, string name)
    {
        var call = new KernelCall(stream, name == nameof(source) ? AboutSource : AboutDestination);
        NativeRuntime.Load();
        fixed (byte* destinationPin = destination, sourcePin = source)
        {
            NativeView to = destination.Describe(destinationPin, rank, nameof(destination));
            NativeView from = source.Describe(sourcePin, rank, nameof(source));
            Status status;
            do
            {
                status = NativeRuntime.kb_copy(call.Stream, &to, &from, ElementSize(destination, source));
            }
            while (call.ShouldRetry(status));
        }
    }

    public static void Fill<T>(in RawView destination, T value, DeviceStream? stream) where T : unmanaged
    {
        var call = new KernelCall(stream, parameters: "");
        NativeRuntime.Load();
        fixed (byte* pin = destination)
        {
            NativeView to = destination.Describe(pin, rank: 3, nameof(destination));
            Status status;
            do
            {
                status = NativeRuntime.kb_fill(call.Stream, &to, &value, sizeof(T));
            }
            while (call.ShouldRetry(status));
        }
    }

    /// <summary>Copies to or from dense memory, which has as many elements as the view.</summary>
    public static Task CopyAsync<T>(
        in RawView view, ReadOnlyMemory<T> memory, bool toHost, DeviceStream? stream, CancellationToken token)
        where T : unmanaged
    {
        var shape = new Layout(sizeof(T), view.Layout.Planes, view.Layout.Rows, view.Layout.Columns);
        if (memory.Length != shape.Planes * shape.Rows * shape.Columns)
        {
            throw new ArgumentException(
                $"The memory has {memory.Length} elements, but the buffer {shape.Planes * shape.Rows * shape.Columns}.",
                toHost ? "destination" : "source");
        }

        return CopyAsync(view, RawView.Of(memory.Span, shape), memory.Pin(), rank: 3, toHost, stream, token);
    }

    /// <summary>Copies to or from an array of rank 2 or 3.</summary>
    public static Task CopyAsync(
        in RawView view, in RawView host, Array? array, bool toHost, DeviceStream? stream, CancellationToken token)
    {
        var pin = new MemoryHandle(null, GCHandle.Alloc(array, GCHandleType.Pinned));
        return CopyAsync(view, host, pin, array?.Rank ?? 3, toHost, stream, token);
    }

    /// <summary>Copies to or from memory that <paramref name="pin"/>, or the runtime, keeps in place.</summary>
    public static Task CopyAsync(
        in RawView view, in RawView host, MemoryHandle pin, int rank, bool toHost, DeviceStream? stream,
        CancellationToken token)
    {
        fixed (byte* viewPin = view, hostPin = host)
        {
            NativeView near, far;
            IntPtr queue;
            try
            {
                near = host.Describe(hostPin, rank, toHost ? "destination" : "source");
                far = view.Describe(viewPin, rank, toHost ? "source" : "destination");
                queue = stream?.Handle ?? IntPtr.Zero;
                if (far.Buffer == IntPtr.Zero)
                {
                    throw new InvalidOperationException("Only a view of a buffer can be copied asynchronously.");
                }
            }
            catch
            {
                pin.Dispose();
                throw;
            }

            int size = ElementSize(view, host);
            Status Start(IntPtr done, IntPtr context, IntPtr* task)
            {
                NativeView to = toHost ? near : far, from = toHost ? far : near;
                return NativeRuntime.kb_copy_async(queue, &to, &from, size, done, context, task);
            }

            Task started = NativeTask.Run(Start, toHost ? AboutDestination : AboutSource, pin, stream, token);
            GC.KeepAlive(stream);
            return started;
        }
    }

    // A default view has no element size, so the other view supplies it.
    private static int ElementSize(in RawView a, in RawView b) =>
        Math.Max(Math.Max(a.Layout.ElementSize, b.Layout.ElementSize), 1);
}
