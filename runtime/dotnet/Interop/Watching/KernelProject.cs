#if NET
using System.Diagnostics;
using System.Reflection;
using System.Text;
using System.Text.RegularExpressions;

namespace KernelBind.Interop;

/// <summary>The project that a library was built in, as KernelBind.Watch.targets describes it.</summary>
/// <param name="Folder">The project's folder.</param>
/// <param name="Work">The folder of the tool's arguments and products, with a separator at its end.</param>
/// <param name="Tool">The tool's path.</param>
/// <param name="Library">Where the tool leaves the library.</param>
/// <param name="Bindings">Where it leaves the C#, if the library is made of <c>Kernel</c> items.</param>
internal sealed record KernelProject(string Folder, string Work, string Tool, string Library, string Bindings)
{
    /// <summary>Gets the file that lists what the last good build read, and that has its time.</summary>
    public string Depfile => Work + "generated.d";

    /// <summary>Returns null unless the assembly is a debug build of a project that is on this machine.</summary>
    public static KernelProject? Of(string library, Assembly bindings)
    {
        string? encoded = bindings.GetCustomAttributes<AssemblyMetadataAttribute>()
            .FirstOrDefault(each => each.Key == "KernelBind.Project." + library)?.Value;
        string[] parts = Encoding.UTF8.GetString(Convert.FromBase64String(encoded ?? "")).Split('\n');
        return parts is [var folder, var work, var tool, var built, var code] && Directory.Exists(work)
            ? new(folder, work, tool, built, code)
            : null;
    }

    /// <summary>Returns the sources and the headers that they include. The depfile is in Make's syntax.</summary>
    public IEnumerable<string> Inputs()
    {
        string text = File.Exists(Depfile) ? File.ReadAllText(Depfile) : "";
        string list = Regex.Replace(text, @"\A.*?:(?=\s)|\\\r?\n", " ");
        return Regex.Matches(list, @"(\\.|\S)+")
            .Select(word => Path.GetFullPath(Regex.Replace(word.Value, @"\\(.)|\$(\$)", "$1$2"), Folder));
    }

    /// <summary>Runs the tool as the build does. Its messages go to this program's standard error.</summary>
    public bool Generate() => RunTool("generate", "@", "arguments.txt");

    /// <inheritdoc cref="Generate"/>
    public bool Compile() => RunTool("compile", "", ".");

    /// <summary>Builds the library of the kernels in C#, from new C++ for its sources.</summary>
    public bool BuildTranslation(IEnumerable<(string Name, string Text)> sources)
    {
        // The next build must not take this library for its own, even if the edit has been undone by then.
        File.Delete(Work + "csharp/compiled.stamp");
        foreach ((string name, string text) in sources)
        {
            File.WriteAllText(Work + "csharp/" + name, text);
        }

        return RunTool("build", "@", "csharp/arguments.txt");
    }

    /// <summary>Makes an edit that <c>dotnet watch</c> cannot apply to a running program.</summary>
    public void AskForRestart()
    {
        string file = Work + "restart.g.cs";
        File.WriteAllText(file, Regex.Replace(File.ReadAllText(file), @"= \d+", $"= {DateTime.UtcNow.Ticks}"));
    }

    // As in KernelBind.targets, paths go through the environment on Windows, so that cmd.exe does not read them.
    private bool RunTool(string command, string lead, string file)
    {
        ProcessStartInfo start = OperatingSystem.IsWindows()
            ? new("cmd.exe", $"/d /s /c \"\"%KB_TOOL%.cmd\" {command} \"{lead}%KERNELBIND_WORK%/{file}\"\"")
            {
                WorkingDirectory = Environment.SystemDirectory,
                Environment = { ["KB_TOOL"] = Tool, ["KERNELBIND_WINDOWS_FOLDER"] = Folder },
            }
            : new("/lib64/ld-linux-x86-64.so.2", [Tool, command, lead + Work + file]) { WorkingDirectory = Folder };
        start.Environment["KERNELBIND_WORK"] = Work;
        start.Environment["KERNELBIND_DIAGNOSTICS"] = "msbuild";
        start.RedirectStandardInput = start.RedirectStandardOutput = true;
        string failure = Work + "failure.txt";
        File.Delete(failure);
        using Process tool = Process.Start(start)!;
        // The build that follows a restart uses the same folder.
        EventHandler stop = (_, _) => tool.Kill(entireProcessTree: true);
        AppDomain.CurrentDomain.ProcessExit += stop;
        tool.StandardInput.Close();
        string output = tool.StandardOutput.ReadToEnd();
        tool.WaitForExit();
        AppDomain.CurrentDomain.ProcessExit -= stop;
        if (tool.ExitCode != 0)
        {
            Console.Error.Write(output + (File.Exists(failure) ? File.ReadAllText(failure) : ""));
        }

        return tool.ExitCode == 0;
    }
}
#endif
