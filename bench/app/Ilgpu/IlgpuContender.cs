using System.Numerics;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using ILGPU;
using ILGPU.Algorithms;
using ILGPU.Algorithms.ScanReduceOperations;
using ILGPU.Runtime;
using ILGPU.Runtime.CPU;
using ILGPU.Runtime.Cuda;
using Floats = ILGPU.ArrayView<float>;

namespace KernelBind.Bench;

/// <summary>ILGPU used well: full optimisation, kernels loaded beforehand, buffers kept, group sizes chosen.</summary>
internal sealed class IlgpuContender : Contender
{
    private static readonly Lazy<Accelerator> Gpu = new(() => CreateGpu(Tuned()));
    private static readonly Lazy<Accelerator> Cpu = new(() => CreateCpu(Tuned()));

    private readonly Accelerator _accelerator;
    private readonly List<IDisposable> _buffers = [];
    private readonly bool _copiesEachCall;
    private readonly Action _launch;
    private Action? _queueUpload;
    private Action? _download;

    public IlgpuContender(Workload workload, bool onGpu, bool copiesEachCall = false)
    {
        _accelerator = (onGpu ? Gpu : Cpu).Value;
        _copiesEachCall = copiesEachCall;
        Enter();
        // On the GPU, the block size of the plain CUDA. On the CPU, groups of one give each core a contiguous share.
        _launch = Bind(workload, group: onGpu ? 256 : 1);
    }

    public static Accelerator SharedGpu => Gpu.Value;

    /// <summary>Starts ILGPU and runs one kernel, with as little setup as it allows.</summary>
    public static void RunOnce(float[] data, bool onGpu)
    {
        Accelerator accelerator = onGpu ? CreateGpu(Context.Create()) : CreateCpu(Context.Create());
        var affine = accelerator.LoadAutoGroupedStreamKernel<Index1D, Floats, float, float>(IlgpuKernels.Affine);
        using MemoryBuffer1D<float, Stride1D.Dense> buffer = accelerator.Allocate1D(data);
        affine(data.Length, buffer.View, Affine.Scale, Affine.Offset);
        buffer.CopyToCPU(data);
    }

    public override void Enter()
    {
        _accelerator.Bind();
        // ILGPU has a context of its own, and assumes that it stays current once bound.
        if (_accelerator is CudaAccelerator)
        {
            CudaException.ThrowIfFailed(CudaAPI.CurrentAPI.SetCurrentContext(_accelerator.NativePtr));
        }
    }

    public override void Upload()
    {
        _queueUpload?.Invoke();
        Wait();
    }

    public override void Download() => _download?.Invoke();

    public override void Dispose()
    {
        _buffers.ForEach(buffer => buffer.Dispose());
        base.Dispose();
    }

    protected override void Call()
    {
        if (_copiesEachCall)
        {
            _queueUpload?.Invoke();
        }
        _launch();
        if (_copiesEachCall)
        {
            Download();
        }
    }

    protected override void Wait() => _accelerator.DefaultStream.Synchronize();

    private static Context.Builder Tuned() => Context.Create().Optimize(OptimizationLevel.O2).EnableAlgorithms();

    private static CudaAccelerator CreateGpu(Context.Builder builder)
    {
        // ILGPU asks for libcuda.so, a link that hosts with only the driver may lack.
        AssemblyLoadContext.Default.ResolvingUnmanagedDll += (_, name) =>
            name == "cuda" && NativeLibrary.TryLoad(Cuda.Driver, out nint driver) ? driver : 0;
        return builder.Cuda().ToContext().CreateCudaAccelerator(0);
    }

    private static CPUAccelerator CreateCpu(Context.Builder builder)
    {
        // The default device runs four threads at a time, whatever the machine has.
        CPUDevice device = new(numThreadsPerWarp: 2, numWarpsPerMultiprocessor: 1, Environment.ProcessorCount);
        return device.CreateCPUAccelerator(builder.CPU(device).ToContext(), CPUAcceleratorMode.Parallel);
    }

