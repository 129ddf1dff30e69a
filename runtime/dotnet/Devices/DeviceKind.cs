namespace KernelBind;

/// <summary>The back end of a <see cref="ComputeDevice"/>.</summary>
public enum DeviceKind
{
    /// <summary>All the processor cores that the process may use.</summary>
    Cpu = 0,

    /// <summary>An NVIDIA GPU.</summary>
    Cuda = 1,
}
