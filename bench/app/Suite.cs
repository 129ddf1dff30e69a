using static KernelBind.Bench.Target;

namespace KernelBind.Bench;

/// <summary>The rows of the table, with their sizes and targets.</summary>
internal static partial class Suite
{
    private const int Ki = 1 << 10;
    private const int Mi = 1 << 20;

#if WITH_ILGPU
    public static bool HasIlgpu => true;

    private static Entrant Ilgpu(bool onGpu, bool copiesEachCall = false) =>
        new("ILGPU", workload => new IlgpuContender(workload, onGpu, copiesEachCall));
#else
    public static bool HasIlgpu => false;

    private static Entrant Ilgpu(bool onGpu, bool copiesEachCall = false) => new("ILGPU", null);
#endif

    public static IEnumerable<Row> OnGpu(ComputeDevice gpu) =>
        [.. Arrays(gpu), .. Wrappers(gpu), .. Buffers(gpu), .. Sums(gpu), .. Pinned(gpu), .. Amp(gpu),
            .. Checks("gpu", gpu), .. InCSharp("gpu", gpu), .. Vectors(gpu), .. Graphs("gpu", gpu),
            StartUp("gpu", "cuda")];

    public static IEnumerable<Row> OnCpu() =>
        [.. IndexOnCpu(), .. BlocksOnCpu(), .. Vectors(ComputeDevice.Cpu), .. Checks("cpu", ComputeDevice.Cpu),
            .. Graphs("cpu", ComputeDevice.Cpu), StartUp("cpu", "cpu")];

    /// <summary>The workloads that exist as index kernels, as __global__ kernels and in ISPC.</summary>
    private static (string Name, Func<Workload> Create)[] Workloads(bool isLarge) =>
    [
        isLarge
            ? ("saxpy, 1 GiB buffers", () => new Saxpy(256 * Mi))
            : ("saxpy, 8 Mi floats", () => new Saxpy(8 * Mi)),
        isLarge
            ? ("invert, 1 GiB of bytes", () => new Invert(1024 * Mi))
            : ("invert, 16 Mi bytes", () => new Invert(16 * Mi)),
        Sized("Black-Scholes, {0} Mi options", isLarge ? 32 : 4, n => new BlackScholes(n * Mi)),
        Sized("blur 5 x 5, {0} x {0}", isLarge ? 8192 : 2048, n => new Blur(n)),
        Sized("matrix product, {0} x {0}", isLarge ? 2048 : 500, n => new Multiply(n)),
        Sized("n-body, {0} Ki bodies", isLarge ? 128 : 8, n => new NBody(n * Ki)),
        Sized("Mandelbrot, {0} x {0}", isLarge ? 4096 : 1024, n => new Mandelbrot(n)),
        Sized("median 3 x 3, {0} x {0}", isLarge ? 8192 : 2048, n => new Median(n)),
        Sized("ray tracer, {0} x {0}", isLarge ? 4096 : 1024, n => new RayTracing(n)),
    ];

    private static (string, Func<Workload>) Sized(string name, int size, Func<int, Workload> create) =>
        (name.Replace("{0}", $"{size}", StringComparison.Ordinal), () => create(size));

    private static IEnumerable<Row> IndexOnCpu()
    {
        Entrant ours = new("kernelbind", workload => new KernelBindOnArrays(ComputeDevice.Cpu, workload));
        Entrant bound = new("as __global__", workload => new BoundOnCpu(workload));
        Entrant ispc = new("ISPC", Ispc.IsBuilt ? workload => new Ispc(workload) : null);
        Entrant openMp = new("OpenMP SIMD", workload => new OpenMp(workload));
        Entrant parallelFor = new("Parallel.For", workload => new ParallelFor(workload));
        Entrant ilgpu = Ilgpu(onGpu: false);
        Entrant[] loops = [openMp, parallelFor, ilgpu];
        Target level = Speedup(openMp, 0.9);
        Target[] vectors =
        [
            Speedup(ispc, 0.8),
            new(bound.Name, "0.9x our speed", (index, global) => index.Seconds / global.Seconds >= 0.9),
        ];

        foreach (var (name, create) in Workloads(isLarge: false))
        {
            // The last two have no form as a plain loop.
            bool isPicture = name.Split(' ')[0] is "median" or "ray";
            yield return isPicture
                ? new($"cpu {name}", create, [ours, bound, ispc], vectors)
                : new($"cpu {name}", create, [ours, bound, ispc, .. loops], [.. vectors, level]);
        }
        yield return new("cpu bytes to floats, 8 Mi", () => new ToFloat(8 * Mi), [ours, .. loops], level);
        yield return new("cpu brighten, 2048 x 2048", () => new Brighten(2048), [ours, .. loops], level);
        yield return new("cpu sum, 16 Mi floats", () => new Total(16 * Mi), [ours, openMp], level);
        yield return new("cpu small call, 16 floats", () => new Affine(16), [ours, .. loops],
            TimeAtMost(parallelFor, 0.25), NoThreadWoken(ours));
    }

