#if NET
using System.Diagnostics;

namespace KernelBind.Interop;

/// <summary>Watches a project's <c>Kernel</c> items and the headers that they include.</summary>
/// <remarks>
/// It polls, because editors replace files in many ways, and a folder of WSL sends no events to Windows.
/// </remarks>
internal sealed class SourceWatcher(string name, ulong checksum, IntPtr library, KernelProject project)
    : KernelWatcher(name, project)
{
    private Dictionary<string, (DateTime, long)> _seen = [];

    protected override bool Poll()
    {
        if (_seen.Count == 0)
        {
            // A source may have been saved between the build and the library's first use.
            Follow(Project.Inputs(), File.GetLastWriteTimeUtc(Project.Depfile));
        }

        if (HasChanged())
        {
            Update();
        }

        return true;
    }

    private static (DateTime, long) VersionOf(string path) =>
        new FileInfo(path) is { Exists: true } file ? (file.LastWriteTimeUtc, file.Length) : default;

    // Adds files to those that are watched. One that was saved after `read` counts as changed.
    private void Follow(IEnumerable<string> paths, DateTime read)
    {
        foreach (string path in paths)
        {
            (DateTime Written, long) version = VersionOf(path);
            _seen.TryAdd(path, version.Written > read ? default : version);
        }
    }

    private bool HasChanged() => _seen.Any(each => VersionOf(each.Key) != each.Value);

    private void Update()
    {
        // An editor may save in several steps.
        do
        {
            _seen = _seen.Keys.ToDictionary(path => path, VersionOf);
            Thread.Sleep(PollMilliseconds);
        }
        while (HasChanged());

        DateTime started = DateTime.UtcNow;
        var clock = Stopwatch.StartNew();
        bool isGenerated = Project.Generate();
        Follow(isGenerated ? Project.Inputs() : Headers(), started);
        if (isGenerated && !File.ReadAllText(Project.Bindings).Contains($"0x{checksum:X16}", StringComparison.Ordinal))
        {
            // The bindings have their checksum in an enum, and dotnet watch restarts a program whose enum has changed.
            Say("a signature has changed, so the program has to restart.");
            return;
        }

        Reload(library, isGenerated && Project.Compile(), clock);
    }

    // The error may be in a header that no good build has read yet, or the header may not exist.
    private IEnumerable<string> Headers()
    {
        string[] extensions = [".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc"];
        var everywhere = new EnumerationOptions { RecurseSubdirectories = true };
        return Directory.EnumerateFiles(Project.Folder, "*", everywhere)
            .Where(path => extensions.Contains(Path.GetExtension(path)))
            .Where(path => !path.EndsWith(".g.h", StringComparison.Ordinal));
    }
}
#endif
