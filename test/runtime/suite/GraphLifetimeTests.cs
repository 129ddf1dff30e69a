using System.Runtime.CompilerServices;

namespace KernelBind.Tests;

/// <summary>A graph's runs among other work, and what it keeps alive.</summary>
internal static class GraphLifetimeTests
{
    private static ComputeDevice Device => Kernels.Device;

    [Test]
    public static void RunsKeepTheirOrderWithOtherWorkOnTheBuffers()
    {
        using DeviceStream first = Device.CreateStream(), second = Device.CreateStream(), third = Device.CreateStream();
        using DeviceBuffer<uint> data = Device.Allocate<uint>(1000);
        using KernelGraph graph = first.Record(() => Kernels.Step(data, 1, first));
        using (new Gate(data, second))
        {
            graph.Run();
            Kernels.Step(data, 2, second);
            graph.Run(third);
            Kernels.Step(data, 3);
        }

        Check.Elements(Enumerable.Repeat((((((((1u * 3) + 1) * 3) + 2) * 3) + 1) * 3) + 3, 1000), data.ToArray());
    }

    [Test]
    public static IEnumerable<Case> ItsPartsCanBeDisposedInAnyOrder() =>
        from order in (string[])["gsb", "gbs", "sgb", "sbg", "bgs", "bsg"]
        select new Case(order, () =>
        {
            using DeviceStream holder = Device.CreateStream();
            using DeviceBuffer<uint> result = Device.Allocate<uint>(1000);
            DeviceStream stream = Device.CreateStream();
            DeviceBuffer<uint> buffer = Device.Allocate<uint>(1000);
            KernelGraph graph = stream.Record(() =>
            {
                Kernels.Step(buffer, 1, stream);
                buffer.CopyTo(result, stream);
            });

            using var gate = new Gate(result, holder);
            uint expected = 0;
            foreach (char part in order)
            {
                if (order.IndexOf(part) <= order.IndexOf('g'))
                {
                    graph.Run();
                    expected = (expected * 3) + 1;
                }

                (part == 'g' ? graph : part == 's' ? (IDisposable)stream : buffer).Dispose();
                Device.Allocate<uint>(1000).Dispose();  // It would get memory that was freed too soon.
            }

            gate.Open();
            Check.Elements(Enumerable.Repeat(expected, 1000), result.ToArray());
            Check.Throws<ObjectDisposedException>(() => graph.Run());
        });

    [Test]
    public static void TheCallersMemoryIsKeptFromTheCollectorButNotFromDispose()
    {
        using DeviceBuffer<int> memory = Device.Upload([1]), result = Device.Allocate<int>(1);
        using (KernelGraph graph = RecordOnGarbage(memory, result))
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            graph.Run();
            Check.Elements([3], result.ToArray());
        }

        DeviceBuffer<int> wrapped = Device.Wrap<int>(memory.DangerousGetPointer(), 1);
        var synced = new SyncedArray<int>(1);
        using KernelGraph first = Device.DefaultStream.Record(() => Cuda.CountUp(wrapped));
        using KernelGraph second = Device.DefaultStream.Record(() => Cuda.CountUp(synced));
        wrapped.Dispose();
        synced.Dispose();
        Check.Throws<ObjectDisposedException>(() => first.Run(), "wrapped memory");
        Check.Throws<ObjectDisposedException>(() => second.Run(), "synced array");
    }

    // CUDA waits for the whole device in some of these, which it must not do during a capture.
    [Test]
    public static void RecordingDoesNotDisturbOtherThreads() => Data.OnThreads(6, thread =>
    {
        using DeviceBuffer<int> data = Device.Upload([1]);
        Action[] rounds =
        [
            () => Device.AllocatePinned<int>(1000).Dispose(),
            () => Device.CreateTexture<float>(16, 16).Dispose(),
            Check.IsBuiltIn ? () => Cuda.ThroughCudaMalloc(data, fail: false) : Device.Synchronize,
            Device.Synchronize,
            Record,
            Record,
        ];
        for (int round = 0; round < 40; round++)
        {
            rounds[thread]();
        }

        Check.Elements([thread < 4 ? 1 : 201], data.ToArray());

        void Record()
        {
            using KernelGraph graph = Device.DefaultStream.Record(() =>
            {
                for (int call = 0; call < 5; call++)
                {
                    Cuda.AddOneAndPeek(data, peeks: false);
                }
            });
            graph.Run();
        }
    });

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static KernelGraph RecordOnGarbage(DeviceBuffer<int> memory, DeviceBuffer<int> result)
    {
        DeviceBuffer<int> wrapped = Device.Wrap<int>(memory.DangerousGetPointer(), 1);
        return Device.DefaultStream.Record(() => Kernels.Add(wrapped, new SyncedArray<int>([2]), result));
    }
}
