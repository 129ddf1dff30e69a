using System.Runtime.CompilerServices;

namespace KernelBind.Tests;

/// <summary>Where a call runs, and living beside other CUDA code.</summary>
internal static class DeviceTests
{
    private const string HideGpus = "KERNELBIND_DEVICE= CUDA_VISIBLE_DEVICES=-1";

    [Test]
    public static void ACallRunsWhereItsStreamOrBufferIs()
    {
        Check.Equal(DeviceKind.Cpu, ComputeDevice.All[0].Kind);
        Check.That(ComputeDevice.All.Contains(Kernels.Device));
        int[] answer = [0];
        Kernels.BackEnd(answer);
        Check.Equal(AnswerOf(Kernels.Device), answer[0]);

        foreach (ComputeDevice device in new[] { ComputeDevice.Cpu, Kernels.Device })
        {
            Kernels.BackEnd(answer, device.DefaultStream);
            Check.Equal(AnswerOf(device), answer[0]);
            using DeviceBuffer<int> buffer = device.Allocate<int>(1);
            Kernels.BackEnd(buffer);
            Check.Elements([AnswerOf(device)], buffer.ToArray());
        }
    }

    [Test]
    public static void WithNoGpuTheCpuRunsAndSaysWhy() => Child.Run(HideGpus, static () =>
    {
        Check.Equal(ComputeDevice.Cpu, Kernels.Device);
        string description = Kernels.Device.ToString();
        Check.That(description.Contains("NVIDIA driver") || description.Contains("without CUDA"), description);
        RangeTests.SquaresInPlace();
    });

    [Test]
    public static void AGpuIsChosenUnasked()
    {
        Check.SkipUnlessOnGpu();
        Child.Run("KERNELBIND_DEVICE=", static () => Check.Equal(DeviceKind.Cuda, Kernels.Device.Kind));
    }

    [Test]
    public static void TheApplicationsContextIsLeftCurrent()
    {
        Check.SkipUnlessOnGpu();
        Child.Run("", static () =>
        {
            IntPtr own = CudaDriver.CreateContext();
            BufferTests.HostAndDeviceArgumentsMix();
            Check.Equal(own, CudaDriver.CurrentContext);
            Data.OnThreads(1, _ =>
            {
                LibraryTests.TwoLibrariesShareABuffer();
                Check.Equal(IntPtr.Zero, CudaDriver.CurrentContext);
            });
        });
    }

    [Test]
    public static void PoolAndFinalizerThreadsMayCall()
    {
        static void Call()
        {
            static IntPtr Context() => Kernels.Device.Kind == DeviceKind.Cuda ? CudaDriver.CurrentContext : 0;
            IntPtr before = Context();
            BufferTests.DataStaysInABufferBetweenCalls();
            RangeTests.SquaresInPlace();
            Check.Equal(before, Context());
        }

        Task.Run(Call).Wait();

        var finalized = new Task(Call);
        RunsWhenFinalized.Abandon(finalized);
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Check.That(finalized.IsCompleted);
        finalized.Wait();
    }

    [Test]
    public static void AfterAFaultEveryCallReportsTheFirstError()
    {
        Check.SkipUnlessOnGpu();
        Child.Run("", static () =>
        {
            using DeviceStream stream = Kernels.Device.CreateStream();
            using DeviceBuffer<int> buffer = Kernels.Device.Allocate<int>(1);
            // Disposing each of these uses the device too, and must not throw.
            using DeviceBuffer<int> wrapper = Kernels.Device.Wrap<int>(buffer.DangerousGetPointer(), 1);
            using PinnedBuffer<int> pinned = Kernels.Device.AllocatePinned<int>(1);
            using Texture2D<float> texture = Kernels.Device.CreateTexture<float>(2, 2);
            using var synced = new SyncedArray<uint>(1);
            Kernels.Step(synced, 1);

            Kernels.Overrun(buffer, 1L << 40, stream);
            Task[] awaited =
                [stream.SynchronizeAsync(), buffer.CopyToAsync(new int[1]), stream.Device.SynchronizeAsync()];
            KernelException first = Check.Throws<KernelException>(stream.Synchronize, "ILLEGAL_ADDRESS");
            Check.That(awaited.All(task => Check.Throws<KernelException>(task.GetAwaiter().GetResult).IsDeviceLost));
            KernelException later = Check.Throws<KernelException>(() => Kernels.Square(new float[1]), first.Message);
            Check.That(first.IsDeviceLost && later.IsDeviceLost);

            float[] values = [3];
            Kernels.Square(values, ComputeDevice.Cpu.DefaultStream);
            Check.Equal(9, values[0]);
        });
    }

    private static int AnswerOf(ComputeDevice device) => device.Kind == DeviceKind.Cuda ? 1 : 2;

    private sealed class RunsWhenFinalized(Task task)
    {
        ~RunsWhenFinalized() => task.RunSynchronously();

        [MethodImpl(MethodImplOptions.NoInlining)]
        public static void Abandon(Task task) => _ = new RunsWhenFinalized(task);
    }
}
