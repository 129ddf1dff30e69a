namespace KernelBind.Tests;

/// <summary>Who hears that queued work has failed. It fails on the CPU, as a GPU's faults end the device.</summary>
internal static class QueuedFailureTests
{
    private static ComputeDevice Cpu => ComputeDevice.Cpu;

    [Test]
    public static void ASetterAndACallOnAnotherThreadLeaveTheFailure() => LeavesTheFailure(_ =>
    {
        Cuda.SetLevel(3);
        int[] level = [0];
        Cuda.CountUp(level, Cpu.DefaultStream);
        Cuda.ReadLevel(level, Cpu.DefaultStream);
        Check.Equal(3, level[0]);
    });

    [Test]
    public static void AnotherThreadsWaitsForTheDeviceLeaveTheFailure() => LeavesTheFailure(_ =>
    {
        Cpu.Synchronize();
        Await(Cpu.SynchronizeAsync());
        Cpu.DefaultStream.Synchronize();
    });

    [Test]
    public static void AStreamThatSharesOnlyAnInputLeavesTheFailure() => LeavesTheFailure(input =>
    {
        using DeviceStream own = Cpu.CreateStream();
        using DeviceBuffer<int> copy = Cpu.Allocate<int>(input.Length);
        input.CopyTo(copy, own);
        own.Synchronize();
        Check.Elements(input.ToArray(), copy.ToArray());
    });

    [Test]
    public static void EachStreamReportsItsOwnAfterAWaitForTheDevice()
    {
        foreach (Action wait in new Action[] { Cpu.Synchronize, () => Await(Cpu.SynchronizeAsync()) })
        {
            using DeviceStream first = Cpu.CreateStream(), second = Cpu.CreateStream();
            using DeviceBuffer<int> a = Cpu.Allocate<int>(32), b = Cpu.Allocate<int>(32);
            Cuda.DivergentBarrier(new(1, 32), a, first);
            Cuda.DivergentWarp(new(1, 32), b, second);
            ThrowsOnce(wait, "divergent_barrier", "divergent_warp");
            Check.That(!ThrowsOnce(first.Synchronize, "divergent_barrier").Contains("divergent_warp"));
            Check.That(!ThrowsOnce(second.Synchronize, "divergent_warp").Contains("divergent_barrier"));
        }
    }

    [Test]
    public static void ASecondFailureOnAStreamIsNotLost()
    {
        using DeviceStream stream = Cpu.CreateStream();
        using DeviceBuffer<int> a = Cpu.Allocate<int>(32), b = Cpu.Allocate<int>(32);
        foreach (bool waitsForBuffers in new[] { true, false })
        {
            for (int round = 0; round < 50; round++)
            {
                Cuda.DivergentBarrier(new(1, 32), a, stream);
                Cuda.DivergentWarp(new(1, 32), b, stream);
            }

            if (waitsForBuffers)
            {
                ThrowsOnce(() => a.DangerousGetPointer(), "divergent_barrier");
                ThrowsOnce(() => b.ToArray(), "divergent_warp");
                stream.Synchronize();
            }
            else
            {
                ThrowsOnce(stream.Synchronize, "divergent_barrier", "divergent_warp");
            }
        }
    }

    [Test]
    public static void ABufferKeepsTheFailureOfADisposedStream()
    {
        using DeviceBuffer<int> data = Cpu.Allocate<int>(32);
        using (DeviceStream stream = Cpu.CreateStream())
        {
            Cuda.DivergentBarrier(new(1, 32), data, stream);
        }

        OnAnotherThread(Cpu.Synchronize);
        ThrowsOnce(() => data.ToArray(), "divergent_barrier");
    }

    [Test]
    public static void AStreamThatUsesTheResultIsToldAndSoIsTheOwner()
    {
        foreach (bool failureIsOver in new[] { false, true })
        {
            using DeviceStream producer = Cpu.CreateStream(), consumer = Cpu.CreateStream();
            using DeviceBuffer<int> data = Cpu.Allocate<int>(32), copy = Cpu.Allocate<int>(32);
            using DeviceBuffer<int> second = Cpu.Allocate<int>(32);
            Cuda.DivergentBarrier(new(1, 32), data, producer);
            OnAnotherThread(failureIsOver ? Cpu.Synchronize : () => { });
            data.CopyTo(copy, consumer);
            data.CopyTo(second);
            ThrowsOnce(consumer.Synchronize, "divergent_barrier");
            ThrowsOnce(() => second.ToArray(), "divergent_barrier");
            ThrowsOnce(producer.Synchronize, "divergent_barrier");
        }
    }

