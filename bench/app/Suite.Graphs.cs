using static KernelBind.Bench.Target;

namespace KernelBind.Bench;

internal static partial class Suite
{
    public static IEnumerable<Row> Graphs(string prefix, ComputeDevice device)
    {
        Entrant ours = new("kernelbind", workload => new ManyCalls(device, workload, asGraph: true));
        Entrant single = new("one by one", workload => new ManyCalls(device, workload, asGraph: false));
        Entrant cuda = new("CUDA graph", workload => new CudaGraph((Increments)workload));
        Entrant ilgpu = Ilgpu(onGpu: true);
        string name = $"{prefix} graph of {Increments.Count} small kernels";

        yield return device.Kind == DeviceKind.Cuda
            ? new(name, () => new Increments(256), [ours, single, cuda, ilgpu],
                TimeAtMost(cuda, 1.2), Speedup(ilgpu, 3), NoAllocation(ours))
            : new(name, () => new Increments(256), [ours, single], NoAllocation(ours));
        yield return new($"{prefix} graph of conjugate gradients, 128 x 128, {Poisson.Iterations} iterations",
            () => new Poisson(128), [ours, single]);
    }
}
