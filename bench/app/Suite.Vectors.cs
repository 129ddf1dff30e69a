using static KernelBind.Bench.Target;

namespace KernelBind.Bench;

// The rows of kernels that sum along a row and add to bins.
internal static partial class Suite
{
#if WITH_ILGPU
    private static Entrant Tensors => new("TensorPrimitives", workload => new TensorsContender(workload));
#else
    private static Entrant Tensors => new("TensorPrimitives", null);
#endif

    private static IEnumerable<Row> Vectors(ComputeDevice device)
    {
        Entrant ours = new("kernelbind", workload => device.Kind == DeviceKind.Cuda
            ? new VectorsOnBuffers(device, workload)
            : new VectorsOnArrays(workload));
        if (device.Kind == DeviceKind.Cuda)
        {
            Entrant copy = Copy("device copy", CopyKind.OnDevice);
            return
            [
                new("gpu rows: 200,000 dots of 128 floats", () => new Dots(200_000), [ours, copy], Speedup(copy, 0.8)),
                new("gpu rows: 2 Mi dots of 128 floats", () => new Dots(2 * Mi), [ours, copy], Speedup(copy, 0.8)),
                new("gpu rows: k-means step, 200,000 x 64, 32 centres", () => new KMeans(200_000), [ours]),
            ];
        }

        Target[] ahead = [Speedup(Tensors, 1), Speedup(Tensors, 1.5).AsGoal()];
        return
        [
            new("cpu rows: 200,000 dots of 128 floats", () => new Dots(200_000), [ours, Tensors], ahead),
            new("cpu rows: k-means step, 200,000 x 64, 32 centres", () => new KMeans(200_000), [ours, Tensors], ahead),
        ];
    }
}
