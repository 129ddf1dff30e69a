namespace KernelBind.Tests;

/// <summary>Loading libraries, and using several together.</summary>
internal static class LibraryTests
{
    [Test]
    public static void AStaleLibraryIsRefusedAtEveryCall()
    {
        int[] data = [1, 2];
        Check.Throws<KernelException>(() => Stale.Increment(data), "'stale'", "rebuild");
        Check.Throws<KernelException>(() => Stale.Increment(data), "'stale'", "rebuild");
        Check.Throws<KernelException>(() => _ = Stale.Device, "rebuild");
        Check.Elements([1, 2], data);
    }

    [Test]
    public static void AMissingLibrarySaysWhereItWasLookedFor() =>
        Check.Throws<KernelException>(() => Absent.Increment(new int[1]), "'absent'", AppContext.BaseDirectory);

    // Each has its own kernel `step`, helper `prime` and table `kPrimes`.
    [Test]
    public static void TwoLibrariesShareABuffer()
    {
        using DeviceBuffer<uint> buffer = Kernels.Device.Upload(new uint[] { 1, 2 });
        Kernels.Step(buffer, 1);
        Checked.Step(buffer, 2);
        Kernels.Step(buffer, 3);
        Check.Elements([(((4u * 101) + 2) * 3) + 3, (((7u * 103) + 2) * 3) + 3], buffer.ToArray());
    }

    [Test]
    public static void ALibraryWithoutCudaChoosesTheCpu() => Child.Run("KERNELBIND_DEVICE=", static () =>
    {
        Check.Equal(ComputeDevice.Cpu, CpuOnly.Device);
        Check.Contains("built without CUDA", CpuOnly.Device.ToString());
        int[] data = [1, 2];
        CpuOnly.Increment(data);
        Check.Elements([2, 3], data);
    });

    [Test]
    public static void ALibraryWithoutCudaRefusesAGpuBuffer()
    {
        Check.SkipUnlessOnGpu();
        using DeviceBuffer<int> buffer = Kernels.Device.Allocate<int>(2);
        Check.Throws<KernelException>(() => CpuOnly.Increment(buffer), "without CUDA");
        Check.Elements([0, 0], buffer.ToArray());
    }
}
