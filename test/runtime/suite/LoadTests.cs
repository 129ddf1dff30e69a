using System.Diagnostics;

namespace KernelBind.Tests;

/// <summary>Many threads, mixed calls, forced collections and careless disposal.</summary>
internal static class LoadTests
{
    private const int Threads = 32;
    private const long MiB = 1 << 20;

    private static ComputeDevice Device => Kernels.Device;

    [Test]
    public static void MixedCallsStayRight() => Data.OnThreads(Threads, thread => Work(new Random(thread), 200));

    [Test]
    public static void AnInPlaceCallOnMoreBytesThanAnIntCounts()
    {
        uint[] data = GC.AllocateUninitializedArray<uint>((1 << 29) + 1003);
        for (int k = 0; k < data.Length; k++)
        {
            data[k] = (uint)k;
        }

        Kernels.Step(data, 1);
        int right = 0;
        while (right < data.Length && data[right] == Stepped((uint)right))
        {
            right++;
        }

        Check.Equal(data.Length, right);
    }

    /// <summary>Makes that many calls in ten rounds. Memory must not grow after the third.</summary>
    public static void Soak(int calls)
    {
        (long Host, long Gpu) settled = default;
        for (int round = 1; round <= 10; round++)
        {
            Data.OnThreads(Threads, thread => Work(new Random(round * Threads + thread), calls / 10 / Threads));
            GC.Collect(GC.MaxGeneration, GCCollectionMode.Aggressive, blocking: true, compacting: true);
            GC.WaitForPendingFinalizers();
            Device.Synchronize();
            using Process process = Process.GetCurrentProcess();
            long freeOnGpu = Device.Kind == DeviceKind.Cuda ? CudaDriver.FreeBytes : 0;
            (long Host, long Gpu) used = (process.WorkingSet64, -freeOnGpu);
            settled = round <= 3 ? used : settled;
            (long host, long gpu) = ((used.Host - settled.Host) / MiB, (used.Gpu - settled.Gpu) / MiB);
            Console.WriteLine($"Round {round}: {used.Host / MiB} MiB; grown by {host} MiB, and {gpu} MiB on the GPU");
            Check.That(host <= 64 && gpu <= 64);
        }
    }

    private static uint Stepped(uint value) => value * 3 + 1;

    // Each round makes one kernel call or more.
    private static void Work(Random random, int rounds)
    {
        for (int round = 0; round < rounds; round++)
        {
            uint first = (uint)random.Next();
            uint[] data = Data.Make(random.Next(200) == 0 ? 100_000 : random.Next(1, 300), k => first + (uint)k);
            uint[] expected = Array.ConvertAll(data, Stepped);
            DeviceStream? stream = random.Next(16) == 0 ? Device.CreateStream() : null;
            IDisposable? owner = StepSomehow(random.Next(10), data, stream);
            Check.Elements(expected, data);

            // The finalizer gets the rest.
            foreach (IDisposable? each in new[] { owner, stream }.Where(_ => random.Next(4) > 0))
            {
                each?.Dispose();
            }

            if (random.Next(1000) == 0)
            {
                GC.Collect();
            }
        }
    }

    private static KernelGraph StepInGraph(uint[] data, DeviceStream stream)
    {
        using DeviceBuffer<uint> buffer = Device.Upload(data);
        using DeviceBuffer<int> other = Device.Allocate<int>(data.Length);
        KernelGraph graph = stream.Record(() =>
        {
            Kernels.Step(buffer, 1, stream);
            Cuda.SubtractSum(other, stream);
        });
        graph.Run();
        buffer.CopyTo(data);
        if (data.Length % 16 == 0)
        {
            Device.Synchronize();  // Other threads are recording meanwhile.
        }

        graph.Run();
        return graph;
    }

    private static void CancelSomeSteps(int length)
    {
        using var source = new CancellationTokenSource();
        using DeviceStream stream = Device.CreateStream(source.Token);
        using DeviceBuffer<uint> buffer = Device.Allocate<uint>(length);
        using DeviceMark start = stream.Mark();
        for (int call = 0; call < 4; call++)
        {
            Kernels.Step(buffer, 1, stream);
        }

        source.Cancel();
        Check.Throws<OperationCanceledException>(stream.Synchronize);
        Check.That(buffer.ToArray().All(value => value is 0 or 1 or 4 or 13 or 40));
    }

    // Returns what it made, perhaps with work still queued.
    private static IDisposable? StepSomehow(int how, uint[] data, DeviceStream? stream)
    {
        switch (how)
        {
            case 0 or 1:
                DeviceBuffer<uint> buffer = Device.Allocate<uint>(data.Length);
                buffer.CopyFrom(data);
                Kernels.Step(buffer, 1, stream);
                if (how == 0)
                {
                    buffer.CopyTo(data);
                }
                else
                {
                    buffer.CopyToAsync(data).GetAwaiter().GetResult();
                }

                Kernels.Step(buffer, 1, stream);
                return buffer;
            case 2:
                var synced = new SyncedArray<uint>(data);
                Kernels.Step(synced, 1, stream);
                synced.Synchronize();
                return synced;
            case 3:
                float[] terms = Array.ConvertAll(data, value => (float)(value % 8));
                Check.Equal(terms.Sum(), Kernels.Total(terms, stream));
                break;
            case 4:
                Check.Rejects("b", () => Kernels.Add(new int[2], new int[3], new int[2], stream));
                break;
            case 5:
                return StepInGraph(data, stream ?? Device.DefaultStream);
            case 6:
                CancelSomeSteps(data.Length);
                break;
        }

        Kernels.Step(data, 1, stream);
        return null;
    }
}
