using System.Diagnostics;
using System.Globalization;

namespace Reloading;

/// <summary>Runs the cases, or with <c>--soak RELOADS</c> the crowd. It overwrites the library beside it.</summary>
internal static class Program
{
    public static string FileName { get; } = OperatingSystem.IsWindows() ? "live.dll" : "liblive.so";

    public static string Library { get; } = Path.Combine(AppContext.BaseDirectory, FileName);

    /// <summary>Overwrites a library in place, which the system does not allow or survive for one it loaded.</summary>
    public static void Install(object build, string? path = null) => File.WriteAllBytes(
        path ?? Library, File.ReadAllBytes(Path.Combine(AppContext.BaseDirectory, "builds", $"{build}", FileName)));

    public static void SwitchTo(int version)
    {
        Install(version);
        Kernels.Reload();
    }

    public static int LoadedCopies()
    {
        using var self = Process.GetCurrentProcess();
        IEnumerable<string> files = OperatingSystem.IsWindows()
            ? self.Modules.Cast<ProcessModule>().Select(module => module.FileName)
            : File.ReadLines("/proc/self/maps").Select(line => line[Math.Max(0, line.IndexOf('/'))..]);
        return files.Where(file => file.Contains(FileName, StringComparison.Ordinal)).Distinct().Count();
    }

    public static void Expect<T>(T expected, T actual)
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
        {
            throw new InvalidDataException($"Expected {expected}, but got {actual}.");
        }
    }

    public static void Throws<T>(Action action, string words) where T : Exception
    {
        try
        {
            action();
        }
        catch (T failure) when (failure.Message.Contains(words, StringComparison.Ordinal))
        {
            return;
        }

        throw new InvalidDataException($"Expected a {typeof(T).Name} with '{words}'.");
    }

    private static void Main(string[] arguments)
    {
        Install(1);
        if (arguments is ["--resolver"])
        {
            Cases.AResolverChoosesTheFile();
            return;
        }

        Console.WriteLine($"Device: {Kernels.Device}");
        if (arguments is ["--soak", string reloads])
        {
            Crowd.Run(int.Parse(reloads, CultureInfo.InvariantCulture), checksMemory: true);
            Console.WriteLine("1 passed, 0 failed");
            return;
        }

        // The program's own import keeps the file loaded, so that case comes last.
        Action[] cases =
        [
            Cases.BuffersStreamsAndConstantsStay, Cases.QueuedCallsEndWithTheOldCode, Cases.BadFilesAreRefused,
            Cases.AnOldGraphIsRefused, Cases.CallsAllocateNothing, Crowd.SeesWholeResults,
            Plugins.WithTheHostsRuntime, Plugins.WithTheirOwnRuntime, Plugins.FromBytes, Cases.OwnImportsFollow,
        ];
        foreach (Action each in cases)
        {
            SwitchTo(1);
            Kernels.SetOffset(0);
            each();
            Console.WriteLine($"{each.Method.Name} ... ok");
        }

        Console.WriteLine($"{cases.Length} passed, 0 failed");
    }
}
