using System.ComponentModel;
using System.Reflection;
using System.Reflection.Metadata;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace KernelBind.Interop;

/// <summary>For generated code: the native library that a project's C# kernels became.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed unsafe class OffloadLibrary
{
    // Weak, so that a plugin that came first can be unloaded.
    private static readonly WeakReference<OffloadLibrary?> s_first = new(null);

    private readonly Assembly _bindings;
    private readonly Func<IntPtr> _import;
    private readonly KernelFile _file;
    private readonly string[] _symbols;
    private readonly IntPtr[] _importedExports;
    private KernelLibrary? _loaded;

    /// <summary>Loads nothing, and never throws.</summary>
    /// <param name="name">The name in its <c>DllImport</c> attribute.</param>
    /// <param name="bindings">The assembly of its generated code.</param>
    /// <param name="import">The import that returns its <c>kb_library*</c>.</param>
    /// <param name="names">Returns its kernels' names, separated by spaces.</param>
    /// <param name="sources">Returns each C++ source's name and then its text, if Hot Reload can edit them.</param>
    public OffloadLibrary(
        string name, Assembly bindings, Func<IntPtr> import, Func<string> names, Func<string[]>? sources = null)
    {
        (Name, _bindings, _import, CurrentNames, CurrentSources) = (name, bindings, import, names, sources);
        Kernels = names().Split(' ', StringSplitOptions.RemoveEmptyEntries);
        _symbols = Array.ConvertAll(Kernels, kernel => $"{name}_{kernel}_on");
        _importedExports = new IntPtr[Kernels.Length];
        _file = new KernelFile(name, bindings, Kernels.Length + 1, import);
    }

    /// <summary>Gets a value that tells whether the caller is inside <see cref="Offload.RunManaged"/>.</summary>
    public static bool RunsManaged => ManagedScope.IsOpen;

    internal static ComputeDevice DefaultDevice =>
        s_first.TryGetTarget(out OffloadLibrary? first) ? first.Loaded.Device : DeviceWithoutLibrary();

    internal string Name { get; }

    /// <summary>Gets the names that the kernels had when the program started.</summary>
    internal string[] Kernels { get; }

    /// <summary>Gets the constructor's <c>names</c>, whose result Hot Reload changes.</summary>
    internal Func<string> CurrentNames { get; }

    /// <summary>Gets the constructor's <c>sources</c>, whose result Hot Reload changes.</summary>
    internal Func<string[]>? CurrentSources { get; }

    internal KernelLibrary Loaded => _loaded ??= Load();

    /// <summary>Returns a count of indices, or throws if it is negative.</summary>
    public static long CheckCount(long count)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(count);
        return count;
    }

    /// <summary>Returns a view as the row of all its elements, which is how a kernel with blocks takes it.</summary>
    /// <param name="view">The view, of any rank.</param>
    /// <param name="parameter">Its name, for exceptions.</param>
    public static NativeView Flatten(NativeView view, string parameter)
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

        // The first test lets NativeAOT leave the watcher out.
        if (RuntimeFeature.IsDynamicCodeSupported && CurrentSources is not null && MetadataUpdater.IsSupported &&
            KernelProject.Of(Name, _bindings) is KernelProject project)
        {
            new TranslationWatcher(this, project).Start();
        }
    }

    /// <inheritdoc cref="KernelLibrary.Begin"/>
    public KernelCall Begin(DeviceStream? stream, string parameters) => Loaded.Begin(stream, parameters);

    /// <summary>Returns the address of a kernel's export. <see cref="Begin"/> must have been called.</summary>
    /// <param name="kernel">Its position among the names.</param>
    public void* Export(int kernel)
    {
        try
        {
            void* address = _file.Export(kernel, _symbols[kernel]);
            return address != null ? address : ImportedExport(kernel);
        }
        catch (EntryPointNotFoundException cause)
        {
            // A kernel's name ends in a hash of its code.
            throw new KernelException(
                $"The native library '{Name}' is stale: a kernel's C# has changed since it was built. Rebuild.", cause);
        }
    }

    // An assembly registers its library only once some of its code has run.
    private static ComputeDevice DeviceWithoutLibrary()
    {
        string wanted = KernelSettings.Device ?? Environment.GetEnvironmentVariable("KERNELBIND_DEVICE") ?? "";
        if (wanted == "cpu")
        {
            return ComputeDevice.Cpu;
        }

        string start = wanted.Contains(':', StringComparison.Ordinal) ? wanted + " " : "cuda";
        return ComputeDevice.All.FirstOrDefault(device => device.Name.StartsWith(start, StringComparison.Ordinal)) ??
            (wanted.Length == 0 ? ComputeDevice.Cpu : throw new KernelException($"There is no device '{wanted}'."));
    }

    // For a library that its import has loaded. The kernels have no imports of their own, because Hot Reload could not
    // follow a change of their names.
    private void* ImportedExport(int kernel)
    {
        if (_importedExports[kernel] == IntPtr.Zero)
        {
            IntPtr loaded = NativeLibrary.Load(NativeRuntime.Text(NativeRuntime.kb_library_path(_import())));
            _importedExports[kernel] = NativeLibrary.GetExport(loaded, _symbols[kernel]);
        }

        return (void*)_importedExports[kernel];
    }

    private IntPtr Describe()
    {
        var address = (delegate* unmanaged<IntPtr>)_file.Export(Kernels.Length, Name + "_kb_library");
        return address == null ? _import() : address();
    }

    // The library is built after the C#, which therefore cannot know its checksum, and takes it from the library.
    private KernelLibrary Load()
    {
        const int ChecksumOffset = 8;
        NativeRuntime.Load();
        return new KernelLibrary(Name, *(ulong*)(Loader.FirstCall(Name, Describe) + ChecksumOffset), Describe);
    }
}
