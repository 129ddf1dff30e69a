using System.Diagnostics;
using System.Runtime.InteropServices;

namespace KernelBind.Bench;

internal static class Program
{
    private const string Usage = """
        usage: dotnet KernelBind.Bench.dll [--filter TEXT,...] [--json FILE] [--quick] [--alone]
          --filter  run only the rows whose name contains one of these
          --json    also write the results there, for report.py
          --quick   take few samples: a check that all works, not a measurement
          --alone   run only kernelbind, and only on the CPU, to compare two systems
        """;

    /// <summary>Returns 1 if a contender failed or gave a wrong result. A missed target is only reported.</summary>
    private static int Main(string[] args)
    {
        if (args is [FreshProcess.Option, string library, string device])
        {
            FreshProcess.PrintFirstResult(library, device);
            return 0;
        }
        if (Options.Parse(args) is not Options options)
        {
            Console.Error.WriteLine(Usage);
            return 2;
        }
        return Run(options);
    }

    private static int Run(Options options)
    {
        long start = Stopwatch.GetTimestamp();
        Report report = new(options.JsonPath);
        ComputeDevice? gpu = ComputeDevice.All.FirstOrDefault(device => device.Kind == DeviceKind.Cuda);
        Row[] gpuRows = gpu is null || options.IsAlone
            ? []
            : [.. Suite.OnGpu(gpu).Concat(Suite.AlgorithmsOnGpu(gpu)).Where(options.Selects)];
        IEnumerable<Row> inCSharp = options.IsAlone ? [] : Suite.InCSharp("cpu", ComputeDevice.Cpu);
        Row[] cpuRows = [.. Suite.OnCpu().Concat(Suite.AlgorithmsOnCpu()).Concat(inCSharp).Where(options.Selects)];

        report.Note($"CPU: {ProcessorName()}, {Environment.ProcessorCount} cores");
        report.Note($"GPU: {gpu?.Name ?? "none, so the GPU rows are skipped"}");
        report.Note($"Runtime: {RuntimeInformation.FrameworkDescription} on {RuntimeInformation.OSDescription}");
        if (!Suite.HasIlgpu && !options.IsAlone)
        {
            report.Note("ILGPU: skipped, as NuGet was out of reach when this was built");
        }
        if (cpuRows.Length > 0 && !options.IsAlone)
        {
            report.Note($"OpenMP: {OpenMp.Origin}");
            report.Note($"PoCL: {(Pocl.IsAvailable ? Pocl.Version : "none, so it is skipped")}");
        }

        foreach (Row row in gpuRows.Concat(cpuRows))
        {
            report.Add(Race.Run(options.IsAlone ? row.Alone() : row, options.Budget));
            // Collect this row's garbage now, so that it does not happen while the next row is timed.
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        report.Summarize(Contender.SecondsSince(start));
        return report.Failures == 0 ? 0 : 1;
    }

    private static string ProcessorName() =>
        (OperatingSystem.IsLinux() ? File.ReadLines("/proc/cpuinfo") : [])
            .FirstOrDefault(line => line.StartsWith("model name", StringComparison.Ordinal))
            ?.Split(':', 2)[1].Trim() ?? RuntimeInformation.ProcessArchitecture.ToString();

    private sealed record Options(string[] Filters, string? JsonPath, Budget Budget)
    {
        public bool IsAlone { get; init; }

        public static Options? Parse(string[] args) => args switch
        {
            [] => new([""], null, Budget.Full),
            ["--filter", string text, .. var rest] when Parse(rest) is { } others =>
                others with { Filters = text.Split(',') },
            ["--json", string path, .. var rest] when Parse(rest) is { } others => others with { JsonPath = path },
            ["--quick", .. var rest] when Parse(rest) is { } others => others with { Budget = Budget.Quick },
            ["--alone", .. var rest] when Parse(rest) is { } others => others with { IsAlone = true },
            _ => null,
        };

        public bool Selects(Row row) =>
            Filters.Any(text => row.Name.Contains(text, StringComparison.OrdinalIgnoreCase));
    }
}
