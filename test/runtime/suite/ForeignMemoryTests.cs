using System.Runtime.CompilerServices;

namespace KernelBind.Tests;

/// <summary>Pinned buffers, and memory that is shared with other code.</summary>
internal static class ForeignMemoryTests
{
    private static ComputeDevice Device => Kernels.Device;

    [Test]
    public static void APinnedBufferIsHostMemoryToEveryCall()
    {
        foreach (int length in new[] { 0, 5, 1_000_003 })
        {
            using PinnedBuffer<int> pinned = Device.AllocatePinned<int>(length + 1);
            using DeviceBuffer<int> buffer = Device.Allocate<int>(length);
            Check.That(!pinned.Span.ContainsAnyExcept(0));
            int[] numbers = Data.Numbers(length + 1), result = new int[length];
            numbers.CopyTo(pinned.Memory);
            Kernels.NegateInto(pinned, pinned);
            Kernels.NegateInto(pinned.Span[1..], buffer);
            Kernels.Add(buffer, pinned.Slice(0, length), result);
            Check.Elements(Data.Make(length, k => numbers[k + 1] - numbers[k]), result);
            buffer.CopyTo(pinned.Slice(1));
            Check.Elements([-numbers[0], .. numbers[1..]], pinned.Span.ToArray());
        }
    }

    [Test]
    public static void PinnedViewsThatAreNotElementWise()
    {
        using PinnedBuffer<int> from = Device.AllocatePinned<int>(600 * 500);
        using PinnedBuffer<int> to = Device.AllocatePinned<int>(600 * 500);
        Data.Make(600 * 500, k => k).CopyTo(from.Span);
        Check.Equal(1, Kernels.LargestStep(from));
        Kernels.Transpose(from.AsView2D(600, 500), to.AsView2D(500, 600));
        Check.Elements(Data.Make(600 * 500, k => (k % 600 * 500) + (k / 600)), to.Span.ToArray());
    }

    [Test]
    public static void APinnedBufferOutlivesItsCopies()
    {
        using DeviceStream stream = Device.CreateStream();
        using DeviceBuffer<uint> data = Device.Allocate<uint>(1 << 20);
        PinnedBuffer<uint> pinned = Device.AllocatePinned<uint>(data.Length);
        pinned.Span.Fill(3);
        Kernels.Churn(data.Slice(0, 32), 300_000, stream);
        Task copy = data.CopyFromAsync(pinned.Memory, stream);
        pinned.Dispose();
        Check.Throws<ObjectDisposedException>(() => pinned.Span.Clear());
        Check.Throws<ObjectDisposedException>(() => data.CopyTo(pinned));
        copy.Wait();
        Check.That(!data.ToArray().AsSpan().ContainsAnyExcept(3u));
    }

    [Test]
    public static void APointerGoesOutAndBackWithNoCopy()
    {
        using DeviceStream stream = Device.CreateStream();
        using DeviceBuffer<uint> data = Device.Allocate<uint>(6);
        Kernels.Churn(data, 300_000, stream);
        data.Fill(1, stream);
        using (DeviceBuffer<uint> tail = Device.Wrap<uint>(data.DangerousGetPointer() + 8, 4))
        {
            Check.Equal(1u, tail.ToArray()[3]);
            Kernels.Churn(tail, 300_000, stream);
            tail.Fill(2, stream);
        }

        using DeviceBuffer2D<uint> rows = Device.Wrap<uint>(data.DangerousGetPointer(), 2, 3);
        Check.Elements<uint>([1u, 1, 2, 2, 2, 2], rows.ToArray());
    }

    [Test]
    public static void AWrapperKeepsItsOwnerAlive()
    {
        using DeviceBuffer<uint> wrapper = WrapAndAbandon(out WeakReference owner);
        GC.Collect();
        Check.That(owner.IsAlive);
        wrapper.Dispose();
        GC.Collect();
        Check.That(!owner.IsAlive);
    }

    [Test]
    public static void AGpuRefusesMemoryThatIsNotItsOwn()
    {
        Check.Rejects("address", () => Device.Wrap<int>(IntPtr.Zero, 1), "null");
        Device.Wrap<int>(IntPtr.Zero, 0).Dispose();
        Check.SkipUnlessOnGpu();
        using DeviceBuffer<int> data = Device.Allocate<int>(1), host = ComputeDevice.Cpu.Allocate<int>(1);
        Check.Rejects("address", () => Device.Wrap<int>(host.DangerousGetPointer(), 1), "not to memory on cuda");
        Check.Rejects("length", () => Device.Wrap<int>(data.DangerousGetPointer(), 1L << 40), "ends after");
        Check.Rejects("rows", () => Device.Wrap<int>(data.DangerousGetPointer(), 1L << 40, 1), "ends after");
        Check.Rejects("planes", () => Device.Wrap<int>(data.DangerousGetPointer(), 1L << 40, 1, 1), "ends after");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static DeviceBuffer<uint> WrapAndAbandon(out WeakReference owner)
    {
        DeviceBuffer<uint> data = Device.Allocate<uint>(1);
        owner = new WeakReference(data);
        return Device.Wrap<uint>(data.DangerousGetPointer(), 1, data);
    }
}
