namespace KernelBind.Interop;

/// <summary>Explains why a native library did not load.</summary>
internal static class Loader
{
    /// <summary>Makes the call that has .NET load a library.</summary>
    public static T FirstCall<T>(string library, Func<T> import)
    {
        try
        {
            return import();
        }
        catch (DllNotFoundException cause)
        {
            throw new KernelException(
                $"The native library '{library}' is missing or cannot be loaded. Build it, and copy it beside the " +
                $"application. It was looked for in {SearchedFolders()} and on the system's library path. " +
                cause.Message,
                cause);
        }
        catch (BadImageFormatException cause)
        {
            throw new KernelException(
                $"The native library '{library}' was not built for this {IntPtr.Size * 8}-bit process; rebuild it.",
                cause);
        }
        catch (EntryPointNotFoundException cause)
        {
            throw new KernelException(
                $"The native library '{library}' is stale, or is another library of that name; rebuild it. " +
                cause.Message,
                cause);
        }
    }

    private static string SearchedFolders()
    {
        string listed = AppDomain.CurrentDomain.GetData("NATIVE_DLL_SEARCH_DIRECTORIES") as string ?? "";
        IEnumerable<string> folders = listed.Split(Path.PathSeparator).Prepend(AppContext.BaseDirectory);
        return string.Join(", ", folders.Where(folder => folder.Length > 0).Distinct().Select(folder => $"'{folder}'"));
    }
}
