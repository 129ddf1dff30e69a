using System.ComponentModel;
using System.Runtime.InteropServices;

namespace KernelBind.Tool;

/// <summary>Starts the native tool that is in this package.</summary>
internal static class Program
{
    // These exit statuses are the tool's own, and kernelbind.cmd's.
    private const int BadCommandLine = 2;
    private const int CannotRun = 127;

    private static int Main(string[] arguments)
    {
        string tool = Path.GetFullPath("linux-x64/bin/kernelbind", AppContext.BaseDirectory);
        try
        {
            if (OperatingSystem.IsWindows())
            {
                return WindowsLauncher.Run(tool + ".cmd", arguments);
            }

            return OperatingSystem.IsLinux() && RuntimeInformation.OSArchitecture == Architecture.X64
                && File.Exists(LinuxLauncher.Loader)
                ? LinuxLauncher.Run(tool, arguments)
                : Fail(CannotRun, "the tool runs on Linux x64 with glibc, and on Windows through WSL, but this is "
                    + $"{RuntimeInformation.RuntimeIdentifier}. Generate on one of those, and check the output in.");
        }
        catch (ArgumentException error)
        {
            return Fail(BadCommandLine, error.Message);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or Win32Exception)
        {
            return Fail(CannotRun, error.Message);
        }
    }

    private static int Fail(int status, string message)
    {
        Console.Error.WriteLine($"kernelbind: error: {message}");
        return status;
    }
}
