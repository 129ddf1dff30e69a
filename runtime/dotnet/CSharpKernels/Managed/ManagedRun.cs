using System.Runtime.InteropServices;

namespace KernelBind.Interop;

/// <summary>One call of a lambda as plain .NET code. It works on host copies of the buffers that it touches.</summary>
internal sealed unsafe class ManagedRun
{
    private static readonly AsyncLocal<ManagedRun?> Running = new();

    private readonly Dictionary<object, IntPtr> _memory = [];

    /// <summary>Runs a call. Outside a scope, the generator should have put the compiled kernel in its place.</summary>
    public static void Run(Action call)
    {
        if (!ManagedScope.IsOpen)
        {
            throw new KernelException(
                "This lambda was not compiled as a kernel. Write it at a direct call of Offload, in a C# project " +
                "that references the KernelBind package, and build that with the .NET SDK 9 or later.");
        }

        ManagedRun run = Running.Value = new ManagedRun();
        try
        {
            call();
        }
        finally
        {
            Running.Value = null;
            run.WriteBack();
        }
    }

    public static void For(long planes, long rows, long columns, Action<long, long, long> body) => Run(() =>
    {
        OffloadLibrary.CheckCount(Math.Min(planes, Math.Min(rows, columns)));
        for (long index = 0; index < planes * rows * columns; index++)
        {
            body(index / columns / rows, index / columns % rows, index % columns);
        }
    });

    /// <summary>Returns where the running lambda finds the elements of a device buffer or a synced array.</summary>
    public static byte* MemoryOf(object buffer)
    {
        ManagedRun run = Running.Value ?? throw new InvalidOperationException(
            "Only a kernel can subscript a buffer or a synced array. Use ToArray or CopyTo, or Read or Write.");
        lock (run._memory)
        {
            if (!run._memory.TryGetValue(buffer, out IntPtr memory))
            {
                run._memory[buffer] = memory = buffer is SyncedBuffer synced
                    ? Open(synced)
                    : Copy((DeviceBuffer)buffer);
            }

            return (byte*)memory;
        }
    }

    private static IntPtr Open(SyncedBuffer array)
    {
        array.Access(SyncedAccess.Write, "array");
        return array.Address;
    }

    private static IntPtr Copy(DeviceBuffer buffer)
    {
        void* memory = NativeMemory.Alloc((nuint)buffer.Layout.Bytes);
        try
        {
            Transfers.Copy(HostSide(buffer, memory), RawView.Of(buffer), rank: 3, stream: null, nameof(buffer));
            return (IntPtr)memory;
        }
        catch
        {
            NativeMemory.Free(memory);
            throw;
        }
    }

    private static RawView HostSide(DeviceBuffer buffer, void* memory) =>
        RawView.Of(new ReadOnlySpan<byte>(memory, 1), buffer.Layout);

    private void WriteBack()
    {
        foreach ((object owner, IntPtr memory) in _memory)
        {
            if (owner is DeviceBuffer buffer)
            {
                Transfers.Copy(RawView.Of(buffer), HostSide(buffer, (void*)memory), rank: 3, null, nameof(buffer));
                NativeMemory.Free((void*)memory);
            }
        }
    }
}
