using System.Diagnostics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

namespace Plugins;

/// <summary>Loads the plugins in the folders that the arguments name, in each of the ways that a host might.</summary>
internal static class Host
{
    private static readonly Dictionary<string, Action<string[]>> Scenarios = new()
    {
        ["OneAfterTheOther"] = folders => Array.ForEach(folders, folder => Run(new Context(folder))),
        ["AllAtOnce"] = folders =>
        {
            using var start = new Barrier(folders.Length);
            Task.WaitAll(folders.Select(folder => Task.Factory.StartNew(
                () =>
                {
                    start.SignalAndWait();
                    Run(new Context(folder));
                },
                TaskCreationOptions.LongRunning)));
        },
        ["InAHostThatHasKernels"] = folders =>
        {
            Plugin.Run();
            Run(new Context(folders[^1]));
            Plugin.Run();
        },
        ["AfterAnotherWasUnloaded"] = folders => Array.ForEach(folders, folder =>
        {
            WeakReference context = RunAndUnload(folder);
            for (int round = 0; context.IsAlive; round++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
                if (round == 100)
                {
                    throw new InvalidOperationException("The plugin's load context is never collected.");
                }
            }
        }),
    };

    private static int Main(string[] arguments)
    {
        if (Scenarios.TryGetValue(arguments[0], out Action<string[]>? scenario))
        {
            scenario(arguments[1..]);
            return 0;
        }

        // A process keeps the first runtime that it loads, so each scenario needs a new one.
        int failures = 0;
        foreach (string name in Scenarios.Keys)
        {
            string[] command = [typeof(Host).Assembly.Location, name, .. arguments];
            using var child = Process.Start(Environment.ProcessPath!, command);
            child.WaitForExit();
            Console.WriteLine($"{name} ... {(child.ExitCode == 0 ? "ok" : "FAILED")}");
            failures += child.ExitCode == 0 ? 0 : 1;
        }

        return failures;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference RunAndUnload(string folder)
    {
        var context = new Context(folder, isCollectible: true);
        Run(context);
        context.Unload();
        return new WeakReference(context, trackResurrection: true);
    }

    private static void Run(Context context) =>
        context.LoadFromAssemblyName(new("Plugin")).GetType("Plugins.Plugin")!.GetMethod("Run")!.Invoke(null, null);

    /// <summary>Takes a plugin's assemblies and native libraries from its own folder.</summary>
    private sealed class Context(string folder, bool isCollectible = false) : AssemblyLoadContext(isCollectible)
    {
        private readonly AssemblyDependencyResolver _resolver = new(Path.GetFullPath($"{folder}/Plugin.dll"));

        protected override Assembly? Load(AssemblyName assemblyName) =>
            _resolver.ResolveAssemblyToPath(assemblyName) is string path ? LoadFromAssemblyPath(path) : null;

        protected override IntPtr LoadUnmanagedDll(string unmanagedDllName) =>
            _resolver.ResolveUnmanagedDllToPath(unmanagedDllName) is string path ? LoadUnmanagedDllFromPath(path) : 0;
    }
}