    private static IEnumerable<Row> BlocksOnCpu()
    {
        Entrant ours = new("kernelbind", workload => new BoundOnCpu(workload));
        Entrant pocl = new("PoCL", Pocl.IsAvailable ? workload => new Pocl(workload) : null);
        Row Beside(string name, Func<Workload> workload) =>
            new($"cpu blocks: {name}", workload, [ours, pocl], Speedup(pocl, 1));

        yield return Beside("tiled product, 512 x 512", () => new Multiply(512) { IsTiled = true });
        yield return Beside("reduction, 4 Mi floats", () => new Blocks(BlockKernel.Reduce, 4 * Mi));
        yield return Beside("scan, 4 Mi floats", () => new Blocks(BlockKernel.Scan, 4 * Mi));
        yield return Beside("bitonic sort, 1 Mi floats", () => new Blocks(BlockKernel.Bitonic, Mi));
        yield return Beside("stencil, 4 Mi floats", () => new Blocks(BlockKernel.Stencil, 4 * Mi));
        yield return Beside("softmax by shuffles, 4 Mi floats", () => new Blocks(BlockKernel.Softmax, 4 * Mi));

        Entrant loop = new("C# loop", workload => new RunningSum((PrefixSum)workload));
        yield return new("cpu blocks: prefix sum, 32 Ki integers", () => new PrefixSum(32 * Ki), [ours, loop],
            Speedup(loop, 0.2));

        // The target is for one thread at one barrier on one core, and the cores share the work.
        double barriersACore = (double)Rotate.Threads * Rotate.Rounds / Environment.ProcessorCount;
        yield return new("cpu blocks: 50 barriers, 256 Ki threads", () => new Rotate(), [ours],
            new Target(ours.Name, "20 ns a thread", (result, _) => result.Seconds / barriersACore <= 20e-9));
    }

    private static IEnumerable<Row> Checks(string prefix, ComputeDevice device)
    {
        Entrant ours = new("kernelbind", workload => new KernelBindOnBuffers(device, workload, checks: true));
        Entrant plain = new("checks off", workload => new KernelBindOnBuffers(device, workload));
        return Workloads(isLarge: device.Kind == DeviceKind.Cuda).Select(workload => new Row(
            $"{prefix} checks on: {workload.Name}", workload.Create, [ours, plain],
            Speedup(plain, 0.5), Speedup(plain, 0.8).AsGoal()));
    }

    private static IEnumerable<Row> Arrays(ComputeDevice gpu)
    {
        Entrant ours = new("kernelbind", workload => new KernelBindOnArrays(gpu, workload));
        Entrant tutorial = new("tutorial wrapper", workload => new TutorialWrapper((Affine)workload));
        Entrant ilgpu = Ilgpu(onGpu: true, copiesEachCall: true);
        Entrant pinned = Copy("pinned two-way", CopyKind.BothWays);
        Entrant[] all = [ours, tutorial, new("plain CUDA", workload => new CudaOnArray((Affine)workload)), ilgpu];
        Target[] large = [Speedup(tutorial, 5), Speedup(ilgpu, 4), Speedup(pinned, 0.8).AsGoal()];

        yield return new("gpu array in place, 4 KiB", () => new Affine(Ki), all,
            Speedup(tutorial, 6), Speedup(ilgpu, 1.5));
        yield return new("gpu array in place, 64 KiB", () => new Affine(16 * Ki), all);
        yield return new("gpu array in place, 1 MiB", () => new Affine(256 * Ki), all, Speedup(tutorial, 3));
        yield return new("gpu array in place, 16 MiB", () => new Affine(4 * Mi), [.. all, pinned],
            [Speedup(pinned, 0.65), .. large]);
        yield return new("gpu array in place, 256 MiB", () => new Affine(64 * Mi), [.. all, pinned], large);
    }

    private static IEnumerable<Row> Wrappers(ComputeDevice gpu)
    {
        Entrant ours = new("kernelbind", workload => new OurWrapper(gpu, (Affine)workload));
        Entrant nvcc = new("built by nvcc", workload => new TutorialWrapper((Affine)workload));
        (string Name, int Floats)[] sizes =
            [("4 KiB", Ki), ("64 KiB", 16 * Ki), ("1 MiB", 256 * Ki), ("16 MiB", 4 * Mi), ("256 MiB", 64 * Mi)];
        return sizes.Select(size => new Row(
            $"gpu tutorial wrapper unchanged, {size.Name}", () => new Affine(size.Floats), [ours, nvcc],
            Speedup(nvcc, 1), Speedup(nvcc, 2).AsGoal()));
    }

