using System.ComponentModel;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.ConstrainedExecution;
using System.Runtime.InteropServices;
#if NET
using System.Diagnostics.CodeAnalysis;
using System.Runtime.Loader;
#endif

namespace KernelBind.Interop;

/// <summary>For generated code: finds a kernel library's exports in a private copy of its file.</summary>
/// <remarks>
/// .NET never unloads what a <c>DllImport</c> has loaded, and that file cannot be overwritten. So the native runtime
/// opens the library. Wherever that fails, the generated code falls back on its imports, which also explain why.
/// </remarks>
/// <param name="name">The name in its <c>DllImport</c> attributes.</param>
/// <param name="bindings">The assembly of its generated code.</param>
/// <param name="count">How many exports that code has.</param>
/// <param name="describe">The import that returns its <c>kb_library*</c>.</param>
/// <param name="hasHandWritten">Whether the program is likely to have imports of its own, which load the file.</param>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed unsafe class KernelFile(
    string name, Assembly bindings, int count, Func<IntPtr> describe, bool hasHandWritten = false)
{
    private readonly IntPtr[] _exports = new IntPtr[count];
    private volatile bool _usesImports;
    private IntPtr _library;
    private Closer? _closer;

    /// <summary>Returns the address of an export, or null if the caller must use its import.</summary>
    /// <param name="position">Its number, which is below the count.</param>
    /// <param name="symbol">Its name.</param>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void* Export(int position, string symbol)
    {
        IntPtr address = _exports[position];
        return (void*)(address != IntPtr.Zero || _usesImports ? address : Find(position, symbol));
    }

    private IntPtr Find(int position, string symbol)
    {
        lock (_exports)
        {
            if (_library == IntPtr.Zero && !_usesImports)
            {
                Open();
            }

            if (_library == IntPtr.Zero)
            {
                return IntPtr.Zero;
            }

            IntPtr address = NativeRuntime.kb_library_symbol(_library, NativeRuntime.Utf8(symbol));
            return address != IntPtr.Zero
                ? _exports[position] = address
                : throw new EntryPointNotFoundException($"The library '{name}' has no export named '{symbol}'.");
        }
    }

    private void Open()
    {
#if NET
        bool isCollectible = bindings.IsCollectible;
#else
        bool isCollectible = typeof(Assembly).GetProperty("IsCollectible")?.GetValue(bindings) is true;
#endif
        IntPtr library = IntPtr.Zero;
        try
        {
            if ((isCollectible || !hasHandWritten) && Environment.GetEnvironmentVariable("KERNELBIND_IN_PLACE") != "1")
            {
                NativeRuntime.Load();
                // Only an import can ask a resolver or a load context where its libraries are.
                string? path = MayHaveResolver(bindings) ? null : Locate();
                path ??= isCollectible ? PathOfImport() : null;
                if (path is not null)
                {
                    _ = NativeRuntime.kb_library_open(NativeRuntime.Utf8(path), NativeRuntime.Utf8(name), &library);
                }
            }
        }
        catch (Exception failure) when (failure is KernelException or TypeLoadException or BadImageFormatException)
        {
            // The native runtime is missing or too old, or the import has failed.
        }

        _closer ??= isCollectible && library != IntPtr.Zero ? new Closer(this) : null;
        _library = library;
        _usesImports = library == IntPtr.Zero;
    }

    private string PathOfImport() => NativeRuntime.Text(NativeRuntime.kb_library_path(describe()));

    // A program's DllImportResolver may choose another file than Locate does. .NET has no public way to ask whether one
    // is set, so where its private table is not as expected, the answer is yes.
    private static bool MayHaveResolver(Assembly assembly)
    {
#if NET
        FieldInfo? table =
            typeof(NativeLibrary).GetField("s_nativeDllResolveMap", BindingFlags.NonPublic | BindingFlags.Static);
        object? resolvers = table?.GetValue(null);
        return resolvers is ConditionalWeakTable<Assembly, DllImportResolver> known
            ? known.TryGetValue(assembly, out _)
            : table is null || resolvers is not null;
#else
        // .NET Framework has no resolvers.
        return Type.GetType("System.Runtime.InteropServices.NativeLibrary, System.Runtime.InteropServices") is not null;
#endif
    }

    // Looks where .NET would. A plugin's libraries are in its own folder, whatever its host has.
#if NET
    [UnconditionalSuppressMessage("SingleFile", "IL3000", Justification = "An empty location is skipped.")]
#endif
    private string? Locate()
    {
        bool isWindows = RuntimeInformation.IsOSPlatform(OSPlatform.Windows);
        string file = isWindows ? name + ".dll" : "lib" + name + ".so";
        string own = bindings.Location.Length == 0 ? "" : Path.GetDirectoryName(bindings.Location) ?? "";
#if NET
        bool isPlugin = AssemblyLoadContext.GetLoadContext(bindings) != AssemblyLoadContext.Default;
#else
        bool isPlugin = !AppContext.BaseDirectory.TrimEnd('/', '\\').Equals(own, StringComparison.OrdinalIgnoreCase);
#endif
        string listed = AppDomain.CurrentDomain.GetData("NATIVE_DLL_SEARCH_DIRECTORIES") as string ?? "";
        string packed = own.Length == 0 ? "" : $"{own}/runtimes/{(isWindows ? "win" : "linux")}-x64/native";
        string[] folders = isPlugin
            ? [packed, own]
            : [.. listed.Split(Path.PathSeparator), own, AppContext.BaseDirectory];
        foreach (string folder in folders)
        {
            if (folder.Length > 0 && File.Exists(Path.Combine(folder, file)))
            {
                return Path.Combine(folder, file);
            }
        }

        return null;
    }

    /// <summary>Closes the library once its load context is collected, when no thread can be in its code.</summary>
    /// <remarks>Being critical, it runs after the plugin's own finalizers, which may call kernels.</remarks>
    private sealed class Closer(KernelFile file) : CriticalFinalizerObject
    {
        ~Closer()
        {
            lock (file._exports)
            {
                Array.Clear(file._exports, 0, file._exports.Length);
                _ = NativeRuntime.kb_library_close(file._library);
                file._library = IntPtr.Zero;
                file._usesImports = true;
            }
        }
    }
}
