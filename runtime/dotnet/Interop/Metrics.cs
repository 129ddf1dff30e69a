#if NET
using System.Diagnostics.Metrics;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

namespace KernelBind.Interop;

/// <summary>Shows the native runtime's totals as the meter <c>KernelBind</c>. Only a listener has them read.</summary>
/// <remarks>
/// Creating a meter adds 10 ms to a program's start. A listener has to load the assembly that meters are in, so the
/// meter is created only once that has been loaded.
/// </remarks>
internal static class Metrics
{
    private static int s_isPublished;

    public static void PublishWhenWanted()
    {
        AppDomain.CurrentDomain.AssemblyLoad += OnAssemblyLoad;
        if (AssemblyLoadContext.GetLoadContext(typeof(Metrics).Assembly) is { IsCollectible: true } plugin)
        {
            plugin.Unloading += _ => AppDomain.CurrentDomain.AssemblyLoad -= OnAssemblyLoad;
        }

        // A program that was compiled ahead of time loads no assemblies.
        bool isWanted = !RuntimeFeature.IsDynamicCodeSupported;
        foreach (System.Reflection.Assembly loaded in AppDomain.CurrentDomain.GetAssemblies())
        {
            isWanted |= HasMeters(loaded);
        }

        if (isWanted)
        {
            Publish();
        }
    }

    private static bool HasMeters(System.Reflection.Assembly assembly) =>
        assembly.FullName?.StartsWith("System.Diagnostics.DiagnosticSource,", StringComparison.Ordinal) == true;

    private static void OnAssemblyLoad(object? sender, AssemblyLoadEventArgs load)
    {
        if (HasMeters(load.LoadedAssembly))
        {
            Publish();
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Publish()
    {
        if (Interlocked.Exchange(ref s_isPublished, 1) == 0)
        {
            AppDomain.CurrentDomain.AssemblyLoad -= OnAssemblyLoad;
            Instruments.Create();
        }
    }

    // A class of its own, so that compiling the methods above does not load the meters' assembly.
    private static class Instruments
    {
        public static void Create()
        {
            var meter = new Meter("KernelBind");
            meter.CreateObservableCounter("kernelbind.calls", Calls, "{call}", "Calls of kernels and host functions.");
            meter.CreateObservableCounter("kernelbind.copied", Copied, "By", "Bytes copied to, from or on a device.");
            meter.CreateObservableUpDownCounter(
                "kernelbind.memory.usage", Memory, "By", "Memory held by buffers, textures and graphs.");
            if (AssemblyLoadContext.GetLoadContext(typeof(Metrics).Assembly) is { IsCollectible: true } plugin)
            {
                plugin.Unloading += _ => meter.Dispose();
            }
        }

        private static IEnumerable<Measurement<long>> Calls() =>
            Devices().Select(device => new Measurement<long>(device.Usage.Calls, device.Tag));

        private static IEnumerable<Measurement<long>> Memory() =>
            Devices().Select(device => new Measurement<long>(device.Usage.BytesInUse, device.Tag));

        private static IEnumerable<Measurement<long>> Copied()
        {
            foreach ((KeyValuePair<string, object?> tag, NativeUsage usage) in Devices())
            {
                yield return new(usage.BytesToDevice, tag, new("direction", "to_device"));
                yield return new(usage.BytesToHost, tag, new("direction", "to_host"));
                yield return new(usage.BytesOnDevice, tag, new("direction", "on_device"));
            }
        }

        // The CPU, and the GPUs that have been used.
        private static unsafe List<(KeyValuePair<string, object?> Tag, NativeUsage Usage)> Devices()
        {
            List<(KeyValuePair<string, object?>, NativeUsage)> devices = [];
            NativeUsage usage;
            try
            {
                for (int position = 0; NativeRuntime.kb_usage_at(position, &usage) == Status.Ok; position++)
                {
                    if (position == 0 || usage != default)
                    {
                        devices.Add((new("device", position == 0 ? "cpu" : $"cuda:{position - 1}"), usage));
                    }
                }
            }
            catch (EntryPointNotFoundException)
            {
                // Another plugin has loaded an older runtime, which keeps no totals.
            }

            return devices;
        }
    }
}

/// <summary>The C API's <c>kb_usage</c>.</summary>
internal readonly record struct NativeUsage(
    long Calls, long BytesToDevice, long BytesToHost, long BytesOnDevice, long BytesInUse);
#endif