    private static IEnumerable<Row> Buffers(ComputeDevice gpu)
    {
        Entrant ours = new("kernelbind", workload => new KernelBindOnBuffers(gpu, workload));
        Entrant cuda = new("plain CUDA", workload => new CudaOnBuffers(workload));
        Entrant ilgpu = Ilgpu(onGpu: true);
        Entrant copy = Copy("device copy", CopyKind.OnDevice);
        Entrant empty = new("empty launch", _ => new EmptyLaunch());
        Entrant[] all = [ours, cuda, ilgpu];
        Target bandwidth = Speedup(copy, 0.95);
        Target[] level = [Speedup(cuda, 0.95), Speedup(ilgpu, 1).AsGoal()];

        yield return new("gpu queued call, 256 floats", () => new Affine(256), [.. all, empty],
            TimeAtMost(empty, 1.1), TimeAtMost(empty, 1.05).AsGoal(), NoAllocation(ours));
        Entrant bound = new("kernelbind", workload => new BoundOnBuffer(gpu, (Affine)workload));
        yield return new("gpu __global__ queued call, 256 floats", () => new Affine(256), [bound, cuda, empty],
            TimeAtMost(cuda, 1.2), NoAllocation(bound));
        yield return new("gpu saxpy, 1 GiB buffers", () => new Saxpy(256 * Mi), [.. all, copy], bandwidth);
        yield return new("gpu invert, 1 GiB of bytes", () => new Invert(1024 * Mi), [.. all, copy], bandwidth);
        yield return new("gpu bytes to floats, 1 GiB out", () => new ToFloat(256 * Mi), [.. all, copy], bandwidth);
        yield return new("gpu brighten, 1 GiB images", () => new Brighten(16 * Ki), [.. all, copy], bandwidth);
        yield return new("gpu Black-Scholes, 32 Mi options", () => new BlackScholes(32 * Mi), all);
        yield return new("gpu blur 5 x 5, 8192 x 8192", () => new Blur(8192), all, level);
        yield return new("gpu matrix product, 2048 x 2048", () => new Multiply(2048), all, level);
        yield return new("gpu n-body, 128 Ki bodies", () => new NBody(128 * Ki), all, level);
        yield return new("gpu Mandelbrot, 4096 x 4096", () => new Mandelbrot(4096), all);
    }

    private static IEnumerable<Row> Sums(ComputeDevice gpu)
    {
        Entrant cub = new("CUB", workload => new CudaOnBuffers(workload));
        Entrant[] onBuffers = [new("kernelbind", workload => new KernelBindOnBuffers(gpu, workload)), cub];
        Entrant ilgpu = Ilgpu(onGpu: true) with { Name = "ILGPU.Algorithms" };
        Entrant onArray = new("kernelbind", workload => new KernelBindOnArrays(gpu, workload));

        yield return new("gpu sum, 1 GiB of floats", () => new Total(256 * Mi), [.. onBuffers, ilgpu],
            Speedup(cub, 0.95));
        yield return new("gpu sum, 4 MiB of floats", () => new Total(Mi), [.. onBuffers, ilgpu]);
        yield return new("gpu sum of an array, 256 MiB", () => new Total(64 * Mi),
            [onArray, Copy("pinned upload", CopyKind.Upload)]);
    }

    private static IEnumerable<Row> Pinned(ComputeDevice gpu) =>
        from kind in (CopyKind[])[CopyKind.Upload, CopyKind.Download]
        from awaits in (bool[])[false, true]
        let name = kind == CopyKind.Upload ? "upload" : "download"
        let limit = Copy($"pinned {name}", kind)
        select new Row(
            $"gpu PinnedBuffer {(awaits ? "async " : "")}{name}, 256 MiB",
            () => new Transfer(64 * Mi),
            [new("kernelbind", workload => new PinnedCopy(gpu, (Transfer)workload, kind, awaits)), limit],
            Speedup(limit, 0.95));

    private static IEnumerable<Row> Amp(ComputeDevice gpu)
    {
        Entrant cuda = new("plain CUDA", workload => new CudaOnBuffers(workload));
        Row Beside(string kind, string library, bool isTiled) => new(
            $"gpu C++ AMP {kind} product, 2048 x 2048",
            () => new Multiply(2048) { IsTiled = isTiled },
            [new("kernelbind", workload => new AmpContender(gpu, (Multiply)workload, library)), cuda],
            Speedup(cuda, 0.9));

        yield return Beside("tiled", "bench_amp", isTiled: true);
        yield return Beside("simple", "bench_amp", isTiled: false);
        yield return Beside("simple unchecked", "bench_amp_unchecked", isTiled: false);
    }

    private static Row StartUp(string prefix, string device)
    {
        Entrant ours = new("kernelbind", _ => new FreshProcess("kernelbind", device));
        Entrant ilgpu = new("ILGPU", HasIlgpu ? _ => new FreshProcess("ilgpu", device) : null);
        return new($"{prefix} process start to first result", () => new NoWorkload(), [ours, ilgpu], Speedup(ilgpu, 1));
    }

    private static Entrant Copy(string name, CopyKind kind) => new(name, workload => new BareCopy(kind, workload));
}
