using System.Runtime.CompilerServices;

namespace KernelBind.Tests;

/// <summary>Order, lifetime and threads. <c>Churn</c> keeps a device busy while the calls after it are made.</summary>
internal static class StreamTests
{
    private const int Length = 1024;

    private static ComputeDevice Device => Kernels.Device;

    // About as long on both.
    private static int Rounds => Device.Kind == DeviceKind.Cuda ? 1_000_000 : 10_000;

    [Test]
    public static void CallsThatShareABufferKeepTheirOrderAcrossStreams()
    {
        using DeviceStream first = Device.CreateStream(), second = Device.CreateStream();
        using DeviceBuffer<uint> buffer = Device.Allocate<uint>(Length);
        uint expected = 0;
        DeviceStream?[] streams = [first, second, null, second, first, null];
        foreach (DeviceStream? stream in streams)
        {
            Kernels.Churn(buffer, Rounds, stream);
            Kernels.Step(buffer, 5, first);
            expected = (Churned(expected) * 3) + 5;
        }

        CheckAll(expected, buffer.ToArray());
    }

    [Test]
    public static void AWriteWaitsForAnEarlierReadOnAnotherStream()
    {
        using DeviceStream reader = Device.CreateStream(), writer = Device.CreateStream();
        using DeviceBuffer<uint> busy = Device.Allocate<uint>(Length), source = Device.Allocate<uint>(Length);
        using DeviceBuffer<uint> copy = Device.Allocate<uint>(Length);
        Kernels.Step(source, 7);
        Kernels.Churn(busy, Rounds, reader);
        source.CopyTo(copy, reader);
        source.CopyFrom(new uint[Length], writer);
        CheckAll(7, copy.ToArray());
        CheckAll(0, source.ToArray());
    }

    [Test]
    public static void AHostCallWaitsForItsBuffers()
    {
        using DeviceStream stream = Device.CreateStream();
        foreach (int length in new[] { Length, 500_000 })
        {
            using DeviceBuffer<uint> busy = Device.Allocate<uint>(Length), buffer = Device.Allocate<uint>(length);
            Kernels.Churn(busy, Rounds, stream);
            Kernels.Step(buffer, 7, stream);
            uint[] result = new uint[length];
            Kernels.Blend(buffer, buffer, result);
            CheckAll((22 * 5) + 7, result);
        }
    }

    // The driver may return from a copy of pageable memory before the data has arrived.
    [Test]
    public static void AnUploadArrivesBeforeACallOnAnotherStream()
    {
        using DeviceStream uploader = Device.CreateStream(), consumer = Device.CreateStream();
        foreach (int length in new[] { Length, 500_000 })
        {
            using DeviceBuffer<uint> buffer = Device.Allocate<uint>(length);
            uint[] source = new uint[length];
            for (uint round = 1; round <= 4; round++)
            {
                Array.Fill(source, round);
                buffer.CopyFrom(source, round % 2 == 0 ? uploader : null);
                Kernels.Step(buffer, 1, consumer);
                Array.Clear(source);
                CheckAll((round * 3) + 1, buffer.ToArray());
            }
        }
    }

    [Test]
    public static void DisposingWithWorkQueuedLosesNothing()
    {
        using DeviceBuffer<uint> result = Device.Allocate<uint>(Length);
        using (DeviceStream stream = Device.CreateStream())
        using (DeviceBuffer<uint> temporary = Device.Allocate<uint>(Length))
        {
            Kernels.Churn(temporary, Rounds, stream);
            temporary.CopyTo(result, stream);
            temporary.Dispose();
        }

        // Had the memory been freed early, this would get it.
        using DeviceBuffer<uint> next = Device.Allocate<uint>(Length);
        Kernels.Step(next, 9);
        CheckAll(Churned(0), result.ToArray());
        CheckAll(9, next.ToArray());
    }

    [Test]
    public static void FinalizingWithWorkQueuedLosesNothing()
    {
        using DeviceBuffer<uint> result = Device.Allocate<uint>(Length);
        QueueAndAbandon(result);
        GC.Collect();
        GC.WaitForPendingFinalizers();
        using DeviceBuffer<uint> next = Device.Allocate<uint>(Length);
        CheckAll(Churned(0), result.ToArray());
        CheckAll(0, next.ToArray());
    }

