namespace KernelBind.Bench;

/// <summary>kernelbind, making many small calls on device buffers: one by one, or as a graph.</summary>
internal sealed class ManyCalls : OnBuffers
{
    private readonly KernelGraph? _graph;

    public ManyCalls(ComputeDevice device, Workload workload, bool asGraph) : base(device)
    {
        Action calls = workload is Poisson poisson ? Bind(poisson) : Bind((Increments)workload);
        _graph = asGraph ? device.DefaultStream.Record(calls) : null;
        Run = _graph is null ? calls : () => _graph.Run();
    }

    public override void Dispose()
    {
        _graph?.Dispose();
        base.Dispose();
    }

    private Action Bind(Increments workload)
    {
        DeviceBuffer<float> data = Out(workload.Data);
        return () =>
        {
            for (int call = 0; call < Increments.Count; call++)
            {
                Kernels.Affine(data, 1, 1);
            }
        };
    }

    private Action Bind(Poisson w)
    {
        DeviceBuffer<int> starts = In(w.Starts), columns = In(w.Columns);
        DeviceBuffer<double> values = In(w.Values), b = In(w.B), r = In(w.B), p = In(w.B), q = In(w.B), x = Out(w.X);
        DeviceBuffer<double> scalars = In(new double[3]);
        double squaredLength = Poisson.Dot(w.B, w.B);
        return () =>
        {
            b.CopyTo(r);
            b.CopyTo(p);
            x.Clear();
            scalars.Slice(0, 1).Fill(squaredLength);
            for (int iteration = 0; iteration < Poisson.Iterations; iteration++)
            {
                View<double> rr = scalars.Slice(iteration % 2, 1), nextRr = scalars.Slice(1 - (iteration % 2), 1);
                View<double> pq = scalars.Slice(2, 1);
                Solver.MultiplyInto(starts, columns, values, p, q, pq);
                Solver.DescendInto(p, q, rr, pq, x, r, nextRr);
                Solver.Turn(r, rr, nextRr, p);
            }
        };
    }
}

/// <summary>The same kernels in a CUDA graph that is written by hand.</summary>
internal sealed class CudaGraph : CudaContender
{
    private readonly nint _graph;

    public CudaGraph(Increments workload) => Check(Cuda.RecordIncrements(
        out _graph, Increments.Count, workload.Data.Length, Place(workload.Data, isOutput: true)));

    public override void Dispose()
    {
        Check(Cuda.DestroyGraph(_graph));
        base.Dispose();
    }

    protected override void Call() => Check(Cuda.LaunchGraph(_graph));
}
