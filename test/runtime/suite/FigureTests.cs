using System.Diagnostics;
using System.Diagnostics.Metrics;

namespace KernelBind.Tests;

/// <summary>Marks, a device's figures, and the meter.</summary>
internal static class FigureTests
{
    private static ComputeDevice Device => Kernels.Device;

    // The gate is shut for the whole of the inner interval, and the marks lie within the outer one.
    [Test]
    public static void MarksTimeTheWorkBetweenThem()
    {
        using DeviceStream stream = Device.CreateStream();
        using DeviceBuffer<uint> data = Device.Allocate<uint>(1);
        var outer = Stopwatch.StartNew();
        using DeviceMark start = stream.Mark();
        Check.Equal(TimeSpan.Zero, start.Since(start));
        var inner = Stopwatch.StartNew();
        using var gate = new Gate(data, stream);
        using DeviceMark end = stream.Mark();
        Thread.Sleep(20);
        inner.Stop();
        gate.Open();
        TimeSpan between = end.Since(start);
        Check.That(between >= inner.Elapsed * 0.99 && between <= outer.Elapsed * 1.01);
        Check.Equal(-between, start.Since(end));
    }

    [Test]
    public static void BadMarksAreRefused()
    {
        using DeviceMark mark = Device.DefaultStream.Mark(), onCpu = ComputeDevice.Cpu.DefaultStream.Mark();
        Check.Rejects("earlier", () => mark.Since(null!));
        if (Device.Kind == DeviceKind.Cuda)
        {
            Check.Rejects("earlier", () => mark.Since(onCpu), "is on cpu");
        }

        onCpu.Dispose();
        Check.Throws<ObjectDisposedException>(() => mark.Since(onCpu));
    }

    [Test]
    public static void TheCpuHasItsFigures()
    {
        ComputeDevice cpu = ComputeDevice.Cpu;
        Check.Equal(new Version(0, 0), cpu.ComputeCapability);
        Check.That(cpu.TotalMemory >= GC.GetGCMemoryInfo().TotalAvailableMemoryBytes);
        Check.That(cpu.FreeMemory > 0 && cpu.FreeMemory <= cpu.TotalMemory);
    }

    [Test]
    public static void AGpusFreeMemoryFollowsItsBuffers()
    {
        const long GiB = 1 << 30;
        Check.SkipUnlessOnGpu();
        Check.That(Device.ComputeCapability >= new Version(5, 0));
        Device.Synchronize();
        long before = Device.FreeMemory;
        using (Device.Allocate<byte>(GiB))
        {
            Check.Close(1, (double)(before - Device.FreeMemory) / GiB, 0.1);
        }

        Device.Synchronize();
        Check.Close(0, (double)(before - Device.FreeMemory) / GiB, 0.1);
        Check.That(before <= Device.TotalMemory);
    }

    [Test]
    public static void NoMeterIsMadeUntilSomeoneCouldListen() => Child.Run("", static () =>
    {
        Kernels.Square(new float[1]);
        Check.That(!AppDomain.CurrentDomain.GetAssemblies().Any(each => each.FullName!.Contains("DiagnosticSource")));
        Check.Equal(1, Totals()["kernelbind.calls"]);
    });

    [Test]
    public static void TheMeterCountsCallsCopiesAndMemory() => Child.Run("", static () =>
    {
        Check.Equal(0, Totals().Count);
        using (DeviceBuffer<int> a = Device.Upload(new int[100]), b = Device.Allocate<int>(100))
        {
            using KernelGraph graph = Device.DefaultStream.Record(() =>
            {
                Cuda.CountUp(a);
                a.CopyTo(b);
            });
            graph.Run();
            graph.Run();
            Cuda.SwapContents(a, b);
            a.Slice(0, 10).CopyTo(new int[10]);
            Cuda.CountUp(new int[1000]);
            Dictionary<string, long> totals = Totals();
            int staged = Device.Kind == DeviceKind.Cuda ? 4000 : 0;
            Check.Equal(4, totals["kernelbind.calls"]);
            Check.Equal(400 + staged, totals["kernelbind.copied to_device"]);
            Check.Equal(40 + staged, totals["kernelbind.copied to_host"]);
            Check.Equal(800, totals["kernelbind.copied on_device"]);
            Check.Equal(800, totals["kernelbind.memory.usage"]);
        }

        Device.Synchronize();
        Check.Equal(0, Totals()["kernelbind.memory.usage"]);
    });

    // By instrument and direction, for all devices together.
    private static Dictionary<string, long> Totals()
    {
        Dictionary<string, long> totals = [];
        using var listener = new MeterListener();
        listener.InstrumentPublished = (instrument, self) =>
        {
            if (instrument.Meter.Name == "KernelBind")
            {
                self.EnableMeasurementEvents(instrument);
            }
        };
        listener.SetMeasurementEventCallback<long>((instrument, value, tags, _) =>
        {
            Check.That(tags[0].Key == "device" && (value == 0 || Device.Name.StartsWith($"{tags[0].Value} ", default)));
            string key = tags.Length > 1 ? $"{instrument.Name} {tags[1].Value}" : instrument.Name;
            totals[key] = totals.GetValueOrDefault(key) + value;
        });
        listener.Start();
        listener.RecordObservableInstruments();
        return totals;
    }
}