    [Test]
    public static void CollectingDuringACallIsSafe()
    {
        using DeviceStream stream = Device.CreateStream();
        uint[] result = new uint[Length];
        // Loading a kernel, or finalizing what other tests have left, might wait for the gate.
        Kernels.Blend(result, result, result);
        GC.Collect();
        GC.WaitForPendingFinalizers();

        using Gate gate = CallOnAbandoned(stream, result, out Task call);
        Check.That(!call.Wait(millisecondsTimeout: 30));
        GC.Collect();
        GC.WaitForPendingFinalizers();
        gate.Open();
        call.Wait();
        CheckAll((4 * 5) + 1, result);
    }

    [Test]
    public static void DisposingDuringACallIsSafe()
    {
        for (int round = 0; round < 20; round++)
        {
            DeviceBuffer<int> buffer = Device.Upload(Data.Make(300_000, _ => 5));
            using var started = new ManualResetEventSlim();
            Task disposal = Task.Run(() =>
            {
                started.Wait();
                buffer.Dispose();
            });
            int[] result = new int[buffer.Length];
            Check.Throws<ObjectDisposedException>(() =>
            {
                while (true)
                {
                    Array.Clear(result);
                    started.Set();
                    Kernels.NegateInto(buffer, result);
                    Check.That(!result.AsSpan().ContainsAnyExcept(-5));
                }
            });
            disposal.Wait();
        }
    }

    [Test]
    public static void ThreadsCallAtOnceWhileTheCollectorMovesArrays() => Data.OnThreads(8, thread =>
    {
        var random = new Random(thread);
        using DeviceStream stream = Device.CreateStream();
        for (int round = 0; round < 30; round++)
        {
            int[] data = Data.Make(1 << random.Next(19), k => k + thread), expected = [.. data.Select(value => -value)];
            Kernels.NegateInto(data, data, round % 2 == 0 ? stream : null);
            Check.Elements(expected, data);
            GC.Collect(0, GCCollectionMode.Forced, blocking: true, compacting: true);
        }
    });

    [Test]
    public static void ThreadsThatShareABufferLoseNoUpdate()
    {
        using DeviceBuffer<int> total = Device.Allocate<int>(20_000), ones = Device.Upload(Data.Make(20_000, _ => 1));
        Data.OnThreads(8, thread =>
        {
            using DeviceStream stream = Device.CreateStream();
            for (int round = 0; round < 100; round++)
            {
                // Both orders of the buffers, which a naive lock would deadlock on.
                Kernels.Add(thread % 2 == 0 ? total : ones, thread % 2 == 0 ? ones : total, total, stream);
            }
        });
        Check.Elements(Data.Make(20_000, _ => 800), total.ToArray());
    }

    [Test]
    public static void EachThreadGetsItsOwnError() => Data.OnThreads(4, thread =>
    {
        for (int round = 0; round < 200; round++)
        {
            Check.Rejects("b", () => Kernels.Add(new int[9], new int[thread], new int[9]), $"[{thread}]");
        }
    });

    [Test]
    public static void AProcessExitsWithWorkQueued() => Child.Run("KERNELBIND_THREADS=4", static () =>
    {
        Kernels.Square(new float[1 << 22]);
        Kernels.Churn(Device.Allocate<uint>(Length), Rounds, Device.CreateStream());

        // This call never ends, so an exit that waited would hang.
        ComputeDevice cpu = ComputeDevice.Cpu;
        Kernels.AwaitFlag(cpu.Allocate<int>(1), cpu.Allocate<uint>(1), long.MaxValue, cpu.CreateStream());
    });

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void QueueAndAbandon(DeviceBuffer<uint> result)
    {
        DeviceStream stream = Device.CreateStream();
        DeviceBuffer<uint> temporary = Device.Allocate<uint>(Length);
        Kernels.Churn(temporary, Rounds, stream);
        temporary.CopyTo(result, stream);
    }

    /// <summary>Starts a call that waits for the gate, and has the only reference to its buffer.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Gate CallOnAbandoned(DeviceStream stream, uint[] result, out Task call)
    {
        DeviceBuffer<uint>? shared = Device.Allocate<uint>(Length);
        var gate = new Gate(shared, stream);
        call = Task.Run([MethodImpl(MethodImplOptions.AggressiveOptimization)] () =>
        {
            ReadOnlyView<uint> view = Interlocked.Exchange(ref shared, null);
            Kernels.Blend(view, view, result, stream);
        });
        SpinWait.SpinUntil(() => Volatile.Read(ref shared) is null);
        return gate;
    }

    private static uint Churned(uint start) =>
        Enumerable.Range(0, Rounds).Aggregate(start, (value, round) => (value * 3) + (uint)round);

    private static void CheckAll(uint expected, uint[] actual) =>
        Check.Elements(Enumerable.Repeat(expected, actual.Length), actual);
}
