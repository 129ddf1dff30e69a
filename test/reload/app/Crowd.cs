using KernelBind;
using static Reloading.Program;

namespace Reloading;

/// <summary>Eight threads make every kind of call, with graphs and cancellations, while another reloads.</summary>
internal static class Crowd
{
    private const int Threads = 8, Length = 4096, Offset = 100;

    private static readonly long[] s_results = new long[3]; // By version.
    private static volatile bool s_isOver;

    public static void SeesWholeResults() => Run(reloads: 20, checksMemory: false);

    public static void Run(int reloads, bool checksMemory)
    {
        Kernels.SetOffset(Offset);
        // A GPU's driver fills its pools over the first several hundred reloads.
        Reload(!checksMemory ? 0 : Kernels.Device.Kind == DeviceKind.Cpu ? 60 : 1000);
        (long host, long device) = Memory();
        (long hostAfter, long deviceAfter) = (host, device);
        // A pool stops growing from one part to the next, and a leak does not.
        int parts = checksMemory ? 5 : 1;
        for (int part = 1; part <= parts; part++)
        {
            Reload(reloads / parts);
            (hostAfter, deviceAfter) = Memory();
            Console.WriteLine(
                $"{reloads / parts * part} reloads: {s_results[1]} old and {s_results[2]} new results; host memory " +
                $"{(hostAfter - host) >> 10:+0;-0} KiB, device memory {(deviceAfter - device) >> 10:+0;-0} KiB");
        }

        Expect(true, s_results[1] > 0 && s_results[2] > 0);
        Expect(2, LoadedCopies());
        // Over 500 reloads, a leak of one copy of anything that a build has would be several times this.
        Expect(true, !checksMemory || (hostAfter - host < 16 << 20 && deviceAfter - device <= 8 << 20));
    }

    private static (long Host, long Device) Memory()
    {
        GC.Collect(2, GCCollectionMode.Aggressive, blocking: true, compacting: true);
        ComputeDevice device = Kernels.Device;
        device.Synchronize();
        return (Environment.WorkingSet, device.Kind == DeviceKind.Cpu ? 0 : device.TotalMemory - device.FreeMemory);
    }

    private static void Reload(int times)
    {
        s_isOver = false;
        Thread[] threads = [.. Enumerable.Range(0, Threads).Select(first => new Thread(() => Call(first)))];
        Array.ForEach(threads, thread => thread.Start());
        for (int time = 1; time <= times; time++)
        {
            int version = 1 + (time % 2);
            SwitchTo(version);
            Expect(version, Kernels.VersionUnless(false));
            long before = Interlocked.Read(ref s_results[version]);
            SpinWait.SpinUntil(() => Interlocked.Read(ref s_results[version]) >= before + Threads);
        }

        s_isOver = true;
        Array.ForEach(threads, thread => thread.Join());
    }

    private static void Call(int kind)
    {
        using DeviceStream stream = Kernels.Device.CreateStream();
        using DeviceBuffer<int> data = Kernels.Device.Allocate<int>(Length);
        int[] host = new int[Length];
        for (; !s_isOver; kind++)
        {
            (int old, int fresh) = (kind % 6) switch
            {
                0 => Do(() => Kernels.Stamp(data, stream), Offset + 1, Offset + 2),
                1 => Do(() => Kernels.TwoDigits(data, stream), 11, 22),
                2 => Do(() => Kernels.Spread(new LaunchConfig(Length / 32, 32, 128), data, stream), 1, 2),
                3 => Do(() => RunGraph(stream, data), 11, 22),
                4 => Do(() => CancelAndStamp(data), Offset + 1, Offset + 2),
                _ => Do(() => StampOnHost(host, data), Offset + 1, Offset + 2),
            };
            data.CopyTo(host);
            Expect(host[0] == old ? old : fresh, host[0]);
            Expect(-1, host.AsSpan().IndexOfAnyExcept(host[0]));
            Interlocked.Increment(ref s_results[host[0] == old ? 1 : 2]);
        }
    }

    private static (int, int) Do(Action work, int old, int fresh)
    {
        work();
        return (old, fresh);
    }

    private static void StampOnHost(int[] host, DeviceBuffer<int> data)
    {
        Kernels.SetOffset(Offset);
        Kernels.Stamp(host);
        data.CopyFrom(host);
    }

    private static void RunGraph(DeviceStream stream, DeviceBuffer<int> data)
    {
        while (true)
        {
            using KernelGraph graph = stream.Record(() => Kernels.TwoDigits(data, stream));
            try
            {
                graph.Run();
                return;
            }
            catch (InvalidOperationException stale) when (stale.Message.Contains("record it again"))
            {
                // A reload came between the two.
            }
        }
    }

    private static void CancelAndStamp(DeviceBuffer<int> data)
    {
        using var source = new CancellationTokenSource();
        using DeviceStream stream = Kernels.Device.CreateStream(source.Token);
        Kernels.Append(data, stream);
        source.Cancel();
        Throws<OperationCanceledException>(stream.Synchronize, "");
        Kernels.Stamp(data);
    }
}
