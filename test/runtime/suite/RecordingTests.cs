namespace KernelBind.Tests;

/// <summary>What cannot be recorded in a graph is refused, and leaves no trace.</summary>
internal static class RecordingTests
{
    private delegate void Work(DeviceStream stream, DeviceBuffer<int> data);

    private static ComputeDevice Device => Kernels.Device;

    [Test]
    public static IEnumerable<Case> WhatWouldWaitIsRefused() =>
    [
        Refused("an array", "host memory of 'data'", (stream, _) => Cuda.CountUp(new int[1], stream)),
        Refused("a reducer's value", "result 'sum'", (stream, data) => Cuda.AddUp(data, stream)),
        Refused("a function's value", "its result", (stream, data) => Cuda.ExtremesOf(data, stream)),
        Refused("kb::read", "add_one_and_peek", (stream, data) => Cuda.AddOneAndPeek(data, peeks: true, stream)),
        Refused("a serial function", "serial", (stream, data) => Cuda.AddConstant(data, 1, stream)),
        Refused("CUDA's API", "CUDA's API", (stream, data) => Cuda.ThroughCudaMalloc(data, false, stream)),
        Refused("a hand-written export", "hand-written", (_, _) => Amp.AmpCountTwice(new int[3], 3)),
        Refused("a sort of an array", "'keys'", (stream, _) => DeviceAlgorithms.Sort(new int[2], stream: stream)),
        Refused("a setter", "setting a constant", (_, _) => Cuda.SetLevel(1)),
        Refused("a download", "host memory", (_, data) => data.ToArray()),
        Refused("an upload", "host memory", (stream, data) => data.CopyFrom(new int[1], stream)),
        Refused("an async copy", "host memory", (stream, data) => data.CopyToAsync(new int[1], stream)),
        Refused("a stream's wait", "a wait", (stream, _) => stream.Synchronize()),
        Refused("a stream's task", "a wait", (stream, _) => stream.SynchronizeAsync()),
        Refused("a device's wait", "a wait", (_, _) => Device.Synchronize()),
        Refused("a device's task", "a wait", (_, _) => Device.SynchronizeAsync()),
        Refused("a buffer's wait", "a wait", (_, data) => data.DangerousGetPointer()),
        Refused("a synced array's host side", "synced array", (_, _) => new SyncedArray<int>(1).Read()),
        Refused("a mark", "a mark", (stream, _) => stream.Mark()),
        Refused("a call with no stream", "name the stream", (_, data) => Cuda.CountUp(data)),
        Refused("a fill with no stream", "name the stream", (_, data) => data.Fill(9)),
        Refused("another recording", "already", (stream, _) => stream.Record(() => { })),
    ];

    [Test]
    public static void ABadCallThrowsAsItAlwaysDoes()
    {
        using DeviceBuffer<int> two = Device.Allocate<int>(2), three = Device.Allocate<int>(3);
        DeviceStream stream = Device.DefaultStream;
        Check.Rejects("b", () => stream.Record(() => Kernels.Add(two, three, two)));
        Check.Throws<ArgumentException>(() => stream.Record(() => Cuda.ThreeLaunches(two, three)), "must satisfy");
        Check.Throws<ArgumentException>(() => stream.Record(() => Cuda.NestedBadCall(two)), "times >= 0");
        Check.Rejects("work", () => stream.Record(null!));
    }

    [Test]
    public static void AGraphRunsOnlyOnItsDevice()
    {
        Check.SkipUnlessOnGpu();
        using KernelGraph graph = Device.DefaultStream.Record(() => { });
        Check.Rejects("stream", () => graph.Run(ComputeDevice.Cpu.DefaultStream), "the graph is on cuda");
    }

    private static Case Refused(string name, string cause, Work work) => new(name, () =>
    {
        using DeviceStream stream = Device.CreateStream();
        using DeviceBuffer<int> data = Device.Upload([10]);
        Check.Throws<InvalidOperationException>(
            () => stream.Record(() =>
            {
                Cuda.CountUp(data, stream);
                work(stream, data);
            }),
            cause);
        Cuda.CountUp(data, stream);
        stream.Synchronize();
        Check.Elements([11], data.ToArray());

        // A recording that catches the exception goes on without that work.
        using KernelGraph graph = stream.Record(() =>
        {
            Cuda.CountUp(data, stream);
            Check.Throws<InvalidOperationException>(() => work(stream, data), cause);
            Cuda.CountUp(data, stream);
        });
        graph.Run();
        Check.Elements([13], data.ToArray());
    });
}
