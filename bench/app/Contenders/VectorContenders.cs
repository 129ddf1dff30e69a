namespace KernelBind.Bench;

/// <summary>The kernels of vectors.cpp and of examples/k-means, on device buffers.</summary>
internal sealed class VectorsOnBuffers : OnBuffers
{
    private readonly Action? _downloadBins;

    public VectorsOnBuffers(ComputeDevice device, Workload workload) : base(device)
    {
        if (workload is Dots dots)
        {
            DeviceBuffer<float> rows = In(dots.Rows), query = In(dots.Query), products = Out(dots.Products);
            Run = () => Kernels.Dots(rows.AsView2D(products.Length, Dots.Columns), query, products);
            return;
        }

        var w = (KMeans)workload;
        DeviceBuffer<float> points = In(w.Points), centres = In(w.Centres), sums = In(w.Sums);
        DeviceBuffer<int> clusters = Out(w.Clusters), sizes = In(w.Sizes);
        Run = () =>
        {
            sums.Clear();
            sizes.Clear();
            Kernels.Assign(
                points.AsView2D(clusters.Length, KMeans.Axes), centres.AsView2D(KMeans.CentreCount, KMeans.Axes),
                clusters, sums, sizes);
        };
        _downloadBins = () =>
        {
            sums.CopyTo(w.Sums);
            sizes.CopyTo(w.Sizes);
        };
    }

    public override void Download()
    {
        base.Download();
        _downloadBins?.Invoke();
    }
}

/// <summary>The same on the CPU, on the very arrays that its peer has.</summary>
internal sealed class VectorsOnArrays(Workload workload) : KernelBindContender(ComputeDevice.Cpu)
{
    protected override void Call()
    {
        if (workload is Dots dots)
        {
            View2D<float> rows = View2D.FromSpan<float>(dots.Rows, dots.Products.Length, Dots.Columns);
            Kernels.Dots(rows, dots.Query, dots.Products, Device.DefaultStream);
            return;
        }

        var w = (KMeans)workload;
        Array.Clear(w.Sums);
        Array.Clear(w.Sizes);
        Kernels.Assign(
            View2D.FromSpan<float>(w.Points, w.Clusters.Length, KMeans.Axes),
            View2D.FromSpan<float>(w.Centres, KMeans.CentreCount, KMeans.Axes), w.Clusters, w.Sums, w.Sizes,
            Device.DefaultStream);
    }
}
