using KernelBind;

namespace Frozen3;

// The frozen interceptors hold a checksum of this file, so any change to it needs freeze.sh.
public static partial class CSharpKernels
{
    private static readonly int[] Offsets = [100, 200, 300, 400];

    public static void Run()
    {
        int factor = 3;
        int[] data = new int[4];
        Offload.For(data.Length, i => data[i] = (factor * i) + Offsets[i]);
        Console.WriteLine($"lambda: {string.Join(' ', data)}");
        Console.WriteLine($"reductions: {Offload.Sum(4, i => data[i])} {Offload.ArgMax(4, i => data[i] % 7)}");

        Offload.Launch(new LaunchConfig(grid: 1, block: 4), thread =>
        {
            Span<int> tile = thread.Shared<int>(4);
            tile[thread.Local.X] = data[thread.Global.X];
            thread.Barrier();
            data[thread.Global.X] = tile[3 - thread.Local.X];
        });
        Console.WriteLine($"blocks: {string.Join(' ', data)}");

        float[] x = [1, 2, 3], y = [10, 20, 30];
        Saxpy(2, x, y);
        Console.WriteLine($"method: {string.Join(' ', y)}");
    }

    [Kernel]
    private static void Saxpy(KernelIndex i, float a, ReadOnlyView<float> x, View<float> y) => y[i] += a * x[i];
}
