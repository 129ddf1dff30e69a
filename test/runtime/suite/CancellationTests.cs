namespace KernelBind.Tests;

/// <summary>Streams that a token cancels.</summary>
internal static class CancellationTests
{
    private static ComputeDevice Device => Kernels.Device;

    private static ComputeDevice Cpu => ComputeDevice.Cpu;

    [Test]
    public static void EveryCallAndWaitThrowsWithTheToken()
    {
        using var source = new CancellationTokenSource();
        using DeviceStream stream = Device.CreateStream(source.Token);
        using DeviceBuffer<int> data = Device.Allocate<int>(1);
        using KernelGraph graph = stream.Record(() => Cuda.CountUp(data, stream));
        graph.Run();
        stream.Synchronize();
        source.Cancel();
        Action[] uses =
        [
            () => Cuda.CountUp(data, stream), () => Cuda.CountUp(new int[1], stream),
            () => Cuda.SubtractSum(data, stream), () => data.Fill(5, stream), () => data.CopyTo(new int[1], stream),
            () => graph.Run(), () => stream.Mark(), () => stream.Record(() => { }), stream.Synchronize,
            () => stream.SynchronizeAsync().GetAwaiter().GetResult(),
            () => data.CopyToAsync(new int[1], stream).GetAwaiter().GetResult(),
        ];
        Check.That(uses.All(use => Check.Throws<OperationCanceledException>(use).CancellationToken == source.Token));

        graph.Run(Device.DefaultStream);
        Device.Synchronize();
        Check.Elements([2], data.ToArray());
        using DeviceStream late = Device.CreateStream(source.Token);
        Check.Throws<OperationCanceledException>(late.Synchronize);
    }

    [Test]
    public static void AStreamThatIsNotCancelledRunsEverything()
    {
        using var source = new CancellationTokenSource();
        DeviceStream stream = Device.CreateStream(source.Token);
        using DeviceBuffer<int> data = Device.Allocate<int>(100_000), sum = Device.Allocate<int>(100_000);
        for (int round = 0; round < 100; round++)
        {
            Cuda.CountUp(data, stream);
            Cuda.AddInto(new(391, 256), data, data, sum, 100_000, stream);
        }

        Cuda.AddOneAndPeek(sum, peeks: false, stream);
        Cuda.CountUp(sum, stream);
        stream.Dispose();
        source.Cancel();
        Check.Elements(Enumerable.Repeat(202, 100_000), sum.ToArray());
    }

    // A GPU has been handed the gate and one call more.
    [Test]
    public static void WorkThatHasNotStartedIsDropped()
    {
        using var source = new CancellationTokenSource();
        using DeviceStream stream = Device.CreateStream(source.Token);
        using DeviceBuffer<uint> held = Device.Allocate<uint>(1);
        using DeviceBuffer<int> data = Device.Allocate<int>(1), unheard = Device.Allocate<int>(1);
        using (new Gate(held, stream))
        {
            for (int call = 0; call < 100; call++)
            {
                Cuda.CountUp(data, stream);
            }

            Cuda.CountUp(unheard, stream);
            source.Cancel();
        }

        // Until the stream has told anyone, a buffer that lacks its result does. The device has not failed.
        Device.Synchronize();
        Check.Throws<OperationCanceledException>(() => unheard.ToArray(), "has been cancelled");
        Check.Elements([0], unheard.ToArray());
        Check.Throws<OperationCanceledException>(stream.Synchronize);
        Check.Elements([Device.Kind == DeviceKind.Cuda ? 1 : 0], data.ToArray());
    }

