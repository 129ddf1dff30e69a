using System.Diagnostics;
using System.Runtime.InteropServices;

namespace KernelBind.Tool;

/// <summary>Runs the tool on this process's standard streams.</summary>
/// <remarks>It is a child, because after an exec nobody would remove .NET's pipes from the temporary folder.</remarks>
internal static class LinuxLauncher
{
    /// <summary>The system's loader, which runs a file that has no execute bit.</summary>
    public const string Loader = "/lib64/ld-linux-x86-64.so.2";

    public static int Run(string tool, string[] arguments)
    {
        var started = new TaskCompletionSource<int>();
        using PosixSignalRegistration hangUp = Forward(PosixSignal.SIGHUP, 1, started.Task);
        using PosixSignalRegistration interrupt = Forward(PosixSignal.SIGINT, 2, started.Task);
        using PosixSignalRegistration terminate = Forward(PosixSignal.SIGTERM, 15, started.Task);
        using Process child = Process.Start(Loader, arguments.Prepend(tool));
        started.SetResult(child.Id);
        child.WaitForExit();
        return child.ExitCode;
    }

    // A terminal signals both processes, but a script or an IDE may signal only this one.
    private static PosixSignalRegistration Forward(PosixSignal signal, int number, Task<int> childId) =>
        PosixSignalRegistration.Create(signal, context =>
        {
            context.Cancel = true;
            childId.ContinueWith(id => kill(id.Result, number), TaskScheduler.Default);
        });

    [DllImport("libc")]
    private static extern int kill(int process, int signal);
}
