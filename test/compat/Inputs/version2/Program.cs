using Frozen2;
using KernelBind;

// A __global__ kernel with constants and a barrier.
int[] weights = [1, 10, 100, 1000];
int[] digits = [1, 2, 3, 4];
int[] sum = [0];
Kernels.SetWeights(weights);
Kernels.WeightedSum(new LaunchConfig(1, 4), digits, sum);
int before = sum[0];
Kernels.SetBias(5);
Kernels.WeightedSum(new LaunchConfig(1, 4), digits, sum);
Console.WriteLine($"constants: {before} {sum[0]}");

// 64 KiB of shared memory, from C# and from a host function.
int[] data = [1, 2, 3, 4];
Kernels.Rotate(new LaunchConfig(1, 4, 65536), data, 4096);
Console.WriteLine($"host function: {Kernels.RotateAndTotal(data)}; {string.Join(' ', data)}");
Console.WriteLine($"requirement: {Failure<ArgumentException>(() => Kernels.RotateAndTotal(new int[3]))}");

Console.WriteLine($"hand-written: {Kernels.Halve(84)}; {Failure<KernelException>(() => Kernels.Halve(3))}");

var sampler = new TexelSampler(TexelFilter.Linear);
using Texture2D<float> image = Kernels.Device.CreateTexture(new float[,] { { 2, 4, 8 } }, sampler);
using Texture2D<float> between = Kernels.Device.CreateTexture<float>(rows: 1, columns: 3);
float[] texel = [0];
Kernels.Texel(new LaunchConfig(1, 1), image, texel);
Kernels.Between(image, between);
Console.WriteLine($"textures: {texel[0]}; {string.Join(' ', between.ToArray().Cast<float>())}");

float[] samples = [3, -1, 7, 2];
Console.WriteLine($"reducers: {Kernels.Describe(samples)}");

int[,] cells = { { 1, 2, 4 }, { 8, 16, 32 } };
int[,] sums = new int[2, 3];
Kernels.RowSums(cells, sums);
Console.WriteLine($"stencil: {string.Join(' ', sums.Cast<int>())}");

int[] tiles = [1, 2, 3, 4];
unsafe
{
    fixed (int* values = tiles)
    {
        Kernels.ReverseTiles(values, tiles.Length);
    }
}

Console.WriteLine($"AMP: {string.Join(' ', tiles)}");

static string Failure<T>(Action call)
    where T : Exception
{
    try
    {
        call();
        return "no exception";
    }
    catch (T error)
    {
        return error.Message;
    }
}
