namespace KernelBind.Interop;

/// <summary>Explains why a native library did not load.</summary>
internal static class Loader
{
    /// <summary>Makes the call that has .NET load a library.</summary>
    public static IntPtr FirstCall(string library, Func<IntPtr> import)
    {
        try
        {
            return import();
        }
        catch (Exception cause) when (Explain(library, cause) is string why)
        {
            throw new KernelException(why, cause);
        }
    }

    // The messages have a method of their own, which a program that starts well never compiles.
    private static string? Explain(string library, Exception cause) => cause switch
    {
        DllNotFoundException => $"{WhyNotFound(library, cause.Message)} {cause.Message}",
        BadImageFormatException =>
            $"The native library '{library}' was not built for this {IntPtr.Size * 8}-bit process; rebuild it.",
        EntryPointNotFoundException =>
            $"The native library '{library}' is stale, or is another library of that name; rebuild it. {cause.Message}",
        _ => null,
    };

    // .NET throws the same exception for a missing library and for one that lacks a dependency.
    private static string WhyNotFound(string library, string report)
    {
        string[] files = [$"lib{library}.so", $"{library}.dll"];
        if (MissingDependency(library, report) is string dependency)
        {
            return $"The native library '{dependency}' is missing, and '{library}' needs it. Copy it beside " +
                $"{files[0]}, or put its folder on the system's library path.";
        }

        string file = files[Path.DirectorySeparatorChar == '/' ? 0 : 1];
        if (SearchedFolders().Select(folder => Path.Combine(folder, file)).FirstOrDefault(File.Exists) is string path)
        {
            return $"The native library '{library}' is at '{path}', but cannot be loaded. It may be damaged, or a " +
                "library that it links may be missing.";
        }

        string folders = string.Join(", ", SearchedFolders().Select(folder => $"'{folder}'"));
        return $"The native library '{library}' is missing or cannot be loaded. Build it, and copy it beside the " +
            $"application. It was looked for in {folders} and on the system's library path.";
    }

    // On Linux the report has a line from the system's loader for each file that .NET tried. A line that names another
    // file than those is about a dependency. Windows does not say which file is missing.
    private static string? MissingDependency(string library, string report)
    {
        string[] tried = [library, $"{library}.so", $"lib{library}", $"lib{library}.so"];
        foreach (string line in report.Split('\n'))
        {
            int end = line.IndexOf(": cannot open shared object file: No such file", StringComparison.Ordinal);
            if (end > 0 && line.Substring(0, end).Trim() is var file && !tried.Contains(Path.GetFileName(file)))
            {
                return file;
            }
        }

        return null;
    }

    private static IEnumerable<string> SearchedFolders()
    {
        string listed = AppDomain.CurrentDomain.GetData("NATIVE_DLL_SEARCH_DIRECTORIES") as string ?? "";
        IEnumerable<string> folders = listed.Split(Path.PathSeparator).Prepend(AppContext.BaseDirectory);
        return folders.Where(folder => folder.Length > 0).Distinct();
    }
}
