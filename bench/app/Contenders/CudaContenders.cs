using System.Diagnostics;

namespace KernelBind.Bench;

/// <summary>A contender from native/cuda.cu, with the memory that it allocated.</summary>
internal abstract class CudaContender : HandWritten
{
    private readonly List<nint> _deviceMemory = [];
    private readonly List<nint> _pinnedMemory = [];
    private (nint Host, nint Device, nint Bytes) _output;

    protected CudaContender() => Check(Cuda.Enter());

    public override void Enter() => Check(Cuda.Enter());

    public override void Upload() => CopyNow(_output.Device, _output.Host, _output.Bytes);

    public override void Download() => CopyNow(_output.Host, _output.Device, _output.Bytes);

    public override void Dispose()
    {
        _deviceMemory.ForEach(memory => Check(Cuda.FreeDevice(memory)));
        _pinnedMemory.ForEach(memory => Check(Cuda.FreePinned(memory)));
        base.Dispose();
    }

    protected override void Wait() => Check(Cuda.Synchronize());

    protected override unsafe nint Place<T>(T[] array, bool isOutput)
    {
        nint bytes = (nint)array.Length * sizeof(T), host = Pin(array), device = AllocateDevice(bytes);
        if (isOutput)
        {
            _output = (host, device, bytes);
        }
        else
        {
            CopyNow(device, host, bytes);
        }
        return device;
    }

    protected void QueueUpload() => Check(Cuda.Copy(_output.Device, _output.Host, _output.Bytes));

    protected nint AllocateDevice(nint bytes)
    {
        Check(Cuda.AllocateDevice(out nint memory, bytes));
        _deviceMemory.Add(memory);
        Check(Cuda.Scramble(memory, bytes));
        return memory;
    }

    protected nint AllocatePinned(nint bytes)
    {
        Check(Cuda.AllocatePinned(out nint memory, bytes));
        _pinnedMemory.Add(memory);
        Check(Cuda.Scramble(memory, bytes));
        return memory;
    }

    private void CopyNow(nint to, nint from, nint bytes)
    {
        if (bytes > 0)
        {
            Check(Cuda.Copy(to, from, bytes));
            Wait();
        }
    }
}

/// <summary>The same body as plain CUDA, on data that stays on the device.</summary>
internal sealed class CudaOnBuffers : CudaContender
{
    private readonly Action _launch;

    public CudaOnBuffers(Workload workload) => _launch = Bind(Cuda.LoadLibrary(), workload);

    protected override void Call() => _launch();
}

/// <summary>Plain CUDA, in place on an array, through a device buffer that is kept.</summary>
internal sealed class CudaOnArray : CudaContender
{
    private readonly Action _launch;

    public CudaOnArray(Affine workload) => _launch = Bind(Cuda.LoadLibrary(), workload);

    protected override void Call()
    {
        QueueUpload();
        _launch();
        Download();
    }
}

/// <summary>What the tutorials teach: allocate, copy, launch, copy and free, in every call.</summary>
internal sealed class TutorialWrapper(Affine workload) : CudaContender
{
    protected override void Call() =>
        Check(Cuda.TutorialAffine(workload.Data.Length, workload.Data, Affine.Scale, Affine.Offset));
}

internal enum CopyKind
{
    Upload,
    Download,
    BothWays,
    OnDevice,
}

/// <summary>The hardware's limit: a bare copy that moves as many bytes as the workload does.</summary>
internal sealed class BareCopy : CudaContender
{
    private readonly Func<nint> _copy;

    public BareCopy(CopyKind kind, Workload workload)
    {
        // A copy on the device reads each byte and writes it; a two-way copy moves half the bytes each way.
        nint bytes = (nint)(kind is CopyKind.BothWays or CopyKind.OnDevice ? workload.Bytes / 2 : workload.Bytes);
        nint from = kind is CopyKind.Upload or CopyKind.BothWays ? AllocatePinned(bytes) : AllocateDevice(bytes);
        nint to = kind is CopyKind.Download ? AllocatePinned(bytes) : AllocateDevice(bytes);
        if (kind is CopyKind.BothWays)
        {
            nint backFrom = AllocateDevice(bytes), backTo = AllocatePinned(bytes);
            _copy = () => Cuda.CopyBothWays(to, from, backTo, backFrom, bytes);
        }
        else
        {
            _copy = () => Cuda.Copy(to, from, bytes);
        }
    }

    public override bool IsVerified => false;

    protected override void Call() => Check(_copy());
}

/// <summary>The least that a launch can cost: empty kernels, launched from a native loop.</summary>
internal sealed class EmptyLaunch : CudaContender
{
    public override bool IsVerified => false;

    public override double Time(int calls)
    {
        long start = Stopwatch.GetTimestamp();
        Check(Cuda.LaunchEmpty(calls));
        Wait();
        return SecondsSince(start);
    }

    protected override void Call() => Check(Cuda.LaunchEmpty(1));
}
