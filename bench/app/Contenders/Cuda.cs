using System.Runtime.InteropServices;

namespace KernelBind.Bench;

/// <summary>The exports of native/cuda.cu besides its kernels. Each returns null or a message.</summary>
internal static partial class Cuda
{
    public const string Driver = "libcuda.so.1";
    private const string Library = "bench_cuda";

    public static nint LoadLibrary() => NativeLibrary.Load(Library, typeof(Cuda).Assembly, null);

    /// <summary>Leaves this thread with no CUDA context.</summary>
    public static void ClearContext()
    {
        if (SetCurrentContext(0) is not 0 and int status)
        {
            throw new InvalidOperationException($"cuCtxSetCurrent returned {status}");
        }
    }

    [LibraryImport(Library, EntryPoint = "enter")]
    public static partial nint Enter();

    [LibraryImport(Library, EntryPoint = "synchronize")]
    public static partial nint Synchronize();

    [LibraryImport(Library, EntryPoint = "allocate_device")]
    public static partial nint AllocateDevice(out nint memory, nint bytes);

    [LibraryImport(Library, EntryPoint = "free_device")]
    public static partial nint FreeDevice(nint memory);

    [LibraryImport(Library, EntryPoint = "allocate_pinned")]
    public static partial nint AllocatePinned(out nint memory, nint bytes);

    [LibraryImport(Library, EntryPoint = "free_pinned")]
    public static partial nint FreePinned(nint memory);

    [LibraryImport(Library, EntryPoint = "scramble")]
    public static partial nint Scramble(nint memory, nint bytes);

    [LibraryImport(Library, EntryPoint = "copy")]
    public static partial nint Copy(nint to, nint from, nint bytes);

    [LibraryImport(Library, EntryPoint = "copy_both_ways")]
    public static partial nint CopyBothWays(nint deviceTo, nint hostFrom, nint hostTo, nint deviceFrom, nint bytes);

    [LibraryImport(Library, EntryPoint = "launch_empty")]
    public static partial nint LaunchEmpty(int count);

    [LibraryImport(Library, EntryPoint = "record_increments")]
    public static partial nint RecordIncrements(out nint graph, int count, int n, nint data);

    [LibraryImport(Library, EntryPoint = "launch_graph")]
    public static partial nint LaunchGraph(nint graph);

    [LibraryImport(Library, EntryPoint = "destroy_graph")]
    public static partial nint DestroyGraph(nint graph);

    [LibraryImport(Library, EntryPoint = "tutorial_affine")]
    public static partial nint TutorialAffine(int n, [In, Out] float[] data, float scale, float offset);

    [LibraryImport(Driver, EntryPoint = "cuCtxSetCurrent")]
    private static partial int SetCurrentContext(nint context);
}
