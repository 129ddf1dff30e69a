using System.Diagnostics;

namespace KernelBind.Tests;

/// <summary>What a setter makes wait, and what waiting costs. A needless wait makes a gate give up.</summary>
internal static class WaitingTests
{
    private const int Tasks = 500;

    private static ComputeDevice Device => Cuda.Device;

    [Test]
    public static void ACallThatReadsNoConstantPassesOneThatDoes() => WhileHeld(Cuda.ReadLevelAfterFlag, () =>
    {
        Cuda.SetLevel(2);
        int[] data = [4];
        Cuda.CountUp(data);
        Check.Equal(5, data[0]);
    });

    [Test]
    public static void ASetterDoesNotWaitForACallThatReadsNoConstant() => WhileHeld(Cuda.WriteOneAfterFlag, () =>
    {
        Cuda.SetLevel(2);
        int[] data = [0];
        Cuda.CountUp(data);
        Cuda.ReadLevel(data);
        Check.Equal(2, data[0]);
    });

    [Test]
    public static void ASetterDoesNotWaitForAnotherLibrary()
    {
        using DeviceStream stream = Device.CreateStream();
        using DeviceBuffer<uint> held = Device.Allocate<uint>(1);
        int[] level = [0];
        LoadKernels();
        using var gate = new Gate(held, stream);
        Cuda.SetLevel(7);
        Cuda.ReadLevel(level);
        gate.Open();
        Check.Equal((7, 1u), (level[0], held.ToArray()[0]));
    }

    [Test]
    public static void AnArraySetterDoesNotWaitForTheDefaultStream()
    {
        using DeviceStream stream = Device.CreateStream();
        using DeviceBuffer<uint> held = Device.Allocate<uint>(1);
        Kernels.Step(held, 0);
        using var gate = new Gate(held, stream);
        Kernels.Step(held, 0);
        Cuda.SetTaps(new int[4]);
        gate.Open();
        Check.Equal(3u, held.ToArray()[0]);
    }

    [Test]
    public static void QueuedCallsKeepTheirValuesWithoutBlocking()
    {
        Check.SkipUnless(Device.Kind == DeviceKind.Cpu, "the CPU; on a GPU the call after a setter waits for readers");
        using DeviceStream other = Device.CreateStream();
        using DeviceBuffer<int> levels = Device.Allocate<int>(3);
        WhileHeld(Cuda.ReadLevelAfterFlag, () =>
        {
            for (int k = 0; k < 3; k++)
            {
                Cuda.SetLevel(10 + k);
                Cuda.ReadLevel(levels.Slice(k, 1), k == 1 ? null : other);
            }
        });
        Check.Elements([10, 11, 12], levels.ToArray());
    }

    [Test]
    public static void CancelledWaitsForTheDeviceTakeNoThreads() => TakesFewThreads(_ =>
    {
        using var cancellation = new CancellationTokenSource();
        Task task = Device.SynchronizeAsync(cancellation.Token);
        cancellation.Cancel();
        return Task.WhenAny(task);
    });

    [Test]
    public static void OpenWaitsForTheDeviceTakeNoThreads() => TakesFewThreads(_ => Device.SynchronizeAsync());

    [Test]
    public static void StreamsThatWaitForOneBufferTakeNoThreads()
    {
        // A GPU's driver may wait for running work when it makes a stream, so they are made before the gate shuts.
        var streams = new Stack<DeviceStream>(Data.Make(Tasks, _ => Device.CreateStream()));
        TakesFewThreads(held =>
        {
            using DeviceStream stream = streams.Pop();
            return held.CopyToAsync(new uint[1], stream);
        });
    }

    private delegate void HeldCall(View<int> flag, View<int> result, long patience, DeviceStream? stream);

    // A GPU may wait for running work before it loads a kernel.
    private static void LoadKernels()
    {
        Cuda.SetLevel(1);
        Cuda.CountUp(new int[1]);
        Cuda.ReadLevel(new int[1]);
        Device.Synchronize();
    }

    /// <summary>Runs the body while a call waits for a flag. Each of those calls gives 1 if all goes well.</summary>
    private static void WhileHeld(HeldCall call, Action body)
    {
        using DeviceStream stream = Device.CreateStream(), opener = Device.CreateStream();
        using DeviceBuffer<int> flag = Device.Allocate<int>(1), result = Device.Allocate<int>(1);
        using DeviceBuffer<int> latch = Device.Wrap<int>(flag.DangerousGetPointer(), 1);
        LoadKernels();
        call(flag, result, Device.Kind == DeviceKind.Cuda ? 20_000_000 : 4_000_000_000, stream);
        body();
        latch.Fill(1, opener);
        Check.Equal(1, result.ToArray()[0]);
    }

    private static void TakesFewThreads(Func<DeviceBuffer<uint>, Task> start)
    {
        using DeviceStream stream = Device.CreateStream();
        using DeviceBuffer<uint> held = Device.Allocate<uint>(1);
        using var gate = new Gate(held, stream);
        int before = CountThreads();
        Task[] tasks = Data.Make(Tasks, _ => start(held));
        int added = CountThreads() - before;
        gate.Open();
        Task.WaitAll(tasks);
        Check.Equal(1u, held.ToArray()[0]);
        Check.That(added < Tasks / 20);
    }

    private static int CountThreads()
    {
        using var process = Process.GetCurrentProcess();
        return process.Threads.Count;
    }
}
