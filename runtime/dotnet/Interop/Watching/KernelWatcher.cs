#if NET
using System.ComponentModel;
using System.Diagnostics;

namespace KernelBind.Interop;

/// <summary>Rebuilds and reloads a library whenever its kernels are edited, on a thread of its own.</summary>
/// <remarks>
/// <c>dotnet watch</c> has no way to run a build for a program that keeps running, so the program runs the tool itself.
/// </remarks>
internal abstract class KernelWatcher(string name, KernelProject project)
{
    protected const int PollMilliseconds = 50;

    protected KernelProject Project => project;

    public void Start() => new Thread(Watch) { IsBackground = true, Name = "kernelbind watch" }.UnsafeStart();

    /// <summary>Looks for an edit, and acts on it. Returns false once there is nothing left to watch.</summary>
    protected abstract bool Poll();

    protected void Say(string message) => Console.Error.WriteLine($"kernelbind: {name}: {message}");

    /// <summary>Switches to the build that has just ended, or says why the old code goes on running.</summary>
    /// <param name="library">The running library's <c>kb_library*</c>.</param>
    /// <param name="isBuilt">Whether the build succeeded.</param>
    /// <param name="clock">Was started with the build.</param>
    protected unsafe void Reload(IntPtr library, bool isBuilt, Stopwatch clock)
    {
        const uint UnlessStateful = 1;
        if (!isBuilt)
        {
            Say("it did not build, so the old code is still running.");
            return;
        }

        TimeSpan built = clock.Elapsed;
        Status status = NativeRuntime.kb_library_reload(library, NativeRuntime.Utf8(project.Library), UnlessStateful);
        if (status == Status.Ok)
        {
            Say($"rebuilt in {built.TotalSeconds:0.00} s, and reloaded in " +
                $"{(clock.Elapsed - built).TotalSeconds:0.00} s.");
        }
        else if (status == Status.Version)
        {
            Say($"the program has to restart: {NativeRuntime.Text(NativeRuntime.kb_last_error())}");
            project.AskForRestart();
        }
        else
        {
            Say($"the old code is still running: {NativeRuntime.Text(NativeRuntime.kb_last_error())}");
        }
    }

    private void Watch()
    {
        for (; ; Thread.Sleep(PollMilliseconds))
        {
            try
            {
                if (!Poll())
                {
                    return;
                }
            }
            catch (Exception failure)
                when (failure is IOException or UnauthorizedAccessException or Win32Exception or KernelException)
            {
                Say($"the old code is still running. {failure.Message}");
                Thread.Sleep(TimeSpan.FromSeconds(1));
            }
        }
    }
}
#endif
