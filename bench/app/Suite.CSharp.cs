using static KernelBind.Bench.Target;

namespace KernelBind.Bench;

// The rows of kernels that are written in C#, each against its twin in C++.
internal static partial class Suite
{
    public static IEnumerable<Row> InCSharp(string prefix, ComputeDevice device)
    {
        bool onGpu = device.Kind == DeviceKind.Cuda;
        int scale = onGpu ? 32 : 1;
        Entrant ours = new("kernelbind", workload => new CSharpOnBuffers(device, workload));
        Entrant twin = new("in C++", workload => workload is Total total
            ? new AwaitedTotal(device, total)
            : new KernelBindOnBuffers(device, workload));
        Entrant ilgpu = Ilgpu(onGpu: true);
        (string Name, Func<Workload> Create)[] workloads =
        [
            .. Workloads(isLarge: onGpu),
            Sized("bytes to floats, {0} Mi", 8 * scale, n => new ToFloat(n * Mi)),
            Sized("brighten, {0} x {0}", onGpu ? 16 * Ki : 2048, n => new Brighten(n)),
            Sized("sum, {0} Mi floats", 8 * scale, n => new Total(n * Mi)),
        ];
        foreach (var (name, create) in workloads)
        {
            yield return onGpu
                ? new($"{prefix} C#: {name}", create, [ours, twin, ilgpu], Speedup(twin, 0.95), Speedup(ilgpu, 1))
                : new($"{prefix} C#: {name}", create, [ours, twin], Speedup(twin, 0.95));
        }

        Entrant method = new("kernelbind", workload => new CSharpOnBuffers(device, workload, asMethod: true));
        yield return new($"{prefix} C#: small call, [Kernel]", () => new Affine(256), [method, twin],
            Speedup(twin, 0.95), NoAllocation(method));
        // The closure has a buffer and two floats, and the delegate takes 64 bytes.
        yield return new($"{prefix} C#: small call, lambda", () => new Affine(256), [ours, twin],
            new Target(ours.Name, "96 B allocated", (result, _) => result.AllocatedBytes <= 96));

        Entrant blocks = new("kernelbind", workload => new BlocksOnBuffers(device, workload, inCSharp: true));
        Entrant cuda = new("in C++", workload => new BlocksOnBuffers(device, workload, inCSharp: false));
        (string Name, Func<Workload> Create)[] cooperating =
        [
            Sized("tiled product, {0} x {0}", onGpu ? 2048 : 512, n => new Multiply(n) { IsTiled = true }),
            .. Enum.GetValues<BlockKernel>().Select(kernel => Sized(
                kernel.ToString().ToLowerInvariant() + ", {0} Mi floats", onGpu ? 32 : 2, n =>
                    new Blocks(kernel, n * Mi))),
        ];
        foreach (var (name, create) in cooperating)
        {
            yield return onGpu
                ? new($"{prefix} C# blocks: {name}", create, [blocks, cuda, ilgpu], Speedup(cuda, 0.95),
                    Speedup(ilgpu, 1))
                : new($"{prefix} C# blocks: {name}", create, [blocks, cuda], Speedup(cuda, 0.95));
        }
    }
}
