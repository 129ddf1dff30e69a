using System.Diagnostics;
using System.Globalization;
using System.Text.RegularExpressions;

namespace KernelBind.Interop;

/// <summary>Watches the C++ that a project's C# kernels were translated to.</summary>
/// <remarks>
/// Hot Reload runs the generator, but no build. So in a debug build the generated C# has a method that returns the C++,
/// and Hot Reload replaces that method like any other. This polls, because not every debugger announces its edits.
/// </remarks>
internal sealed class TranslationWatcher(OffloadLibrary library, KernelProject project)
    : KernelWatcher(library.Name, project)
{
    // Weak, so that a plugin can be unloaded.
    private readonly WeakReference<OffloadLibrary> _library = new(library);
    private string _built = string.Join(' ', library.Kernels);

    protected override bool Poll()
    {
        if (!_library.TryGetTarget(out OffloadLibrary? watched))
        {
            return false;
        }

        // A kernel's name ends in a hash of its code. An edit that only moves a kernel leaves its graphs valid.
        string names = watched.CurrentNames();
        if (names != _built)
        {
            _built = names;
            var clock = Stopwatch.StartNew();
            bool isBuilt = Project.BuildTranslation(
                watched.CurrentSources!().Chunk(2).Select(pair => (pair[0], WithNames(pair[1], watched.Kernels))));
            Reload(watched.Loaded.Handle, isBuilt, clock);
        }

        GC.KeepAlive(watched);
        return true;
    }

    // A reload keeps a library's exports, so each kernel keeps the name that it had when the program started. The
    // generator leaves a kernel's number where its name belongs.
    private static string WithNames(string source, string[] names) =>
        Regex.Replace(
            source, @"\x02(\d+)\x02", found => names[int.Parse(found.Groups[1].Value, CultureInfo.InvariantCulture)]);
}
