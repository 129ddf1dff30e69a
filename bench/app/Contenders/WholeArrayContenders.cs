using System.Numerics;
using System.Runtime.InteropServices;

namespace KernelBind.Bench;

/// <summary>Runs a whole-array operation. A sort gets its unsorted keys back before each call, untimed.</summary>
internal abstract class WholeArrayContender : Contender
{
    protected Action Run { get; set; } = () => throw new NotSupportedException();

    protected Action? Restore { get; set; }

    /// <summary>Copies the results to the workload.</summary>
    protected Action? Fetch { get; set; }

    protected List<IDisposable> Buffers { get; } = [];

    public override double Time(int calls)
    {
        double seconds = Restore is null ? base.Time(calls) : 0;
        for (int i = 0; i < calls && Restore is not null; i++)
        {
            Restore();
            seconds += base.Time(1);
        }
        return seconds;
    }

    public override void Download() => Fetch?.Invoke();

    public override void Dispose()
    {
        Buffers.ForEach(buffer => buffer.Dispose());
        base.Dispose();
    }

    protected override void Call() => Run();
}

/// <summary>Keeps a workload's arrays in kernelbind's buffers.</summary>
internal abstract class WholeArraysOnBuffers(ComputeDevice device) : WholeArrayContender
{
    protected ComputeDevice Device => device;

    // CUB would run in whichever context is current, even ILGPU's. With none, it takes the one that has the buffers.
    public override void Enter()
    {
        Cuda.ClearContext();
        Cub.Synchronize();
    }

    protected DeviceBuffer<T> In<T>(T[] array) where T : unmanaged
    {
        DeviceBuffer<T> buffer = device.Upload(array);
        Buffers.Add(buffer);
        return buffer;
    }

    protected DeviceBuffer<T> Out<T>(T[] array) where T : unmanaged
    {
        DeviceBuffer<T> buffer = In(array);
        Fetch += () => buffer.CopyTo(array);
        return buffer;
    }

    protected DeviceBuffer<int> Sorted(int[] array, int[] unsorted)
    {
        DeviceBuffer<int> buffer = Out(array), start = In(unsorted);
        Restore += () =>
        {
            start.CopyTo(buffer);
            device.Synchronize();
        };
        return buffer;
    }
}

internal sealed class AlgorithmsOnBuffers : WholeArraysOnBuffers
{
    public AlgorithmsOnBuffers(ComputeDevice gpu, Workload workload) : base(gpu)
    {
        switch (workload)
        {
            case Sorting w:
                DeviceBuffer<int> keys = Sorted(w.Keys, w.Unsorted), values = Sorted(w.Values, w.Positions);
                Run = values.Length > 0 ? () => DeviceAlgorithms.Sort(keys, values) : () => DeviceAlgorithms.Sort(keys);
                break;
            case Scanning<int> w:
                DeviceBuffer<int> ints = In(w.Input), intSums = Out(w.Output);
                Run = () => DeviceAlgorithms.InclusiveScan(ints, intSums);
                break;
            case Scanning<float> w:
                DeviceBuffer<float> floats = In(w.Input), floatSums = Out(w.Output);
                Run = () => DeviceAlgorithms.InclusiveScan(floats, floatSums);
                break;
            case Compacting w:
                var (from, keep, to, count) = (In(w.Input), In(w.Keep), Out(w.Output), In(new long[1]));
                Run = () => DeviceAlgorithms.Compact(from, keep, to, count);
                break;
            case Counting<byte> w:
                var (bytes, byteBins) = (In(w.Input), Out(w.Output));
                Run = () => DeviceAlgorithms.Histogram(bytes, byteBins);
                break;
            case Counting<int> w:
                var (numbers, bins) = (In(w.Input), Out(w.Output));
                Run = () => DeviceAlgorithms.Histogram(numbers, bins);
                break;
        }
    }

    protected override void Wait() => Device.DefaultStream.Synchronize();
}

/// <summary>The exports of native/cub.cu, with their scratch memory kept.</summary>
internal sealed partial class Cub : WholeArraysOnBuffers
{
    private const string Library = "bench_cub";

    public Cub(ComputeDevice gpu, Workload workload) : base(gpu)
    {
        Operation operation = Bind(workload);
        nint bytes = 0;
        Enter();
        Check(operation(0, ref bytes));
        nint scratch = At(In(new byte[bytes]));
        Run = () => Check(operation(scratch, ref bytes));
    }

    private delegate nint Operation(nint scratch, ref nint bytes);

    public static void Synchronize() => Check(cub_synchronize());

    protected override void Wait() => Synchronize();

    private static nint At<T>(DeviceBuffer<T> buffer) where T : unmanaged =>
        buffer.Length == 0 ? 0 : buffer.DangerousGetPointer();

