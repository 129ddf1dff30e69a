namespace KernelBind.Tests;

/// <summary>What a graph can hold, and that it does what the same calls do one by one.</summary>
internal static class GraphTests
{
    private static ComputeDevice Device => Kernels.Device;

    [Test]
    public static IEnumerable<Case> AGraphGivesTheBitsOfItsCalls() =>
        from length in (int[])[1, 1000, 300_007]
        from isDefault in (bool[])[false, true]
        select new Case($"{length} elements on {(isDefault ? "the default" : "its own")} stream", () =>
        {
            using DeviceStream stream = isDefault ? Device.DefaultStream : Device.CreateStream();
            using Mixture direct = new(length), recorded = new(length);
            int[] untouched = recorded.Bits();
            using KernelGraph graph = stream.Record(() => recorded.Queue(isDefault ? null : stream));
            Check.Elements(untouched, recorded.Bits());
            for (int run = 0; run < 3; run++)
            {
                direct.Queue(stream);
                graph.Run();
                Check.Elements(direct.Bits(), recorded.Bits());
            }
        });

    [Test]
    public static void EachRunReadsTheConstantsThatAreSetThen()
    {
        using DeviceStream stream = Device.CreateStream();
        using DeviceBuffer<int> level = Device.Allocate<int>(1), input = Device.Upload([1]);
        using DeviceBuffer<int> square = Device.Allocate<int>(1), seen = Device.Allocate<int>(8);
        using KernelGraph graph = stream.Record(() =>
        {
            Cuda.ReadLevel(level, stream);
            Cuda.ThreeLaunches(input, square, stream);
        });
        for (int run = 0; run < 4; run++)
        {
            Cuda.SetLevel(run + 10);
            Cuda.SetBias(run);
            graph.Run();
            level.CopyTo(seen.Slice(run, 1), stream);
            square.CopyTo(seen.Slice(4 + run, 1), stream);
        }

        Check.Elements([10, 11, 12, 13, 4, 16, 36, 64], seen.ToArray());
    }

    [Test]
    public static void EachRunBringsSyncedArraysUpToDate()
    {
        using DeviceStream stream = Device.CreateStream();
        using SyncedArray<int> input = new([1, 2]), output = new(2), filled = new(2);
        using KernelGraph graph = stream.Record(() =>
        {
            Kernels.Add(input, input, output, stream);
            Cuda.CountUp(output, stream);
            ((View<int>)filled).Fill(7, stream);
        });
        Check.Elements([0, 0], output.Read().ToArray());
        graph.Run();
        Check.Elements([3, 5, 7, 7], (int[])[.. output.Read(), .. filled.Read()]);
        input.Write()[0] = 10;
        graph.Run();
        Check.Elements([21, 5], output.Read().ToArray());

        // If the graph is a GPU's, this moves the array away from it.
        Cuda.CountUp(input, ComputeDevice.Cpu.DefaultStream);
        graph.Run();
        Check.Elements([23, 7], output.Read().ToArray());
    }

    [Test]
    public static void AGraphCanBeRecordedInAnother()
    {
        using DeviceStream stream = Device.CreateStream();
        using SyncedArray<uint> data = new(1);
        KernelGraph inner = stream.Record(() => Kernels.Step(data, 1, stream));
        using KernelGraph outer = stream.Record(() =>
        {
            inner.Run();
            Kernels.Step(data, 0, stream);
            inner.Run();
        });
        inner.Dispose();
        data.Write()[0] = 1;
        outer.Run();
        Check.Equal(37u, data.Read()[0]);
    }

    [Test]
    public static void AHostFunctionsOperationsAreRecorded()
    {
        using DeviceBuffer<long> values = Device.Upload([2L, 0, 1, 2]), count = Device.Allocate<long>(1);
        using DeviceBuffer<int> keep = Device.Upload([1, 1, 0, 1]);
        using DeviceBuffer<uint> totals = Device.Allocate<uint>(3);
        using KernelGraph graph = Device.DefaultStream.Record(() => Cuda.SortAndCount(values, keep, totals, count));
        Check.Elements([2L, 0, 1, 2, 0], (long[])[.. values.ToArray(), .. count.ToArray()]);
        graph.Run();
        Check.Elements([1u, 1u, 3u], totals.ToArray());
        graph.Run();
        Check.Elements([1u, 2u, 3u], totals.ToArray());
        Check.Elements([0L, 1, 2, 2, 3], (long[])[.. values.ToArray(), .. count.ToArray()]);
    }

    [Test]
    public static void AKernelThatPrintsDoesSoInEachRun() => Check.Equal(
        "recorded\nelement 0 is -1.00, negative\nran\n",
        Child.Run("", static () =>
        {
            using DeviceBuffer<float> data = Device.Upload([-1f]);
            using KernelGraph graph = Device.DefaultStream.Record(() => Kernels.Announce(data));
            Console.WriteLine("recorded");
            graph.Run();
            Console.WriteLine("ran");
        }));

    [Test]
    public static void AnEmptyGraphDoesNothing()
    {
        using DeviceBuffer<uint> none = Device.Allocate<uint>(0);
        using KernelGraph graph = Device.DefaultStream.Record(() => Kernels.Step(none, 1));
        graph.Run();
        Check.Equal(Device, graph.Device);
    }

    [Test]
    public static void ACheckedKernelFailsInItsRun()
    {
        using DeviceBuffer<int> table = Checked.Device.Upload([5, 6]), at = Checked.Device.Upload([2]);
        using DeviceBuffer<int> found = Checked.Device.Allocate<int>(1);
        using KernelGraph graph = Checked.Device.DefaultStream.Record(() => Checked.ReadAt(table, at, found));
        Check.Throws<KernelException>(() => graph.Run(), "checked.cpp:9:", "index [2]");
        at.Fill(1);
        graph.Run();
        Check.Elements([6], found.ToArray());
    }

