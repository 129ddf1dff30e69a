namespace KernelBind.Interop;

/// <summary>Tells the native runtime the <c>KERNELBIND_</c> variables as C# sees them.</summary>
/// <remarks><see cref="Environment.SetEnvironmentVariable(string, string)"/> does not reach C's getenv.</remarks>
internal static class Settings
{
    // Every program compiles this as it starts, so it has no loop, no lambda and no static field.
    public static void PassToRuntime()
    {
        try
        {
            Pass("KERNELBIND_CPU_ISA");
            Pass("KERNELBIND_DEVICE");
            Pass("KERNELBIND_FAST_PATHS");
            Pass("KERNELBIND_STAGING_MB");
            Pass("KERNELBIND_THREADS");
        }
        catch (EntryPointNotFoundException)
        {
            // The first release's runtime lacks the function. It reads C's environment.
        }
    }

    private static void Pass(string name)
    {
        byte[]? value = Environment.GetEnvironmentVariable(name) is string text ? NativeRuntime.Utf8(text) : null;
        NativeRuntime.kb_set_variable(NativeRuntime.Utf8(name), value).ThrowIfFailed();
    }
}