    private static void Check(nint message)
    {
        if (message != 0)
        {
            throw new InvalidOperationException(Marshal.PtrToStringUTF8(message));
        }
    }

    private Operation Bind(Workload workload)
    {
        nint from, to;
        switch (workload)
        {
            case Sorting w:
                (from, to) = (At(Sorted(w.Keys, w.Unsorted)), At(In(w.Keys)));
                nint values = At(Sorted(w.Values, w.Positions)), spare = At(In(w.Values));
                return (scratch, ref bytes) => cub_sort(scratch, ref bytes, from, to, values, spare, w.Keys.Length);
            case Scanning<int> w:
                (from, to) = (At(In(w.Input)), At(Out(w.Output)));
                return (scratch, ref bytes) => cub_scan_ints(scratch, ref bytes, from, to, w.Input.Length);
            case Scanning<float> w:
                (from, to) = (At(In(w.Input)), At(Out(w.Output)));
                return (scratch, ref bytes) => cub_scan_floats(scratch, ref bytes, from, to, w.Input.Length);
            case Compacting w:
                (from, to) = (At(In(w.Input)), At(Out(w.Output)));
                nint keep = At(In(w.Keep)), count = At(In(new long[1]));
                return (scratch, ref bytes) => cub_compact(scratch, ref bytes, from, keep, to, count, w.Input.Length);
            case Counting<byte> w:
                (from, to) = (At(In(w.Input)), At(Out(w.Output)));
                return (scratch, ref bytes) => cub_histogram_bytes(scratch, ref bytes, from, to, w.Input.Length, 256);
            case Counting<int> w:
                (from, to) = (At(In(w.Input)), At(Out(w.Output)));
                return (scratch, ref bytes) => cub_histogram_ints(scratch, ref bytes, from, to, w.Input.Length, 256);
            default:
                throw new NotSupportedException();
        }
    }

    [LibraryImport(Library)]
    private static partial nint cub_synchronize();

    [LibraryImport(Library)]
    private static partial nint cub_sort(
        nint scratch, ref nint bytes, nint keys, nint spareKeys, nint values, nint spareValues, int n);

    [LibraryImport(Library)]
    private static partial nint cub_scan_ints(nint scratch, ref nint bytes, nint from, nint to, int n);

    [LibraryImport(Library)]
    private static partial nint cub_scan_floats(nint scratch, ref nint bytes, nint from, nint to, int n);

    [LibraryImport(Library)]
    private static partial nint cub_compact(
        nint scratch, ref nint bytes, nint from, nint keep, nint to, nint kept, int n);

    [LibraryImport(Library)]
    private static partial nint cub_histogram_bytes(nint scratch, ref nint bytes, nint from, nint to, int n, int bins);

    [LibraryImport(Library)]
    private static partial nint cub_histogram_ints(nint scratch, ref nint bytes, nint from, nint to, int n, int bins);
}

/// <summary>Works on the arrays themselves: with kernelbind, or as plain .NET would.</summary>
internal sealed class WholeArraysOnCpu : WholeArrayContender
{
    public WholeArraysOnCpu(Workload workload, bool isOurs)
    {
        Restore = workload is Sorting ? workload.Reset : null;
        Run = (workload, isOurs) switch
        {
            (Sorting { Values: [] } w, true) => () => DeviceAlgorithms.Sort(w.Keys),
            (Sorting { Values: [] } w, false) => () => Array.Sort(w.Keys),
            (Sorting w, true) => () => DeviceAlgorithms.Sort(w.Keys, w.Values),
            (Sorting w, false) => () => Array.Sort(w.Keys, w.Values),
            (Scanning<int> w, true) => () => DeviceAlgorithms.InclusiveScan(w.Input, w.Output),
            (Scanning<int> w, false) => () => Scan(w.Input, w.Output),
            (Scanning<float> w, true) => () => DeviceAlgorithms.InclusiveScan(w.Input, w.Output),
            (Scanning<float> w, false) => () => Scan(w.Input, w.Output),
            (Counting<byte> w, true) => () => DeviceAlgorithms.Histogram(w.Input, w.Output),
            (Counting<byte> w, false) => () => Count(w.Input, w.Output),
            (Counting<int> w, true) => () => DeviceAlgorithms.Histogram(w.Input, w.Output),
            (Counting<int> w, false) => () => Count(w.Input, w.Output),
            _ => throw new NotSupportedException(),
        };
    }

    private static void Scan<T>(T[] from, T[] to) where T : INumber<T>
    {
        T sum = T.Zero;
        for (int i = 0; i < from.Length; i++)
        {
            to[i] = sum += from[i];
        }
    }

    private static void Count<T>(T[] values, int[] bins) where T : INumber<T>
    {
        Array.Clear(bins);
        foreach (T value in values)
        {
            bins[int.CreateTruncating(value)]++;
        }
    }
}
