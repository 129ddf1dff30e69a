using System.ComponentModel;

namespace KernelBind.Interop;

/// <summary>For generated code: the native library that a project's C# kernels became.</summary>
/// <param name="name">The name in its <c>DllImport</c> attributes.</param>
/// <param name="describe">The import that returns its <c>kb_library*</c>.</param>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed class OffloadLibrary(string name, Func<IntPtr> describe)
{
    // Weak, so that a plugin that came first can be unloaded.
    private static readonly WeakReference<OffloadLibrary?> s_first = new(null);

    private KernelLibrary? _loaded;

    /// <summary>Gets a value that tells whether the caller is inside <see cref="Offload.RunManaged"/>.</summary>
    public static bool RunsManaged => ManagedScope.IsOpen;

    internal static ComputeDevice DefaultDevice =>
        s_first.TryGetTarget(out OffloadLibrary? first) ? first.Loaded.Device : DeviceWithoutLibrary();

    private KernelLibrary Loaded => _loaded ??= Load();

    /// <summary>Returns a count of indices, or throws if it is negative.</summary>
    public static long CheckCount(long count)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(count);
        return count;
    }

    /// <summary>Returns a view as the row of all its elements, which is how a kernel with blocks takes it.</summary>
    /// <param name="view">The view, of any rank.</param>
    /// <param name="parameter">Its name, for exceptions.</param>
    public static unsafe NativeView Flatten(NativeView view, string parameter)
    {
        long size = view.Strides[view.Rank - 1], count = 1;
        bool isDense = true;
        for (int axis = view.Rank - 1; axis >= 0; count *= view.Extents[axis--])
        {
            isDense &= view.Extents[axis] == 1 || view.Strides[axis] == count * size;
        }

        view.Rank = 1;
        view.Extents[0] = count;
        view.Strides[0] = size;
        return isDense || count == 0
            ? view
            : throw new ArgumentException("A kernel with blocks cannot take a crop or padded rows.", parameter);
    }

    /// <summary>Makes this the library of <see cref="Offload.Device"/>, unless another is. Loads nothing.</summary>
    public void Register()
    {
        lock (s_first)
        {
            if (!s_first.TryGetTarget(out _))
            {
                s_first.SetTarget(this);
            }
        }
    }

    /// <inheritdoc cref="KernelLibrary.Begin"/>
    public KernelCall Begin(DeviceStream? stream, string parameters) => Loaded.Begin(stream, parameters);

    /// <summary>Explains a missing export. A kernel's name ends in a hash of its code, so it has changed.</summary>
    public KernelException Stale(EntryPointNotFoundException cause) =>
        new($"The native library '{name}' is stale: a kernel's C# has changed since it was built. Rebuild.", cause);

    // An assembly registers its library only once some of its code has run.
    private static ComputeDevice DeviceWithoutLibrary()
    {
        string wanted = Environment.GetEnvironmentVariable("KERNELBIND_DEVICE") ?? "";
        if (wanted == "cpu")
        {
            return ComputeDevice.Cpu;
        }

        string start = wanted.Contains(':', StringComparison.Ordinal) ? wanted + " " : "cuda";
        return ComputeDevice.All.FirstOrDefault(device => device.Name.StartsWith(start, StringComparison.Ordinal)) ??
            (wanted.Length == 0 ? ComputeDevice.Cpu : throw new KernelException($"There is no device '{wanted}'."));
    }

    // The library is built after the C#, which therefore cannot know its checksum, and takes it from the library.
    private unsafe KernelLibrary Load()
    {
        const int ChecksumOffset = 8;
        NativeRuntime.Load();
        return new KernelLibrary(name, *(ulong*)(Loader.FirstCall(name, describe) + ChecksumOffset), describe);
    }
}
