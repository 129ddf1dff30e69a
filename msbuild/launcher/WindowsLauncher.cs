using System.Diagnostics;

namespace KernelBind.Tool;

/// <summary>Runs kernelbind.cmd, which runs the tool in WSL.</summary>
/// <remarks>
/// The arguments go through a file and the paths through the environment, because cmd would take a <c>&lt;</c>,
/// a <c>&amp;</c> or a <c>%</c> in them for its own.
/// </remarks>
internal static class WindowsLauncher
{
    public static int Run(string script, string[] arguments)
    {
        if (arguments.FirstOrDefault(IsLostInFile) is string lost)
        {
            throw new ArgumentException(
                $"on Windows an argument cannot be empty, end in a blank or have a line break, but one is '{lost}'");
        }

        string file = Path.GetTempFileName();
        try
        {
            File.WriteAllLines(file, arguments.SelectMany(Expand));
            return RunScript(script, file);
        }
        finally
        {
            File.Delete(file);
        }
    }

    private static bool IsLostInFile(string argument) =>
        argument.Length == 0 || argument[^1] is ' ' or '\t' || argument.AsSpan().ContainsAny('\r', '\n');

    // The tool does not follow an @FILE inside a file.
    private static string[] Expand(string argument) =>
        argument.StartsWith('@') && File.Exists(argument[1..]) ? File.ReadAllLines(argument[1..]) : [argument];

    private static int RunScript(string script, string argumentFile)
    {
        var start = new ProcessStartInfo(
            Path.Combine(Environment.SystemDirectory, "cmd.exe"), "/d /v:off /s /c \"\"%KB_TOOL%\" \"@%KB_FILE%\"\"")
        {
            // cmd cannot have a share as its current folder, so the tool is told the caller's.
            WorkingDirectory = Environment.SystemDirectory,
            Environment =
            {
                ["KB_TOOL"] = script,
                ["KB_FILE"] = argumentFile,
                ["KERNELBIND_WINDOWS_FOLDER"] = Environment.CurrentDirectory,
            },
        };

        // Ctrl+C reaches every program on the console. This one waits for the tool to end, and then removes the file.
        Console.CancelKeyPress += (_, press) => press.Cancel = true;
        using Process tool = Process.Start(start)!;
        tool.WaitForExit();
        return tool.ExitCode;
    }
}