    [Test]
    public static void AFailedRunBelongsToItsStreamAndBuffers()
    {
        using DeviceStream stream = ComputeDevice.Cpu.CreateStream();
        using DeviceBuffer<int> data = ComputeDevice.Cpu.Allocate<int>(32), later = ComputeDevice.Cpu.Allocate<int>(1);
        using KernelGraph graph = stream.Record(() =>
        {
            Cuda.DivergentBarrier(new(1, 32), data, stream);
            Cuda.CountUp(later, stream);
        });
        Check.Throws<KernelException>(
            () =>
            {
                graph.Run();
                later.ToArray();
            },
            "divergent_barrier");
        stream.Synchronize();
    }

    [Test]
    public static void OtherThreadsAndOtherStreamsAreNotRecorded()
    {
        using DeviceStream other = Device.CreateStream();
        using DeviceBuffer<uint> mine = Device.Allocate<uint>(1), theirs = Device.Allocate<uint>(1);
        using KernelGraph graph = Device.DefaultStream.Record(() =>
        {
            Kernels.Step(mine, 1);
            Data.OnThreads(1, _ =>
            {
                Kernels.Step(theirs, 1);
                Device.Synchronize();
            });
            Kernels.Step(theirs, 1, other);
            other.Synchronize();
        });
        graph.Run();
        Check.Elements([1u, 4u], (uint[])[.. mine.ToArray(), .. theirs.ToArray()]);
    }

    [Test]
    public static void ManyThreadsCanRunOneGraph()
    {
        using DeviceBuffer<int> data = Device.Allocate<int>(100);
        using KernelGraph graph = Device.DefaultStream.Record(() => Cuda.AddOneAndPeek(data, peeks: false));
        Data.OnThreads(8, thread =>
        {
            using DeviceStream? stream = thread % 2 == 0 ? Device.CreateStream() : null;
            for (int run = 0; run < 50; run++)
            {
                graph.Run(stream);
            }
        });
        Check.Elements(Enumerable.Repeat(400, 100), data.ToArray());
    }

    /// <summary>Every kind of work that can be recorded. Each step feeds a later one, or the next round.</summary>
    private sealed class Mixture(int length) : IDisposable
    {
        private readonly DeviceBuffer<int> _a = Device.Upload(Data.Numbers(length, 1));
        private readonly DeviceBuffer<int> _b = Device.Upload(Data.Numbers(length, 2));
        private readonly DeviceBuffer<int> _c = Device.Allocate<int>(length);
        private readonly DeviceBuffer<int> _bins = Device.Allocate<int>(500), _best = Device.Allocate<int>(1);
        private readonly SyncedArray<int> _places = new(1);
        private readonly DeviceBuffer<float> _x = Device.Upload(Data.Make(length, k => 0.999f + (k % 1000 / 1e6f)));
        private readonly DeviceBuffer<float> _sums = Device.Allocate<float>(3);
        private readonly DeviceBuffer2D<int> _image = Device.Allocate<int>(9, 7), _turned = Device.Allocate<int>(7, 9);
        private readonly Texture1D<float> _from = Device.CreateTexture<float>(3), _to = Device.CreateTexture<float>(3);

        public void Queue(DeviceStream? stream)
        {
            Kernels.Add(_a, _b, _a, stream);
            Cuda.AddInto(new((length + 255) / 256, 256), _a, _b, _c, length, stream);
            Cuda.SwapContents(_b, _c, stream);
            Cuda.AddOneAndPeek(_b, peeks: false, stream);
            Cuda.SubtractSum(_a.Slice(0, Math.Min(length, 100)), stream);
            DeviceAlgorithms.InclusiveScan(_b, _c, stream);
            DeviceAlgorithms.Sort(_c, _a, stream: stream);
            DeviceAlgorithms.Histogram(_a, _bins, stream);
            DeviceAlgorithms.TopK(_c, _best, _places, stream);
            Kernels.Square(_x, stream);
            Kernels.TotalInto(_x, _sums.Slice(0, 1), stream);
            Kernels.TotalInto(_x.Slice(length / 2), _sums.Slice(1, 1), stream);
            Kernels.TotalInto(_x.Slice(0, 0), _sums.Slice(2, 1), stream);
            _from.CopyFrom(_sums, stream);
            Kernels.DoubleTexels(_from, _to, stream);
            _to.CopyTo(_sums, stream);
            _image.Slice(1, 1, 3, 4).Fill(0x01020304, stream);
            _turned.Slice(0, 0, 5, 5).CopyTo(_image.Slice(4, 2, 5, 5), stream);
            Kernels.Transpose(_image, _turned, stream);
            Kernels.NumberThroughData(_image.Slice(0, 0, 2, 3), stream);  // A GPU repacks it in scratch memory.
        }

        public int[] Bits() =>
        [
            .. _a.ToArray(), .. _b.ToArray(), .. _c.ToArray(), .. _image.ToArray().Cast<int>(),
            .. _bins.ToArray(), .. _best.ToArray(), .. _places.Read(),
            .. _x.ToArray().Concat(_sums.ToArray()).Select(BitConverter.SingleToInt32Bits),
        ];

        public void Dispose() => Array.ForEach<IDisposable>(
            [_a, _b, _c, _bins, _best, _places, _x, _sums, _image, _turned, _from, _to], each => each.Dispose());
    }
}
