using KernelBind;

const int N = 10_000, Threads = 256;
float[] a = Enumerable.Range(0, N).Select(k => (float)k).ToArray();
float[] b = a.Select(MathF.Sqrt).ToArray();
float[] sum = new float[N];

var config = new LaunchConfig(grid: (N + Threads - 1) / Threads, block: Threads, 2 * Threads * sizeof(float));
Kernels.VectorAdd(config, a, b, sum, N);

Console.WriteLine(sum.SequenceEqual(a.Zip(b, (x, y) => x + y)) ? $"All {N} sums are right." : "A sum is WRONG.");
