using static KernelBind.Bench.Target;

namespace KernelBind.Bench;

// The rows of the whole-array operations.
internal static partial class Suite
{
    public static IEnumerable<Row> AlgorithmsOnGpu(ComputeDevice gpu)
    {
        Entrant ours = new("kernelbind", workload => new AlgorithmsOnBuffers(gpu, workload));
        Entrant cub = new("CUB", workload => new Cub(gpu, workload));
#if WITH_ILGPU
        Entrant ilgpu = new("ILGPU.Algorithms", workload => new IlgpuAlgorithms(workload));
#else
        Entrant ilgpu = new("ILGPU.Algorithms", null);
#endif
        Target[] level = [Speedup(cub, 0.9), Speedup(cub, 1).AsGoal()];
        Row Beside(string name, Func<Workload> create) =>
            new($"gpu algorithms: {name}", create, [ours, cub, ilgpu], [.. level, Speedup(ilgpu, 1)]);

        yield return Beside("sort, 64 Mi ints", () => new Sorting(64 * Mi, hasValues: false));
        yield return Beside("sort, 64 Mi pairs", () => new Sorting(64 * Mi, hasValues: true));
        yield return Beside("scan, 64 Mi ints", () => new Scanning<int>(64 * Mi));
        yield return Beside("scan, 64 Mi floats", () => new Scanning<float>(64 * Mi));
        yield return new("gpu algorithms: compact, 64 Mi ints", () => new Compacting(64 * Mi), [ours, cub], level);
        yield return Beside("histogram, 64 Mi bytes", () => new Counting<byte>(64 * Mi));
        yield return Beside("histogram, 64 Mi ints", () => new Counting<int>(64 * Mi));
    }

    public static IEnumerable<Row> AlgorithmsOnCpu()
    {
        Entrant ours = new("kernelbind", workload => new WholeArraysOnCpu(workload, isOurs: true));
        Entrant loop = new("C# loop", workload => new WholeArraysOnCpu(workload, isOurs: false));
        Entrant sort = loop with { Name = "Array.Sort" };
        Row Sort(string name, bool hasValues) => new(
            $"cpu algorithms: {name}", () => new Sorting(16 * Mi, hasValues), [ours, sort],
            Speedup(sort, 20), Speedup(sort, 50).AsGoal());
        Row Short(string name, Func<Workload> create) =>
            new($"cpu algorithms: {name}", create, [ours, loop], Speedup(loop, 0.8));

        yield return Sort("sort, 16 Mi ints", hasValues: false);
        yield return Sort("sort, 16 Mi pairs", hasValues: true);
        yield return Short("scan, 32 Ki ints", () => new Scanning<int>(32 * Ki));
        yield return Short("scan, 32 Ki floats", () => new Scanning<float>(32 * Ki));
        yield return Short("histogram, 32 Ki bytes", () => new Counting<byte>(32 * Ki));
        yield return Short("histogram, 32 Ki ints", () => new Counting<int>(32 * Ki));
    }
}
