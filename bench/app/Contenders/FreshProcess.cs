using System.Diagnostics;

namespace KernelBind.Bench;

/// <summary>Times a new copy of this program from its start until it prints a kernel's result.</summary>
internal sealed class FreshProcess(string library, string device) : Contender
{
    public const string Option = "--first-result";

    private double _seconds;

    // Each call checks what the process printed.
    public override bool IsVerified => false;

    /// <summary>Runs in the new process: calls one kernel and prints its result.</summary>
    public static void PrintFirstResult(string library, string device)
    {
        float[] data = [1, 2, 3, 4];
        if (library == "kernelbind")
        {
            RunKernelBind(data);
        }
#if WITH_ILGPU
        else
        {
            IlgpuContender.RunOnce(data, onGpu: device == "cuda");
        }
#endif
        Console.WriteLine(string.Join(' ', data));
    }

    public override double Time(int calls)
    {
        _seconds = 0;
        base.Time(calls);
        return _seconds;
    }

    protected override void Call()
    {
        string program = Path.Combine(AppContext.BaseDirectory, "KernelBind.Bench.dll");
        ProcessStartInfo command = new(Environment.ProcessPath!, [program, Option, library, device])
        {
            RedirectStandardOutput = true,
            // The JIT's default, which this project turns off, starts faster; most of all for ILGPU's compiler.
            Environment = { ["KERNELBIND_DEVICE"] = device, ["DOTNET_TC_QuickJit"] = "1" },
        };
        long start = Stopwatch.GetTimestamp();
        using Process process = Process.Start(command)!;
        string? line = process.StandardOutput.ReadLine();
        _seconds += SecondsSince(start);
        process.WaitForExit();
        if (line != "0 -1 -2 -3" || process.ExitCode != 0)
        {
            throw new InvalidDataException($"the process printed \"{line}\" and exited with {process.ExitCode}");
        }
    }

    // A method of its own, so that the JIT does not load kernelbind into the process that times ILGPU.
    private static void RunKernelBind(float[] data) => Kernels.Affine(data, Affine.Scale, Affine.Offset);
}