    [Test]
    public static void WaitsEndWhileAnotherStreamHoldsTheWorkUp()
    {
        using var source = new CancellationTokenSource();
        using DeviceStream other = Device.CreateStream(), stream = Device.CreateStream(source.Token);
        using DeviceBuffer<uint> data = Device.Allocate<uint>(1);
        uint[] copied = [9];
        Kernels.Step(data, 0);  // A GPU may wait for the gate to load a kernel.
        using (new Gate(data, other))
        {
            // As a task, this keeps the later call from a GPU's own queue too.
            Task before = data.CopyToAsync(new uint[1], other);
            Kernels.Step(data, 1, stream);
            var blocked = Task.Run(stream.Synchronize);
            Task[] tasks = [data.CopyToAsync(copied, stream), stream.SynchronizeAsync()];
            source.Cancel();
            foreach (Task task in tasks.Append(blocked))
            {
                Check.Throws<OperationCanceledException>(task.GetAwaiter().GetResult);
            }

            Check.That(tasks.All(task => task.IsCanceled) && !before.IsCompleted);
        }

        Check.Elements([1u, 9u], (uint[])[.. data.ToArray(), .. copied]);
    }

    [Test]
    public static void AFailureIsNotHiddenByACancellation()
    {
        using var source = new CancellationTokenSource();
        using DeviceStream stream = Cpu.CreateStream(source.Token);
        using DeviceBuffer<int> data = Cpu.Allocate<int>(32);
        Cuda.DivergentBarrier(new(1, 32), data, stream);
        Check.Throws<KernelException>(Cpu.Synchronize);
        source.Cancel();
        Check.Throws<KernelException>(stream.Synchronize, "divergent_barrier");
        Check.Throws<OperationCanceledException>(stream.Synchronize);
    }

    // 200,000 indices with loops are cut into tiles of 256. Left alone, each of these would take many seconds.
    [Test]
    public static IEnumerable<Case> TheCpuFinishesOnlyWhatEachThreadHasStarted() =>
    [
        Stops("tiles", 200_000, 256, (stream, flag, done) => Cuda.WriteOneAfterFlag(flag, done, 10_000, stream)),
        Stops("tiles of a graph", 200_000, 256, (stream, flag, done) =>
            stream.Record(() => Cuda.WriteOneAfterFlag(flag, done, 10_000, stream)).Run()),
        Stops("tiles of a call that waits", 200_000, 256, (stream, _, done) =>
            Cuda.WriteOneAfterFlag(new int[1], done, 10_000, stream)),
        Stops("blocks that wait for each other", 20_000, 1, (stream, flag, done) =>
            Cuda.FinishInOrder(new(20_000, 1), flag, done, 200_000, stream), needsBuiltIn: true),
    ];

    private static unsafe Case Stops(
        string name,
        int length,
        int unit,
        Action<DeviceStream, DeviceBuffer<int>, DeviceBuffer<int>> call,
        bool needsBuiltIn = false) =>
        new(name, () =>
        {
            Check.SkipUnless(!needsBuiltIn || Check.IsBuiltIn, "the built-in compiler");
            using var source = new CancellationTokenSource();
            using DeviceStream stream = Cpu.CreateStream(source.Token);
            using DeviceBuffer<int> flag = Cpu.Allocate<int>(1), done = Cpu.Allocate<int>(length);
            IntPtr address = done.DangerousGetPointer();
            int Finished() => length - new ReadOnlySpan<int>((void*)address, length).Count(0);
            var caller = Task.Run(() =>
            {
                call(stream, flag, done);
                stream.Synchronize();
            });
            SpinWait.SpinUntil(() => Finished() > 4 * unit || caller.IsCompleted);
            source.Cancel();
            int atCancellation = Finished();

            Check.Throws<OperationCanceledException>(caller.GetAwaiter().GetResult);
            int atEnd = Finished(), threads = int.Parse(Cpu.Name.Split('(', ' ')[2], provider: null);
            Check.That(atEnd > 0 && atEnd <= atCancellation + (threads * unit) && atEnd < length);
            Cuda.CountUp(flag);
            Check.Elements([1], flag.ToArray());
            Check.Equal(atEnd, done.ToArray().Count(value => value != 0));
        });
}
