using ILGPU;
using ILGPU.Algorithms;

namespace KernelBind.Bench;

/// <summary>The bodies of blocks.cu for ILGPU, as explicitly grouped kernels.</summary>
internal static class IlgpuBlocks
{
    public const int Threads = 256;

    public static Action<ArrayView<float>, ArrayView<float>> Of(BlockKernel kernel) => kernel switch
    {
        BlockKernel.Reduce => Reduce,
        BlockKernel.Scan => Scan,
        BlockKernel.Bitonic => Bitonic,
        BlockKernel.Stencil => Stencil,
        _ => Softmax,
    };

    public static void MultiplyTiled(int n, ArrayView<float> a, ArrayView<float> b, ArrayView<float> c)
    {
        ArrayView<float> left = SharedMemory.Allocate<float>(16 * 16), right = SharedMemory.Allocate<float>(16 * 16);
        int x = Group.IdxX, y = Group.IdxY, row = Grid.IdxY * 16 + y, column = Grid.IdxX * 16 + x;
        float sum = 0;
        for (int first = 0; first < n; first += 16)
        {
            left[y * 16 + x] = a[row * n + first + x];
            right[y * 16 + x] = b[(first + y) * n + column];
            Group.Barrier();
            for (int k = 0; k < 16; k++)
            {
                sum += left[y * 16 + k] * right[k * 16 + x];
            }
            Group.Barrier();
        }
        c[row * n + column] = sum;
    }

    public static void Reduce(ArrayView<float> from, ArrayView<float> to)
    {
        ArrayView<float> parts = SharedMemory.Allocate<float>(Threads);
        int t = Group.IdxX;
        parts[t] = from[Grid.IdxX * Threads + t];
        Group.Barrier();
        for (int half = Group.DimX / 2; half > 0; half /= 2)
        {
            if (t < half)
            {
                parts[t] += parts[t + half];
            }
            Group.Barrier();
        }
        if (t == 0)
        {
            to[Grid.IdxX * Threads] = parts[0];
        }
    }

    public static void Scan(ArrayView<float> from, ArrayView<float> to)
    {
        ArrayView<float> sums = SharedMemory.Allocate<float>(2 * Threads);
        int t = Group.IdxX, now = 0;
        sums[t] = from[Grid.IdxX * Threads + t];
        Group.Barrier();
        for (int gap = 1; gap < Group.DimX; gap *= 2)
        {
            sums[Threads - now + t] = t >= gap ? sums[now + t] + sums[now + t - gap] : sums[now + t];
            now = Threads - now;
            Group.Barrier();
        }
        to[Grid.IdxX * Threads + t] = sums[now + t];
    }

    public static void Bitonic(ArrayView<float> from, ArrayView<float> to)
    {
        ArrayView<float> keys = SharedMemory.Allocate<float>(Threads);
        int t = Group.IdxX;
        keys[t] = from[Grid.IdxX * Threads + t];
        Group.Barrier();
        for (int size = 2; size <= Group.DimX; size *= 2)
        {
            for (int gap = size / 2; gap > 0; gap /= 2)
            {
                int other = t ^ gap;
                if (other > t)
                {
                    float low = keys[t], high = keys[other];
                    if ((low > high) == ((t & size) == 0))
                    {
                        keys[t] = high;
                        keys[other] = low;
                    }
                }
                Group.Barrier();
            }
        }
        to[Grid.IdxX * Threads + t] = keys[t];
    }

    public static void Stencil(ArrayView<float> from, ArrayView<float> to)
    {
        const int Width = Threads + 2;
        ArrayView<float> heat = SharedMemory.Allocate<float>(2 * Width);
        int t = Group.IdxX + 1;
        heat[t] = from[Grid.IdxX * Threads + Group.IdxX];
        if (t == 1)
        {
            heat[0] = heat[Width] = heat[Width - 1] = heat[2 * Width - 1] = 0;
        }
        Group.Barrier();
        for (int step = 0; step < 8; step++)
        {
            int old = step % 2 * Width + t;
            heat[(1 - step % 2) * Width + t] = 0.25f * (heat[old - 1] + heat[old + 1]) + 0.5f * heat[old];
            Group.Barrier();
        }
        to[Grid.IdxX * Threads + Group.IdxX] = heat[t];
    }

    public static void Softmax(ArrayView<float> from, ArrayView<float> to)
    {
        int i = Grid.IdxX * Threads + Group.IdxX;
        float x = from[i], greatest = x;
        for (int gap = 16; gap > 0; gap /= 2)
        {
            greatest = XMath.Max(greatest, Warp.ShuffleXor(greatest, gap));
        }
        float weight = XMath.Exp(x - greatest), total = weight;
        for (int gap = 16; gap > 0; gap /= 2)
        {
            total += Warp.ShuffleXor(total, gap);
        }
        to[i] = weight / total;
    }
}
