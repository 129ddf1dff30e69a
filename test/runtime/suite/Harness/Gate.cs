namespace KernelBind.Tests;

/// <summary>Holds a stream up until it is opened, so that a test of order or overlap needs no clock.</summary>
internal sealed class Gate : IDisposable
{
    private readonly DeviceStream _opener = Kernels.Device.CreateStream();
    private readonly DeviceBuffer<int> _flag = Kernels.Device.Allocate<int>(1);

    // A second buffer over the flag's memory. The runtime does not know that they are the same, so a write to this one
    // does not wait for the kernel that is polling the flag.
    private readonly DeviceBuffer<int> _latch;

    /// <summary>
    /// Queues a call that waits for the gate to open and then adds 1 to each element. If the gate stays shut, the call
    /// gives up after many seconds and changes nothing.
    /// </summary>
    public Gate(DeviceBuffer<uint> data, DeviceStream? stream)
    {
        _latch = Kernels.Device.Wrap<int>(_flag.DangerousGetPointer(), 1);
        Kernels.AwaitFlag(_flag, data, Kernels.Device.Kind == DeviceKind.Cuda ? 20_000_000 : 4_000_000_000, stream);
    }

    public void Open() => _latch.Fill(1, _opener);

    public void Dispose()
    {
        Open();
        _latch.Dispose();
        _flag.Dispose();
        _opener.Dispose();
    }
}
