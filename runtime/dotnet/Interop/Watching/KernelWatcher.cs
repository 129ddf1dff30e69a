#if NET
using System.ComponentModel;
using System.Diagnostics;
using System.Reflection;

namespace KernelBind.Interop;

/// <summary>Under <c>dotnet watch</c>, rebuilds and reloads a library whenever one of its sources is saved.</summary>
/// <remarks>
/// <c>dotnet watch</c> has no way to run a build for a program that keeps running, so the program runs the tool itself.
/// It polls, because editors replace files in many ways, and a folder of WSL sends no events to Windows.
/// </remarks>
internal sealed class KernelWatcher(string name, ulong checksum, IntPtr library, KernelProject project)
{
    private const int PollMilliseconds = 50;

    private Dictionary<string, (DateTime, long)> _seen = [];

    public static void Start(string name, ulong checksum, IntPtr library, Assembly bindings)
    {
        // A plugin's host decides when that is loaded again, and a thread would keep it alive.
        if (!bindings.IsCollectible && KernelProject.Of(name, bindings) is KernelProject project)
        {
            var watcher = new KernelWatcher(name, checksum, library, project);
            new Thread(watcher.Watch) { IsBackground = true, Name = "kernelbind watch" }.UnsafeStart();
        }
    }

    private static (DateTime, long) VersionOf(string path) =>
        new FileInfo(path) is { Exists: true } file ? (file.LastWriteTimeUtc, file.Length) : default;

    private void Say(string message) => Console.Error.WriteLine($"kernelbind: {name}: {message}");

    private void Watch()
    {
        for (; ; Thread.Sleep(PollMilliseconds))
        {
            try
            {
                if (_seen.Count == 0)
                {
                    // A source may have been saved between the build and the library's first use.
                    Follow(project.Inputs(), File.GetLastWriteTimeUtc(project.Depfile));
                }

                if (HasChanged())
                {
                    Update();
                }
            }
            catch (Exception failure) when (failure is IOException or UnauthorizedAccessException or Win32Exception)
            {
                Say($"the old code is still running. {failure.Message}");
                Thread.Sleep(TimeSpan.FromSeconds(1));
            }
        }
    }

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
        var clock = Stopwatch.StartNew();
        // An editor may save in several steps.
        do
        {
            _seen = _seen.Keys.ToDictionary(path => path, VersionOf);
            Thread.Sleep(PollMilliseconds);
        }
        while (HasChanged());

        DateTime started = DateTime.UtcNow;
        TimeSpan settled = clock.Elapsed;
        bool isGenerated = project.Generate();
        Follow(isGenerated ? project.Inputs() : Headers(), started);
        if (isGenerated && !File.ReadAllText(project.Bindings).Contains($"0x{checksum:X16}", StringComparison.Ordinal))
        {
            // The bindings have their checksum in an enum, and dotnet watch restarts a program whose enum has changed.
            Say("a signature has changed, so the program has to restart.");
        }
        else if (isGenerated && project.Compile())
        {
            TimeSpan built = clock.Elapsed;
            if (Reload())
            {
                Say($"rebuilt in {(built - settled).TotalSeconds:0.00} s, and reloaded in " +
                    $"{(clock.Elapsed - built).TotalSeconds:0.00} s.");
            }
        }
        else
        {
            Say("it did not build, so the old code is still running.");
        }
    }

    // The error may be in a header that no good build has read yet, or the header may not exist.
    private IEnumerable<string> Headers()
    {
        string[] extensions = [".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc"];
        var everywhere = new EnumerationOptions { RecurseSubdirectories = true };
        return Directory.EnumerateFiles(project.Folder, "*", everywhere)
            .Where(path => extensions.Contains(Path.GetExtension(path)))
            .Where(path => !path.EndsWith(".g.h", StringComparison.Ordinal));
    }

    private unsafe bool Reload()
    {
        const uint UnlessStateful = 1;
        Status status = NativeRuntime.kb_library_reload(library, NativeRuntime.Utf8(project.Library), UnlessStateful);
        if (status == Status.Version)
        {
            Say($"the program has to restart: {NativeRuntime.Text(NativeRuntime.kb_last_error())}");
            project.AskForRestart();
        }
        else if (status != Status.Ok)
        {
            Say($"the old code is still running: {NativeRuntime.Text(NativeRuntime.kb_last_error())}");
        }

        return status == Status.Ok;
    }
}
#endif
