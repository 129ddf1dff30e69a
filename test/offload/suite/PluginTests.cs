using System.Runtime.CompilerServices;
using System.Runtime.Loader;

namespace KernelBind.Tests;

/// <summary>Loads this assembly again, as a plugin that can be unloaded.</summary>
internal static class PluginTests
{
    [Test]
    public static void APluginWithKernelsIsUnloadedAndLoadedAgain()
    {
        for (int factor = 2; factor <= 3; factor++)
        {
            WeakReference context = RunAsPlugin(factor);
            for (int tries = 0; tries < 100 && context.IsAlive; tries++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }

            Check.Equal(false, context.IsAlive);
        }

        Check.Elements([0, 4, 8], Multiples(4));
    }

    public static int[] Multiples(int factor)
    {
        int[] result = new int[3];
        Offload.For(result.Length, i => result[i] = i * factor);
        return result;
    }

    // A caller's locals would keep the context alive.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference RunAsPlugin(int factor)
    {
        var context = new AssemblyLoadContext("plugin", isCollectible: true);
        Type own = typeof(PluginTests);
        Type copy = context.LoadFromAssemblyPath(own.Assembly.Location).GetType(own.FullName!)!;
        Check.Elements([0, factor, 2 * factor], (int[])copy.GetMethod(nameof(Multiples))!.Invoke(null, [factor])!);
        context.Unload();
        return new WeakReference(context);
    }
}
