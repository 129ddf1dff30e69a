using System.Globalization;
using KernelBind.Interop;

namespace KernelBind;

/// <summary>Sets from C# what the <c>KERNELBIND_</c> environment variables set, and takes their place.</summary>
/// <remarks>
/// Null, which each property has at first, leaves the choice to the environment. The settings hold for the whole
/// process, and are read once. After the first use of a device or a kernel, a change throws
/// <see cref="InvalidOperationException"/>. A bad value throws <see cref="ArgumentException"/>.
/// </remarks>
public static class KernelSettings
{
    private static readonly object Gate = new();
    private static string? s_device;
    private static int? s_threads;
    private static int? s_stagingMegabytes;
    private static string? s_cpuIsa;
    private static bool? s_fastPaths;

    /// <summary>Gets or sets the device of calls that name none: <c>cpu</c>, <c>cuda</c> or <c>cuda:N</c>.</summary>
    public static string? Device
    {
        get => s_device;
        set => Set("KERNELBIND_DEVICE", value, ref s_device, value);
    }

    /// <summary>Gets or sets the count of the CPU's threads, from 1 to 1024.</summary>
    public static int? Threads
    {
        get => s_threads;
        set => Set("KERNELBIND_THREADS", Text(value), ref s_threads, value);
    }

    /// <summary>Gets or sets the cap on page-locked memory for each GPU, in MiB, from 4.</summary>
    public static int? StagingMegabytes
    {
        get => s_stagingMegabytes;
        set => Set("KERNELBIND_STAGING_MB", Text(value), ref s_stagingMegabytes, value);
    }

    /// <summary>Gets or sets the widest instructions to use: <c>baseline</c>, <c>avx2</c> or <c>avx512</c>.</summary>
    public static string? CpuIsa
    {
        get => s_cpuIsa;
        set => Set("KERNELBIND_CPU_ISA", value, ref s_cpuIsa, value);
    }

    /// <summary>Gets or sets whether calls take the fast paths. Without, every view is copied whole.</summary>
    public static bool? FastPaths
    {
        get => s_fastPaths;
        set => Set("KERNELBIND_FAST_PATHS", value is bool isOn ? (isOn ? "on" : "off") : null, ref s_fastPaths, value);
    }

    private static string? Text(int? number) => number?.ToString(CultureInfo.InvariantCulture);

    private static void Set<T>(string variable, string? text, ref T stored, T value)
    {
        NativeRuntime.Load();
        lock (Gate)
        {
            byte[]? bytes = KernelCall.Text(text, nameof(value));
            Status status = NativeRuntime.kb_configure(NativeRuntime.Utf8(variable), bytes);
            stored = status == Status.Ok ? value : throw status.ToException(", value");
        }
    }
}
