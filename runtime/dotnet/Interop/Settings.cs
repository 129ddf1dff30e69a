namespace KernelBind.Interop;

/// <summary>Gives the native runtime the <c>KERNELBIND_</c> variables that C# has set or removed.</summary>
/// <remarks><see cref="Environment.SetEnvironmentVariable(string, string)"/> does not reach C's getenv.</remarks>
internal static class Settings
{
    private static readonly string[] Names =
    [
        "KERNELBIND_CPU_ISA", "KERNELBIND_DEVICE", "KERNELBIND_FAST_PATHS", "KERNELBIND_STAGING_MB",
        "KERNELBIND_THREADS",
    ];

    public static void PassToRuntime()
    {
        string[]? atStart = EnvironmentAtStart();
        try
        {
            foreach (string name in Names)
            {
                // A variable that C# has not changed is left alone, because native code may have changed it.
                string? value = Environment.GetEnvironmentVariable(name);
                if (atStart is null || value != ValueIn(atStart, name))
                {
                    byte[]? text = value is null ? null : NativeRuntime.Utf8(value);
                    NativeRuntime.kb_set_variable(NativeRuntime.Utf8(name), text).ThrowIfFailed();
                }
            }
        }
        catch (EntryPointNotFoundException)
        {
            // The first release's runtime lacks the function. It reads C's environment.
        }
    }

    private static string? ValueIn(string[] assignments, string name)
    {
        string start = $"{name}=";
        string? found = Array.Find(assignments, each => each.StartsWith(start, StringComparison.Ordinal));
        return found?.Remove(0, start.Length);
    }

    // Only Linux keeps the assignments that the process started with.
    private static string[]? EnvironmentAtStart()
    {
        const string Path = "/proc/self/environ";
        try
        {
            return File.Exists(Path) ? File.ReadAllText(Path).Split('\0') : null;
        }
        catch (Exception failure) when (failure is IOException or UnauthorizedAccessException)
        {
            return null;
        }
    }
}
