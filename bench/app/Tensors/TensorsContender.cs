using System.Numerics.Tensors;

namespace KernelBind.Bench;

/// <summary>Parallel.For over ranges of rows, with TensorPrimitives for each row.</summary>
internal sealed class TensorsContender(Workload workload) : Contender
{
    protected override void Call()
    {
        if (workload is Dots dots)
        {
            Partitioned.For(dots.Products.Length, (start, end) => Multiply(dots, start, end));
            return;
        }

        var w = (KMeans)workload;
        Array.Clear(w.Sums);
        Array.Clear(w.Sizes);
        Partitioned.For(w.Clusters.Length, (start, end) => Assign(w, start, end));
    }

    private static void Multiply(Dots w, int start, int end)
    {
        for (int i = start; i < end; i++)
        {
            w.Products[i] = TensorPrimitives.Dot(w.Rows.AsSpan(i * Dots.Columns, Dots.Columns), w.Query);
        }
    }

    // Each range has sums of its own, which it adds to the others' at its end.
    private static void Assign(KMeans w, int start, int end)
    {
        Span<float> sums = stackalloc float[w.Sums.Length];
        Span<int> sizes = stackalloc int[KMeans.CentreCount];
        for (int i = start; i < end; i++)
        {
            ReadOnlySpan<float> point = w.Points.AsSpan(i * KMeans.Axes, KMeans.Axes);
            (float least, int nearest) = (float.PositiveInfinity, 0);
            for (int centre = 0; centre < KMeans.CentreCount; centre++)
            {
                float distance = TensorPrimitives.Distance(point, w.Centres.AsSpan(centre * KMeans.Axes, KMeans.Axes));
                (least, nearest) = distance < least ? (distance, centre) : (least, nearest);
            }
            w.Clusters[i] = nearest;
            Span<float> sum = sums.Slice(nearest * KMeans.Axes, KMeans.Axes);
            TensorPrimitives.Add(sum, point, sum);
            sizes[nearest]++;
        }
        lock (w.Sums)
        {
            TensorPrimitives.Add(w.Sums, sums, w.Sums);
            TensorPrimitives.Add<int>(w.Sizes, sizes, w.Sizes);
        }
    }
}
