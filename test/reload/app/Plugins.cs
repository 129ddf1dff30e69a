using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using KernelBind;
using static Reloading.Program;

namespace Reloading;

/// <summary>Loads this assembly as a plugin, unloads it, rebuilds its kernels and loads it again.</summary>
internal static class Plugins
{
    public static void WithTheHostsRuntime() => Cycle("shared", ownRuntime: false, fromBytes: false);

    public static void WithTheirOwnRuntime() => Cycle("own", ownRuntime: true, fromBytes: false);

    public static void FromBytes() => Cycle("bytes", ownRuntime: false, fromBytes: true);

    /// <summary>The plugin. It leaves a call queued, and its buffer undisposed.</summary>
    public static int Run()
    {
        DeviceBuffer<int> data = Kernels.Device.Allocate<int>(1);
        Kernels.Stamp(data);
        int version = data.ToArray()[0];
        Kernels.SetOffset(1000);
        Kernels.Churn(Kernels.Device.Allocate<uint>(1), 1_000_000, Kernels.Device.CreateStream());
        return version;
    }

    private static void Cycle(string name, bool ownRuntime, bool fromBytes)
    {
        string folder = Directory.CreateDirectory(Path.Combine(AppContext.BaseDirectory, "plugins", name)).FullName;
        string library = Path.Combine(folder, FileName);
        foreach (Assembly assembly in (Assembly[])[typeof(Plugins).Assembly, typeof(ComputeDevice).Assembly])
        {
            File.Copy(assembly.Location, Path.Combine(folder, Path.GetFileName(assembly.Location)), overwrite: true);
        }

        int copies = LoadedCopies();
        List<WeakReference> contexts = [];
        foreach (int version in (int[])[1, 2, 1])
        {
            // Only its load context knows where this plugin's library is, and that loads the file itself.
            if (fromBytes && contexts.Count > 0)
            {
                File.Move(library, $"{library}.{contexts.Count}", overwrite: true);
            }

            Install(version, library);
            contexts.Add(LoadAndUnload(new(folder, ownRuntime, fromBytes), out int result));
            // Each load sets the offset. One that shares an earlier load's library still has that.
            Expect(version, result % 1000);
        }

        for (int round = 0; round < 100 && contexts.Any(context => context.IsAlive); round++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }

        Expect(0, contexts.Count(context => context.IsAlive));
        Expect(copies + (fromBytes ? 2 : 0), LoadedCopies());
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference LoadAndUnload(Plugin plugin, out int result)
    {
        var context = new Context(plugin);
        Assembly assembly = context.LoadFromAssemblyName(typeof(Plugins).Assembly.GetName());
        result = (int)assembly.GetType(typeof(Plugins).FullName!)!.GetMethod(nameof(Run))!.Invoke(null, null)!;
        context.Unload();
        return new WeakReference(context, trackResurrection: true);
    }

    private sealed record Plugin(string Folder, bool HasOwnRuntime, bool IsFromBytes);

    private sealed class Context(Plugin plugin) : AssemblyLoadContext(isCollectible: true)
    {
        protected override Assembly? Load(AssemblyName assemblyName)
        {
            string path = Path.Combine(plugin.Folder, assemblyName.Name + ".dll");
            return !File.Exists(path) || (assemblyName.Name == "KernelBind.Runtime" && !plugin.HasOwnRuntime) ? null
                : plugin.IsFromBytes ? LoadFromStream(new MemoryStream(File.ReadAllBytes(path)))
                : LoadFromAssemblyPath(path);
        }

        protected override IntPtr LoadUnmanagedDll(string unmanagedDllName) =>
            unmanagedDllName == "live" ? LoadUnmanagedDllFromPath(Path.Combine(plugin.Folder, FileName)) : 0;
    }
}
