using System.Runtime.InteropServices;
using KernelBind;
using static Reloading.Program;

namespace Reloading;

internal static class Cases
{
    public static unsafe void BuffersStreamsAndConstantsStay()
    {
        using DeviceStream stream = Kernels.Device.CreateStream();
        using DeviceBuffer<int> data = Kernels.Device.Allocate<int>(1);
        Kernels.SetOffset(40);
        Kernels.Stamp(data, stream);
        Install(2);
        Expect(1, Kernels.VersionUnless(false));
        Kernels.Reload();
        Kernels.Append(data, stream);
        Expect(412, data.ToArray()[0]);
        int raw = 0;
        Expect(0, Kernels.Native.live_stamp(&raw, 1));
        Expect(42, raw);
        Throws<KernelException>(() => Kernels.VersionUnless(true), "asked to fail");

        Kernels.SetOffset(50);
        SwitchTo(1);
        Kernels.Stamp(data, stream);
        Expect(51, data.ToArray()[0]);
        Expect(2, LoadedCopies());
    }

    public static void QueuedCallsEndWithTheOldCode()
    {
        const int Calls = 20, Rounds = 500_000;
        using DeviceStream stream = Kernels.Device.CreateStream();
        using DeviceBuffer<uint> data = Kernels.Device.Allocate<uint>(1);
        Install(2);
        for (int call = 0; call < Calls; call++)
        {
            Kernels.Churn(data, Rounds, stream);
        }

        Kernels.Reload();
        Expect(2, LoadedCopies());
        Kernels.Churn(data, 1, stream);
        uint x = 0;
        for (int round = 0; round <= Calls * Rounds; round++)
        {
            x = ((x ^ (x >> 7)) * 31) + (round < Calls * Rounds ? 1u : 2u);
        }

        Expect(x, data.ToArray()[0]);
    }

    public static void BadFilesAreRefused()
    {
        byte[] whole = File.ReadAllBytes(Library);
        Install("changed");
        Throws<KernelException>(() => Kernels.Reload(), "signatures, types or constants have changed");
        foreach (byte[] bytes in (byte[][])[[], [1, 2, 3], whole[..(whole.Length / 2)]])
        {
            File.WriteAllBytes(Library, bytes);
            Throws<KernelException>(() => Kernels.Reload(), "cannot load");
        }

        File.Delete(Library);
        Throws<KernelException>(() => Kernels.Reload(), "missing");
        Expect(1, Kernels.VersionUnless(false));
        Expect(2, LoadedCopies());
    }

    public static void AnOldGraphIsRefused()
    {
        using DeviceStream stream = Kernels.Device.CreateStream();
        using DeviceBuffer<int> data = Kernels.Device.Allocate<int>(1);
        KernelGraph Record() => stream.Record(() =>
        {
            Kernels.TwoDigits(data, stream);
            Throws<InvalidOperationException>(() => Kernels.Reload(), "while recording");
        });
        using (KernelGraph old = Record())
        {
            old.Run();
            SwitchTo(2);
            Throws<InvalidOperationException>(() => old.Run(), "record it again");
            Throws<InvalidOperationException>(() => stream.Record(() => old.Run(stream)), "record it again");
            Expect(11, data.ToArray()[0]);
        }

        Expect(2, LoadedCopies());
        using KernelGraph fresh = Record();
        fresh.Run();
        Expect(22, data.ToArray()[0]);
    }

    public static void CallsAllocateNothing()
    {
        int[] data = [0];
        Kernels.Stamp(data);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int call = 0; call < 100; call++)
        {
            Kernels.Stamp(data);
        }

        Expect(before, GC.GetAllocatedBytesForCurrentThread());
    }

    public static void OwnImportsFollow()
    {
        int[] data = [0];
        Kernels.SetOffset(70);
        Expect(0, live_stamp(data, 1));
        Expect(71, data[0]);
        File.Move(Library, Library + ".old", overwrite: true);
        SwitchTo(2);
        Expect(0, live_stamp(data, 1));
        Expect(72, data[0]);
    }

    // A resolver must be set before the first call, so this case has a process of its own.
    public static void AResolverChoosesTheFile()
    {
        string second = Path.Combine(AppContext.BaseDirectory, "builds", "2", FileName);
        NativeLibrary.SetDllImportResolver(
            typeof(Kernels).Assembly, (name, _, _) => name == "live" ? NativeLibrary.Load(second) : IntPtr.Zero);
        Expect(2, Kernels.VersionUnless(false));
    }

    [DllImport("live")]
    private static extern int live_stamp([In, Out] int[] data, long length);
}
