using System.Runtime.InteropServices;
using System.Runtime.Intrinsics.X86;

namespace KernelBind.Tests;

/// <summary>The runtime's environment variables. Most of these run other tests again under one.</summary>
internal static class SettingsTests
{
    [Test]
    public static void ThePlainPathGivesTheSameResults() =>
        Child.RunTests("KERNELBIND_FAST_PATHS=off", nameof(FastPathTests), nameof(InferenceTests), "InEveryPlace");

    [Test]
    public static void ManyThreadsGiveTheSameResultsInLittleStagingMemory() =>
        Child.RunTests("KERNELBIND_THREADS=7 KERNELBIND_STAGING_MB=4", nameof(FastPathTests), nameof(StreamTests));

    [Test]
    public static IEnumerable<Case> EachInstructionSetGivesTheSameResults() =>
    [
        WithInstructionSet("baseline", "threads)", isSupported: true),
        WithInstructionSet("avx2", "AVX2)", Avx2.IsSupported),
        WithInstructionSet("avx512", "AVX-512)", Avx512BW.IsSupported),
    ];

    // Vector and scalar maths round differently, so this holds only while the tiles ignore the thread count.
    [Test]
    public static void RoundingDoesNotDependOnTheThreadCount()
    {
        static void PrintDigest()
        {
            float[] x = Data.Make(300_007, k => 0.01f + (k / 9e4f)), narrow = new float[x.Length];
            Kernels.DampedWave(x, narrow, new double[x.Length]);
            Console.WriteLine(narrow.Aggregate(0L, (sum, value) => (sum * 31) + BitConverter.SingleToInt32Bits(value)));
        }

        Check.Equal(Child.Run("KERNELBIND_THREADS=1", PrintDigest), Child.Run("KERNELBIND_THREADS=5", PrintDigest));
    }

    [Test]
    public static IEnumerable<Case> ABadValueIsNamedAndNothingRuns() =>
        from setting in (string[])["DEVICE=gpu", "DEVICE=cuda:99", "THREADS=0", "STAGING_MB=1x", "CPU_ISA=neon"]
        select new Case(setting, () =>
        {
            string message = Child.Run($"KERNELBIND_{setting}", static () =>
            {
                float[] values = [3];
                Console.WriteLine(Check.Throws<KernelException>(() => Kernels.Square(values)).Message);
                Check.Equal(3, values[0]);
            });
            Check.Contains($"KERNELBIND_{setting.Replace("=", " is '")}'", message);
        });

    [Test]
    public static void ABadValueIsNamedWhenDevicesAreListed() => Child.Run("KERNELBIND_THREADS=0", static () =>
    {
        Check.Throws<KernelException>(() => _ = ComputeDevice.Cpu, "KERNELBIND_THREADS is '0'");
        Check.Throws<KernelException>(() => _ = ComputeDevice.All, "KERNELBIND_THREADS is '0'");
    });

    [Test]
    public static void AVariableSetFromCSharpIsRead() => Child.Run("", static () =>
    {
        Environment.SetEnvironmentVariable("KERNELBIND_THREADS", "1");
        Check.Contains("(1 thread", ComputeDevice.Cpu.Name);
    });

    [Test]
    public static void AVariableChangedFromCSharpReplacesTheInheritedOne() =>
        Child.Run("KERNELBIND_DEVICE=cuda:99", static () =>
        {
            Environment.SetEnvironmentVariable("KERNELBIND_DEVICE", "cpu");
            Check.Equal(DeviceKind.Cpu, Kernels.Device.Kind);
        });

    [Test]
    public static void AVariableRemovedFromCSharpIsNotRead() => Child.Run("KERNELBIND_THREADS=0", static () =>
    {
        Environment.SetEnvironmentVariable("KERNELBIND_THREADS", null);
        Check.Equal(DeviceKind.Cpu, ComputeDevice.Cpu.Kind);
    });

    [Test]
    public static void AVariableSetFromNativeCodeIsRead() => Child.Run("KERNELBIND_THREADS=5", static () =>
    {
        byte[] name = [.. "KERNELBIND_THREADS\0"u8], value = [.. "3\0"u8];
        Check.Equal(0, OperatingSystem.IsWindows() ? _putenv_s(name, value) : setenv(name, value, overwrite: 1));
        Check.Contains("(3 threads", ComputeDevice.Cpu.Name);
    });

    [Test]
    public static void KernelSettingsTakeThePlaceOfVariables() =>
        Child.Run("KERNELBIND_THREADS=0 KERNELBIND_DEVICE=cuda:99", static () =>
        {
            Check.Rejects("value", () => KernelSettings.Threads = 5000, "from 1 to 1024");
            Check.Rejects("value", () => KernelSettings.Device = "cuda:x", "cpu, cuda or cuda:N");
            Check.Rejects("value", () => KernelSettings.CpuIsa = "neon", "baseline");
            Check.Rejects("value", () => KernelSettings.StagingMegabytes = 3, "from 4");
            Check.That(KernelSettings.Threads is null);
            (KernelSettings.Threads, KernelSettings.Device, KernelSettings.CpuIsa) = (3, "cpu", "baseline");
            (KernelSettings.StagingMegabytes, KernelSettings.FastPaths) = (8, false);
            KernelSettings.FastPaths = null;
            Check.Equal("cpu (3 threads)", Kernels.Device.Name);

            KernelSettings.Threads = 3;
            Check.Throws<InvalidOperationException>(() => KernelSettings.Threads = 4, "before the first use");
            Check.Throws<InvalidOperationException>(() => KernelSettings.Device = null, "KERNELBIND_DEVICE");
            Check.Equal(3, KernelSettings.Threads);
        });

    [DllImport("libc.so.6")]
    private static extern int setenv(byte[] name, byte[] value, int overwrite);

    [DllImport("ucrtbase.dll")]
    private static extern int _putenv_s(byte[] name, byte[] value);

    private static Case WithInstructionSet(string name, string shownAs, bool isSupported) => new(name, () =>
    {
        Check.SkipUnless(isSupported, $"a processor with {name}");
        Check.Contains(shownAs, Child.RunTests(
            $"KERNELBIND_DEVICE=cpu KERNELBIND_THREADS=2 KERNELBIND_CPU_ISA={name}",
            nameof(FastPathTests),
            nameof(LanguageTests),
            nameof(RandomTests),
            "InEveryPlace",
            nameof(VocabularyTests)));
    });
}
