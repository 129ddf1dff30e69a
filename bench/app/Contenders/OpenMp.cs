using System.ComponentModel;
using System.Diagnostics;
using System.Runtime.InteropServices;

namespace KernelBind.Bench;

/// <summary>Hand-written OpenMP SIMD, compiled for the processor that runs the benchmark.</summary>
internal sealed unsafe class OpenMp : HandWritten
{
    private static readonly Lazy<(string Origin, nint? Handle)> Compiled = new(Compile);

    private readonly Action _call;

    public OpenMp(Workload workload)
    {
        nint library = Compiled.Value.Handle ?? NativeLibrary.Load("bench_openmp", typeof(OpenMp).Assembly, null);
        var setThreads = (delegate* unmanaged<int, nint>)NativeLibrary.GetExport(library, "set_threads");
        Check(setThreads(Environment.ProcessorCount));
        _call = Bind(library, workload);
    }

    /// <summary>Says how the library was compiled.</summary>
    public static string Origin => Compiled.Value.Origin;

    protected override void Call() => _call();

    protected override nint Place<T>(T[] array, bool isOutput) => Pin(array);

    private static (string, nint?) Compile()
    {
        string compiler = Environment.GetEnvironmentVariable("CXX") ?? "g++";
        // GCC keeps to 256-bit vectors on most AVX-512 processors unless it is asked.
        string[] tuning = RuntimeInformation.ProcessArchitecture == Architecture.X64
            ? ["-march=native", "-mprefer-vector-width=512"]
            : ["-march=native"];
        DirectoryInfo folder = Directory.CreateTempSubdirectory("kernelbind-bench-");
        try
        {
            string path = Path.Combine(folder.FullName, "libbench_openmp.so");
            Run(compiler, ["@openmp.flags", .. tuning, "openmp.cpp", "-o", path]);
            string version = Run(compiler, ["--version"]).Split('\n')[0];
            return ($"{version}, {string.Join(' ', tuning)}", NativeLibrary.Load(path));
        }
        catch (Exception error) when (error is Win32Exception or InvalidOperationException or DllNotFoundException)
        {
            return ($"prebuilt, NOT for this processor, as compiling failed: {error.Message}", null);
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }

    private static string Run(string program, string[] arguments)
    {
        using Process process = Process.Start(new ProcessStartInfo(program, arguments)
        {
            WorkingDirectory = Path.Combine(AppContext.BaseDirectory, "openmp"),
            RedirectStandardOutput = true,
        })!;
        string output = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        return process.ExitCode == 0 ? output : throw new InvalidOperationException($"exit status {process.ExitCode}");
    }
}
