using System.Reflection;
using System.Runtime.InteropServices;

namespace KernelBind.Interop;

/// <summary>Binds this assembly to the first copy of the native runtime that the process loaded.</summary>
/// <remarks>
/// The system links every kernel library to that copy, because it matches dependencies by name. Left alone, .NET would
/// load each plugin's own copy by its path, and that copy would know neither the plugin's errors nor its buffers.
/// </remarks>
internal static class SharedRuntime
{
    private const int RtldLazy = 1;
    private const int RtldNoLoad = 4;

    /// <summary>Has the imports of <see cref="NativeRuntime"/> use the loaded copy, if there is one by then.</summary>
    public static void Prefer()
    {
        Assembly assembly = typeof(SharedRuntime).Assembly;
        try
        {
#if NET
            NativeLibrary.SetDllImportResolver(assembly, Resolve);
#else
            // .NET Standard lacks this method, but a host that has load contexts has it.
            const string Library = "System.Runtime.InteropServices.NativeLibrary, System.Runtime.InteropServices";
            if (Type.GetType(Library)?.GetMethod("SetDllImportResolver") is MethodInfo set)
            {
                Func<string, Assembly, DllImportSearchPath?, IntPtr> resolve = Resolve;
                Type resolverType = set.GetParameters()[1].ParameterType;
                set.Invoke(null, [assembly, Delegate.CreateDelegate(resolverType, resolve.Method)]);
            }
#endif
        }
        catch (Exception failure) when (failure.GetBaseException() is InvalidOperationException)
        {
            // An assembly can have one resolver. This one has it already, from the application or from an earlier call.
        }
    }

    // Zero leaves the search to .NET.
    private static IntPtr Resolve(string name, Assembly assembly, DllImportSearchPath? paths)
    {
        if (name != NativeRuntime.Name)
        {
            return IntPtr.Zero;
        }

        if (RuntimeInformation.IsOSPlatform(OSPlatform.Windows))
        {
            return GetModuleHandleW($"{name}.dll");
        }

        return RuntimeInformation.IsOSPlatform(OSPlatform.Linux)
            ? dlopen(NativeRuntime.Utf8($"lib{name}.so"), RtldLazy | RtldNoLoad)
            : IntPtr.Zero;
    }

    [DllImport("kernel32.dll", CharSet = CharSet.Unicode, ExactSpelling = true)]
    private static extern IntPtr GetModuleHandleW(string name);

    [DllImport("libdl.so.2", ExactSpelling = true)]
    private static extern IntPtr dlopen(byte[] name, int flags);
}
