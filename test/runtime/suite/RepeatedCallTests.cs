namespace KernelBind.Tests;

/// <summary>A GPU remembers a call on the same views. Whatever else changes must still count.</summary>
internal static class RepeatedCallTests
{
    private const int Often = 4;

    private static ComputeDevice Device => Kernels.Device;

    // The largest has a ragged edge, and so takes two launches.
    [Test]
    public static IEnumerable<Case> EachCallHasItsOwnValuesAndStream() =>
        from length in (int[])[1, 256, (1 << 20) + 3]
        select new Case($"{length} elements", () =>
        {
            using DeviceStream stream = Device.CreateStream();
            using DeviceBuffer<uint> data = Device.Allocate<uint>(length);
            uint expected = 0;
            for (uint call = 0; call < 10; call++)
            {
                Kernels.Step(data, call, call % 3 == 0 ? stream : null);
                expected = (expected * 3) + call;
            }

            Check.Elements(Enumerable.Repeat(expected, length), data.ToArray());
        });

    [Test]
    public static void TheRangeAndTheRequirementsFollowTheValues()
    {
        using DeviceBuffer<int> data = Device.Allocate<int>(4);
        Repeat(() => Kernels.FillFirst(data, 3, 1));
        Kernels.FillFirst(data, 1, 2);
        Check.Elements([2, 1, 1, 0], data.ToArray());
        Check.Throws<ArgumentException>(() => Kernels.FillFirst(data, 5, 3));

        Repeat(() => Kernels.Divide(data, 1));
        Check.Throws<ArgumentException>(() => Kernels.Divide(data, 0), "must satisfy");
    }

    [Test]
    public static void ViewsThatStartAlikeAreToldApart()
    {
        using DeviceBuffer2D<int> from = Device.Upload(new[,] { { 1, 2, 3 }, { 4, 5, 6 } });
        using DeviceBuffer2D<int> to = Device.Allocate<int>(2, 3);
        Repeat(() => Kernels.Copy2(from.Slice(0, 0, 2, 1), to.Slice(0, 0, 2, 1)));
        Kernels.Copy2(from.Slice(0, 0, 2, 2), to.Slice(0, 0, 2, 2));
        Check.Elements([1, 2, 0, 4, 5, 0], to.ToArray());
        Check.Throws<ArgumentException>(() => Kernels.Copy2(from.Slice(0, 0, 2, 1), to.Slice(0, 0, 2, 2)));
    }

    [Test]
    public static void AGlobalKernelHasEachCallsGrid()
    {
        using DeviceBuffer<int> ones = Device.Upload([1, 1, 1]), sum = Device.Allocate<int>(3);
        Repeat(() => Cuda.AddInto(new(1, 1), ones, ones, sum, 3));
        Cuda.AddInto(new(1, 2), ones, ones, sum, 3);
        Check.Elements([2, 2, 0], sum.ToArray());
    }

    [Test]
    public static void RecordingAndCancellationStillApply()
    {
        using var source = new CancellationTokenSource();
        using DeviceStream stream = Device.CreateStream(source.Token);
        using DeviceBuffer<uint> data = Device.Allocate<uint>(1);
        Repeat(() => Kernels.Step(data, 1));
        Device.Synchronize();
        using KernelGraph neverRun = stream.Record(() => Kernels.Step(data, 1, stream));
        source.Cancel();
        Check.Throws<OperationCanceledException>(() => Kernels.Step(data, 1, stream));
        Check.Elements([40u], data.ToArray());
    }

    private static void Repeat(Action call)
    {
        for (int time = 0; time < Often; time++)
        {
            call();
        }
    }
}
