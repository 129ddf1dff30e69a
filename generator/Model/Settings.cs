using Microsoft.CodeAnalysis.Diagnostics;

namespace KernelBind.Generator;

/// <summary>What KernelBind.CSharp.targets tells the compiler.</summary>
/// <param name="Library">The native library's name. It is empty where those targets are not imported.</param>
/// <param name="Folder">The project's folder.</param>
/// <param name="NamesLines">Whether the native code has checks or debug information, which name lines.</param>
/// <param name="IsEditable">Whether the program can rebuild its kernels after Hot Reload has edited them.</param>
/// <param name="IsInWatch">Whether this is not a build, but the Hot Reload of dotnet watch.</param>
internal sealed record Settings(string Library, string Folder, bool NamesLines, bool IsEditable, bool IsInWatch)
{
    public static Settings From(AnalyzerConfigOptions options)
    {
        string Get(string name) => options.TryGetValue("build_property." + name, out string? value) ? value : "";

        // The targets replace the two characters that would start a comment in the compiler's file of options.
        string folder = Get("_OffloadFolder").Replace('<', '#').Replace('>', ';');
        return new(
            Get("_OffloadName"), folder, Get("_OffloadNamesLines") == "true", Get("_KernelIsEditable") == "true",
            Get("_KernelIsInWatch") == "true");
    }

    /// <summary>Returns a path as it is from the project's folder, with forward slashes.</summary>
    public string Relative(string path)
    {
        static string[] Parts(string text) => text.Split(['/', '\\'], StringSplitOptions.RemoveEmptyEntries);
        string[] from = Parts(Folder), to = Parts(path);
        int common = from.Zip(to, (a, b) => a == b).TakeWhile(isSame => isSame).Count();
        // No relative path leads to another of Windows' drives.
        return common == 0 && !path.StartsWith("/", StringComparison.Ordinal)
            ? to.LastOrDefault() ?? ""
            : string.Join("/", from.Skip(common).Select(_ => "..").Concat(to.Skip(common)));
    }
}
