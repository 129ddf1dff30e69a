using System.Numerics;
using ILGPU;
using ILGPU.Algorithms;
using ILGPU.Algorithms.HistogramOperations;
using ILGPU.Algorithms.RadixSortOperations;
using ILGPU.Algorithms.ScanReduceOperations;
using ILGPU.Runtime;
using ILGPU.Runtime.Cuda;
using Dense = ILGPU.Stride1D.Dense;

namespace KernelBind.Bench;

/// <summary>ILGPU.Algorithms on the GPU, with its kernels loaded and its scratch memory kept.</summary>
internal sealed class IlgpuAlgorithms : WholeArrayContender
{
    private readonly Accelerator _gpu = IlgpuContender.SharedGpu;

    public IlgpuAlgorithms(Workload workload)
    {
        Enter();
        Run = workload switch
        {
            Sorting { Values: [] } w => SortKeys(w),
            Sorting w => SortPairs(w),
            Scanning<int> w => Scan<int, AddInt32>(w),
            Scanning<float> w => Scan<float, AddFloat>(w),
            Counting<byte> w => Count<byte, BinOfValue>(w),
            Counting<int> w => Count<int, BinOfValue>(w),
            _ => throw new NotSupportedException(),
        };
    }

    public override void Enter()
    {
        _gpu.Bind();
        CudaException.ThrowIfFailed(CudaAPI.CurrentAPI.SetCurrentContext(_gpu.NativePtr));
    }

    protected override void Wait() => _gpu.DefaultStream.Synchronize();

    private Action SortKeys(Sorting w)
    {
        var keys = Sorted(w.Keys, w.Unsorted);
        var scratch = Scratch(_gpu.ComputeRadixSortTempStorageSize<int, AscendingInt32>(w.Keys.Length));
        var sort = _gpu.CreateRadixSort<int, Dense, AscendingInt32>();
        return () => sort(_gpu.DefaultStream, keys, scratch);
    }

    private Action SortPairs(Sorting w)
    {
        ArrayView1D<int, Dense> keys = Sorted(w.Keys, w.Unsorted), values = Sorted(w.Values, w.Positions);
        var scratch = Scratch(_gpu.ComputeRadixSortPairsTempStorageSize<int, int, AscendingInt32>(w.Keys.Length));
        var sort = _gpu.CreateRadixSortPairs<int, Dense, int, Dense, AscendingInt32>();
        return () => sort(_gpu.DefaultStream, keys, values, scratch);
    }

    private Action Scan<T, TAdd>(Scanning<T> w)
        where T : unmanaged, INumber<T>
        where TAdd : struct, IScanReduceOperation<T>
    {
        ArrayView1D<T, Dense> from = In(w.Input), to = Out(w.Output);
        var scratch = Scratch(_gpu.ComputeScanTempStorageSize<T>(w.Input.Length));
        var scan = _gpu.CreateScan<T, Dense, Dense, TAdd>(ScanKind.Inclusive);
        return () => scan(_gpu.DefaultStream, from, to, scratch);
    }

    private Action Count<T, TBin>(Counting<T> w)
        where T : unmanaged, IBinaryInteger<T>
        where TBin : struct, IComputeSingleBinOperation<T, Index1D>
    {
        var (values, bins, overflow) = (In(w.Input), Out(w.Output), Scratch(1));
        return () =>
        {
            bins.MemSetToZero(_gpu.DefaultStream);
            _gpu.Histogram<T, Dense, TBin>(_gpu.DefaultStream, values, bins, overflow);
        };
    }

    private ArrayView<int> Scratch(long length) => In(new int[length]);

    private ArrayView1D<T, Dense> In<T>(T[] array) where T : unmanaged
    {
        MemoryBuffer1D<T, Dense> buffer = _gpu.Allocate1D(array);
        Buffers.Add(buffer);
        return buffer.View;
    }

    private ArrayView1D<T, Dense> Out<T>(T[] array) where T : unmanaged
    {
        ArrayView1D<T, Dense> view = In(array);
        Fetch += () => view.CopyToCPU(array);
        return view;
    }

    private ArrayView1D<int, Dense> Sorted(int[] array, int[] unsorted)
    {
        ArrayView1D<int, Dense> view = Out(array), start = In(unsorted);
        Restore += () =>
        {
            start.BaseView.CopyTo(_gpu.DefaultStream, view.BaseView);
            Wait();
        };
        return view;
    }

    internal readonly struct BinOfValue
        : IComputeSingleBinOperation<byte, Index1D>, IComputeSingleBinOperation<int, Index1D>
    {
        public Index1D ComputeHistogramBin(byte value, Index1D numBins) => value;

        public Index1D ComputeHistogramBin(int value, Index1D numBins) => value;
    }
}
