#if NET
using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace KernelBind.Interop;

/// <summary>Finds a kernel library for a <c>DllImport</c> that .NET's own search has failed to serve.</summary>
/// <remarks>
/// The search fails if the import has a Windows file name on Linux, if the assembly's search paths leave out its own
/// folder, or if the library cannot find the native runtime. The load context's event is used because the assembly's
/// one resolver belongs to the application.
/// </remarks>
internal static class ImportFallback
{
    // NativeLibrary.TryLoad raises the event again when it fails.
    [ThreadStatic]
    private static bool t_isSearching;

    /// <summary>Serves the imports of a library from all assemblies in the load context of its bindings.</summary>
    public static void Register(string library, Assembly bindings)
    {
        if (AssemblyLoadContext.GetLoadContext(bindings) is AssemblyLoadContext context)
        {
            Func<Assembly, string, IntPtr> resolve = (_, import) => Resolve(import, library, bindings);
            context.ResolvingUnmanagedDll += resolve;
            if (context.IsCollectible)
            {
                // A context lives until its assemblies are collected, and the handler would keep them alive.
                context.Unloading += _ => context.ResolvingUnmanagedDll -= resolve;
            }
        }
    }

    public static IntPtr Resolve(string import, string library, Assembly bindings) =>
        !t_isSearching && Means(import, library) ? Search(library, bindings) : IntPtr.Zero;

    // An import that was written on Windows may have any case, and a folder of its author's machine. A library's name
    // has an underscore for each run of characters that C does not allow.
    private static bool Means(string import, string library)
    {
        string file = import[(import.LastIndexOfAny(['/', '\\']) + 1)..];
        string stem = file.EndsWith(".dll", StringComparison.OrdinalIgnoreCase) ? file[..^4] : file;
        return Words(stem).SequenceEqual(Words(library), StringComparer.OrdinalIgnoreCase);

        static string[] Words(string name) => name.Split(['_', '-', '.', ' '], StringSplitOptions.RemoveEmptyEntries);
    }

    private static IntPtr Search(string library, Assembly bindings)
    {
        t_isSearching = true;
        try
        {
            KernelLibrary.PreloadRuntime();
            return NativeLibrary.TryLoad(library, bindings, DllImportSearchPath.AssemblyDirectory, out IntPtr handle)
                ? handle
                : IntPtr.Zero;
        }
        finally
        {
            t_isSearching = false;
        }
    }
}
#endif