    [Test]
    public static void TheDefaultStreamThrowsAtTheCallHoweverMuchIsAhead()
    {
        using DeviceStream other = Cpu.CreateStream();
        using DeviceBuffer<uint> busy = Cpu.Allocate<uint>(1024);
        using DeviceBuffer<int> data = Cpu.Allocate<int>(32);
        foreach (int rounds in new[] { 0, 50_000 })
        {
            Kernels.Churn(busy, rounds, other);
            Kernels.Step(busy, 1);
            Check.Throws<KernelException>(() => Cuda.DivergentBarrier(new(1, 32), data), "divergent_barrier");
            Cpu.Synchronize();
        }
    }

    [Test]
    public static void ALaunchBeyondTheLimitsIsRefusedAtTheCallBehindOtherWork()
    {
        using DeviceStream stream = Kernels.Device.CreateStream();
        using DeviceBuffer<uint> total = Kernels.Device.Allocate<uint>(1);
        Cuda.FillShared(new(1, 1, 4), 0, total, stream);
        stream.Synchronize();
        using var gate = new Gate(total, stream);
        Task waiting = stream.SynchronizeAsync();
        Check.Throws<ArgumentException>(() => Cuda.FillShared(new(1, 1, 1 << 20), 1, total, stream), "limit of");
        gate.Open();
        waiting.Wait();
        Check.Equal(1u, total.ToArray()[0]);
    }

    // Each thread also has a stream on the library's device, whose calls must see the constant and no failure.
    [Test]
    public static void AmongManyThreadsAndSettersEachFailureReachesItsOwnerOnce()
    {
        ComputeDevice device = Cuda.Device;
        using DeviceBuffer<int> input = Cpu.Upload(Data.Numbers(32));
        int newest = 0;
        object setting = new();
        Cuda.SetLevel(0);
        Data.OnThreads(32, thread =>
        {
            var random = new Random(thread);
            using DeviceStream failing = Cpu.CreateStream(), working = device.CreateStream();
            using DeviceBuffer<int> data = Cpu.Allocate<int>(32), level = device.Allocate<int>(1);
            Action[] ownWaits =
            [
                failing.Synchronize,
                () => data.ToArray(),
                () => Await(failing.SynchronizeAsync()),
                () => Await(data.CopyToAsync(new int[32])),
            ];
            for (int round = 0; round < 40; round++)
            {
                int least;
                lock (setting)
                {
                    Cuda.SetLevel(least = ++newest);
                }

                bool fails = random.Next(2) == 0;
                input.CopyTo(data, failing);
                if (fails)
                {
                    Fail(input, data, failing, thread);
                }

                Cuda.ReadLevel(level, working);
                int most = Volatile.Read(ref newest);
                Cuda.ReadLevel(new int[1], Cpu.DefaultStream);
                if (thread % 4 == 0)
                {
                    Check.Throws<ArgumentException>(() => Cuda.FillShared(new(1, 1, 1 << 20), 1, new uint[1], working));
                }

                int seen = level.ToArray()[0];
                Check.That(seen >= least && seen <= most);
                if (fails)
                {
                    string message = Check.Throws<KernelException>(ownWaits[random.Next(ownWaits.Length)]).Message;
                    Check.Contains($"block ({thread}, 0, 0)", message);
                    Check.That(!message.Contains('\n'));
                }

                Array.ForEach(ownWaits, wait => wait());
                (round % 8 == 0 ? Cpu.Synchronize : (Action)working.Synchronize)();
            }
        });
    }

    private static void LeavesTheFailure(Action<DeviceBuffer<int>> stranger)
    {
        using DeviceStream stream = Cpu.CreateStream();
        using DeviceBuffer<int> input = Cpu.Upload(Data.Numbers(32)), output = Cpu.Allocate<int>(32);
        foreach (Action wait in new Action[] { stream.Synchronize, () => output.ToArray() })
        {
            Fail(input, output, stream, 0);
            OnAnotherThread(() => stranger(input));
            ThrowsOnce(wait, "diverge_in_block");
            stream.Synchronize();
            output.ToArray();
        }
    }

    private static void Fail(DeviceBuffer<int> input, DeviceBuffer<int> output, DeviceStream stream, int block) =>
        Cuda.DivergeInBlock(new(block + 1, 32), input, output, block, stream);

    private static string ThrowsOnce(Action wait, params string[] messageParts)
    {
        string message = Check.Throws<KernelException>(wait, messageParts).Message;
        wait();
        return message;
    }

    private static void OnAnotherThread(Action action) =>
        Await(Task.Factory.StartNew(action, default, TaskCreationOptions.LongRunning, TaskScheduler.Default));

    private static void Await(Task task) => task.GetAwaiter().GetResult();
}
