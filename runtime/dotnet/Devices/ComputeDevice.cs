using System.Collections.ObjectModel;
using KernelBind.Interop;

namespace KernelBind;

/// <summary>The CPU or one GPU: a place to run kernels and keep buffers. Every member is thread-safe.</summary>
/// <remarks>Two instances for one device are equal, whatever reason <see cref="ToString"/> gives.</remarks>
public sealed partial class ComputeDevice : IEquatable<ComputeDevice>
{
    // Threads may race to fill these, with equal values. Static initialisers would wrap a missing library's exception.
    private static ComputeDevice? s_cpu;
    private static ReadOnlyCollection<ComputeDevice>? s_all;

    private readonly string? _reason;
    private DeviceStream? _defaultStream;

    internal unsafe ComputeDevice(IntPtr handle, string? reason = null)
    {
        Handle = handle;
        Kind = NativeRuntime.kb_device_kind(handle);
        Name = NativeRuntime.Text(NativeRuntime.kb_device_name(handle));
        _reason = reason;
    }

    /// <summary>Gets the CPU, without loading the CUDA driver.</summary>
    /// <exception cref="KernelException">The native runtime is missing, or a setting is invalid.</exception>
    public static ComputeDevice Cpu => s_cpu ??= Enumerate().First();

    /// <summary>Gets the CPU, followed by the GPUs in CUDA's order.</summary>
    /// <exception cref="KernelException">The native runtime is missing, or a setting is invalid.</exception>
    public static IReadOnlyList<ComputeDevice> All => s_all ??= Enumerate().ToList().AsReadOnly();

    /// <summary>Gets the back end.</summary>
    public DeviceKind Kind { get; }

    /// <summary>Gets a name such as <c>cuda:0 (NVIDIA H100)</c>.</summary>
    public string Name { get; }

    /// <summary>Gets the bytes of memory that the device has. For the CPU, that is the machine's.</summary>
    public unsafe long TotalMemory
    {
        get
        {
            long bytes;
            NativeRuntime.kb_device_memory(Handle, &bytes, null).ThrowIfFailed();
            return bytes;
        }
    }

    /// <summary>Gets the bytes that are free now, with those that the runtime keeps for reuse.</summary>
    public unsafe long FreeMemory
    {
        get
        {
            long bytes;
            NativeRuntime.kb_device_memory(Handle, null, &bytes).ThrowIfFailed();
            return bytes;
        }
    }

    /// <summary>Gets CUDA's compute capability, such as 9.0. The CPU's is 0.0.</summary>
    public unsafe Version ComputeCapability
    {
        get
        {
            int major, minor;
            NativeRuntime.kb_device_capability(Handle, &major, &minor).ThrowIfFailed();
            return new Version(major, minor);
        }
    }

    /// <summary>Gets the stream of the calls that name none. Pass it to a kernel to run that on this device.</summary>
    public DeviceStream DefaultStream => _defaultStream ??= OpenStream(isDefault: true, CancellationToken.None);

    internal IntPtr Handle { get; }

    /// <summary>Tells whether two instances are the same device.</summary>
    public static bool operator ==(ComputeDevice? left, ComputeDevice? right) => left?.Handle == right?.Handle;

    /// <summary>Tells whether two instances are different devices.</summary>
    public static bool operator !=(ComputeDevice? left, ComputeDevice? right) => !(left == right);

    /// <summary>Creates a stream, whose work may overlap that of others.</summary>
    public DeviceStream CreateStream() => OpenStream(isDefault: false, CancellationToken.None);

    /// <summary>Creates a stream that a token cancels, until the stream is disposed.</summary>
    /// <param name="cancellationToken">
    /// Drops the work that has not started, and stops the CPU's between tiles and blocks. From then on the stream's
    /// calls and waits throw <see cref="OperationCanceledException"/>. A GPU finishes what it has been handed.
    /// </param>
    public DeviceStream CreateStream(CancellationToken cancellationToken) =>
        OpenStream(isDefault: false, cancellationToken);

    /// <summary>Waits for the work of all the device's streams.</summary>
    /// <exception cref="KernelException">Some of that work failed.</exception>
    public void Synchronize() => NativeRuntime.kb_device_synchronize(Handle).ThrowIfFailed();

    /// <summary>Returns a task that ends when the work queued so far, on all streams, is done.</summary>
    /// <param name="cancellationToken">Ends the wait, not the work.</param>
    public unsafe Task SynchronizeAsync(CancellationToken cancellationToken = default) => NativeTask.Run(
        (done, context, task) => NativeRuntime.kb_device_synchronize_async(Handle, done, context, task),
        parameters: "",
        pin: default,
        stream: null,
        cancellationToken);

    /// <inheritdoc/>
    public bool Equals(ComputeDevice? other) => this == other;

    /// <inheritdoc/>
    public override bool Equals(object? obj) => Equals(obj as ComputeDevice);

    /// <inheritdoc/>
    public override int GetHashCode() => Handle.GetHashCode();

    /// <summary>Returns the name and, for the device of a kernel library, why it was chosen.</summary>
    public override string ToString() => _reason is null ? Name : $"{Name}: {_reason}";

    private static IEnumerable<ComputeDevice> Enumerate()
    {
        NativeRuntime.Load();

        // The CPU is always the first device, so its absence means a failure, such as a bad setting.
        IntPtr cpu = NativeRuntime.kb_device_at(0);
        yield return cpu != IntPtr.Zero ? new ComputeDevice(cpu) : throw Status.Unavailable.ToException(parameters: "");

        for (int position = 1; NativeRuntime.kb_device_at(position) is var handle && handle != IntPtr.Zero; position++)
        {
            yield return new ComputeDevice(handle);
        }
    }

    private unsafe DeviceStream OpenStream(bool isDefault, CancellationToken token)
    {
        var call = new KernelCall(stream: null, parameters: "");
        IntPtr stream;
        Status status;
        do
        {
            status = isDefault ? NativeRuntime.kb_device_stream(Handle, &stream)
                : token.CanBeCanceled ? NativeRuntime.kb_stream_create_cancellable(Handle, &stream)
                : NativeRuntime.kb_stream_create(Handle, &stream);
        }
        while (call.ShouldRetry(status));
        return new DeviceStream(this, stream, isDefault, token);
    }
}