    private Action Bind(Workload workload, int group)
    {
        Accelerator on = _accelerator;
        switch (workload)
        {
            case Affine w:
                var affine = on.LoadImplicitlyGroupedStreamKernel<Index1D, Floats, float, float>(
                    IlgpuKernels.Affine, group);
                Floats data = Out(w.Data);
                return () => affine(w.Data.Length, data, Affine.Scale, Affine.Offset);
            case Increments w:
                var increment = on.LoadImplicitlyGroupedStreamKernel<Index1D, Floats, float, float>(
                    IlgpuKernels.Affine, group);
                Floats incremented = Out(w.Data);
                return () =>
                {
                    for (int call = 0; call < Increments.Count; call++)
                    {
                        increment(w.Data.Length, incremented, 1, 1);
                    }
                };
            case Saxpy w:
                var saxpy = on.LoadImplicitlyGroupedStreamKernel<Index1D, float, Floats, Floats>(
                    IlgpuKernels.Saxpy, group);
                Floats x = In(w.X), y = Out(w.Y);
                return () => saxpy(w.Y.Length, Saxpy.A, x, y);
            case Total w:
                Floats terms = In(w.X), sum = Out(w.Sum);
                var reduce = on.CreateReduction<float, Stride1D.Dense, AddFloat>();
                return () => reduce(on.DefaultStream, terms, sum);
            case Invert w:
                var invert = on.LoadImplicitlyGroupedStreamKernel<Index1D, ArrayView<byte>>(IlgpuKernels.Invert, group);
                ArrayView<byte> inverted = Out(w.Data);
                return () => invert(w.Data.Length, inverted);
            case ToFloat w:
                var toFloat = on.LoadImplicitlyGroupedStreamKernel<Index1D, ArrayView<byte>, Floats>(
                    IlgpuKernels.ToFloat, group);
                ArrayView<byte> bytes = In(w.Input);
                Floats floats = Out(w.Result);
                return () => toFloat(w.Result.Length, bytes, floats);
            case Brighten w:
                var brighten = on.LoadImplicitlyGroupedStreamKernel<Index2D, int, Floats, Floats, float>(
                    IlgpuKernels.Brighten, group);
                Floats dark = In(w.Image), bright = Out(w.Result);
                return () => brighten(new Index2D(w.N), w.N, dark, bright, Brighten.Gain);
            case BlackScholes w:
                var blackScholes =
                    on.LoadImplicitlyGroupedStreamKernel<Index1D, Floats, Floats, Floats, Floats, float, float>(
                        IlgpuKernels.BlackScholes, group);
                Floats spot = In(w.Spot), strike = In(w.Strike), years = In(w.Years), price = Out(w.Price);
                return () => blackScholes(
                    w.Price.Length, spot, strike, years, price, BlackScholes.Rate, BlackScholes.Volatility);
            case ImageFilter w:
                var filter = on.LoadImplicitlyGroupedStreamKernel<Index2D, int, Floats, Floats>(
                    w is Blur ? IlgpuKernels.Blur : IlgpuKernels.Median, group);
                Floats from = In(w.Image), to = Out(w.Result);
                return () => filter(new Index2D(w.N), w.N, from, to);
            case RayTracing w:
                var trace = on.LoadImplicitlyGroupedStreamKernel<Index2D, int, ArrayView<Quad>, Floats>(
                    IlgpuKernels.Trace, group);
                ArrayView<Quad> spheres = In<Vector4>(w.Spheres).Cast<Quad>();
                Floats picture = Out(w.Image);
                return () => trace(new Index2D(w.N), w.N, spheres, picture);
            case Blocks w:
                var blocks = on.LoadStreamKernel(IlgpuBlocks.Of(w.Kernel));
                Floats before = In(w.From), after = Out(w.To);
                return () => blocks((w.To.Length / IlgpuBlocks.Threads, IlgpuBlocks.Threads), before, after);
            case Multiply { IsTiled: true } w:
                var tiled = on.LoadStreamKernel<int, Floats, Floats, Floats>(IlgpuBlocks.MultiplyTiled);
                Floats left = In(w.A), right = In(w.B), product = Out(w.C);
                return () => tiled((new Index2D(w.N / 16), new Index2D(16)), w.N, left, right, product);
            case Multiply w:
                var multiply = on.LoadImplicitlyGroupedStreamKernel<Index2D, int, Floats, Floats, Floats>(
                    IlgpuKernels.Multiply, group);
                Floats a = In(w.A), b = In(w.B), c = Out(w.C);
                return () => multiply(new Index2D(w.N), w.N, a, b, c);
            case NBody w:
                var nBody = on.LoadImplicitlyGroupedStreamKernel<Index1D, int, ArrayView<Quad>, ArrayView<Quad>, float>(
                    IlgpuKernels.NBody, group);
                ArrayView<Quad> bodies = In<Vector4>(w.Bodies).Cast<Quad>(), pull = Out<Vector4>(w.Pull).Cast<Quad>();
                return () => nBody(w.Pull.Length, w.Pull.Length, bodies, pull, NBody.Softening);
            case Mandelbrot w:
                var mandelbrot =
                    on.LoadImplicitlyGroupedStreamKernel<Index2D, int, ArrayView<int>, float, float, float, int>(
                        IlgpuKernels.Mandelbrot, group);
                ArrayView<int> counts = Out(w.Counts);
                return () => mandelbrot(new Index2D(w.N), w.N, counts, w.Left, w.Top, w.Step, Mandelbrot.Limit);
            default:
                throw new NotSupportedException(workload.GetType().Name);
        }
    }

    private ArrayView<T> In<T>(T[] array) where T : unmanaged
    {
        ArrayView<T> view = Allocate<T>(array.Length);
        view.CopyFromCPU(_accelerator.DefaultStream, new ReadOnlySpan<T>(array));
        return view;
    }

    private unsafe ArrayView<T> Out<T>(T[] array) where T : unmanaged
    {
        ArrayView<T> view = Allocate<T>(array.Length);
        AcceleratorStream stream = _accelerator.DefaultStream;
        // A copy from pageable memory has read its source by the time it returns, so nothing need wait for it.
        _queueUpload = () =>
        {
            fixed (T* first = array)
            {
                view.CopyFromCPUUnsafeAsync(stream, ref *first, array.Length);
            }
        };
        _download = () =>
        {
            fixed (T* first = array)
            {
                view.CopyToCPU(stream, ref *first, array.Length);
            }
        };
        return view;
    }

    private ArrayView<T> Allocate<T>(int length) where T : unmanaged
    {
        MemoryBuffer1D<T, Stride1D.Dense> buffer = _accelerator.Allocate1D<T>(length);
        _buffers.Add(buffer);
        return buffer.View;
    }
}
