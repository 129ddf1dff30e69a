using System.Numerics;

namespace KernelBind.Tests;

/// <summary>Safeguards has the kernels of safeguards.cu without checks, and CheckedSafeguards with them.</summary>
internal static class SafeguardTests
{
    private static DeviceStream Cpu => ComputeDevice.Cpu.DefaultStream;

    [Test]
    public static void ADivisionByZeroGivesSomeValue()
    {
        int[] counts = Data.Make(100, k => k % 3), sums = Data.Make(100, _ => 12), blockSums = [.. sums];
        Safeguards.Mean(sums, counts);
        Safeguards.BlockMean(new(1, 100), blockSums, counts);
        foreach (int k in Enumerable.Range(0, 100).Where(k => counts[k] != 0))
        {
            Check.Equal((12 / counts[k], 12 / counts[k]), (sums[k], blockSums[k]));
        }

        Safeguards.InRows(new int[4], 0);
    }

    [Test]
    public static void NorDoesAMacroAHostFunctionOrAnOverflowTrap()
    {
        Check.SkipUnlessBuiltIn();
        long[] sums = [12, 12, long.MinValue, 12];
        Safeguards.MeanInMacro(sums, new long[] { 0, -4, -1, -1 });
        Check.Elements([-3, long.MinValue, -12], sums[1..]);
        Safeguards.HostQuotient(1, 0);
        Check.Equal(3, Safeguards.HostQuotient(7, 2));
        Check.Equal(int.MinValue, Safeguards.HostQuotient(int.MinValue, -1));
    }

    [Test]
    public static void ChecksNameADivisionByZero()
    {
        int[] zeros = new int[40];
        Check.Throws<KernelException>(() => CheckedSafeguards.InRows(new int[4], 0), "safeguards.cu:8:", "by zero");
        Check.Throws<KernelException>(() => CheckedSafeguards.Mean(new int[40], zeros), "safeguards.cu:12:", "by zero");
        Check.Throws<KernelException>(
            () => CheckedSafeguards.BlockMean(new(1, 40), new int[40], zeros), "safeguards.cu:18:", "by zero");
    }

    [Test]
    public static void ChecksNameADivisionByZeroInAMacroOrAHostFunction()
    {
        Check.SkipUnlessBuiltIn();
        Check.Throws<KernelException>(
            () => CheckedSafeguards.MeanInMacro(new long[1], new long[1], Cpu), "safeguards.cu:15:", "by zero");
        Check.Throws<KernelException>(() => CheckedSafeguards.HostQuotient(1, 0), "safeguards.cu:20:", "by zero");
    }

    [Test]
    public static void TooFewRowsAreRejected()
    {
        float[] values = [1, 2, 3, 4];
        float[,] rows = new float[5, 2];
        Check.Rejects("rows", () => Safeguards.FillRows(values, new float[2, 3]), "[2, 3]");
        Safeguards.FillRows(values, rows);
        Check.Elements([1f, 1, 2, 2, 3, 3, 4, 4, 0, 0], rows);
    }

    [Test]
    public static void LargeLocalsDoNotUseTheCallersStack()
    {
        Check.SkipUnlessBuiltIn();
        int[] one = [3], several = [1, 2, 3];
        Thread small = new(
            () =>
            {
                Safeguards.LargeLocals(new(1, 1), 100_000, one, Cpu);
                Safeguards.LargeLocalsByIndex(several, 100_000, Cpu);
            },
            maxStackSize: 256 << 10);
        small.Start();
        small.Join();
        Check.Elements([150_000], one);
        Check.Elements([50_000, 100_000, 150_000], several);
    }

    [Test]
    public static void RecursionThatIsTooDeepIsAnError()
    {
        Check.SkipUnlessBuiltIn();
        Check.Throws<KernelException>(
            () => Safeguards.Recurse(new[] { 100_000_000u }, Cpu), "safeguards.cu:41:", "stack", "recurse");
        uint[] depths = [20_000];
        Safeguards.Recurse(depths, Cpu);
        Check.Equal(Enumerable.Range(1, 20_000).Aggregate(1, (x, depth) => ((x * 3) ^ depth) % 1009), (int)depths[0]);
    }

    [Test]
    public static void ChecksFindALaunchWithoutSharedBytes()
    {
        float[] data = [1, 2, 3];
        Check.Throws<KernelException>(() => CheckedSafeguards.ReverseInShared(new(1, 3), data, Cpu), "shared");
        data = [1, 2, 3];
        CheckedSafeguards.ReverseInShared(new(1, 3, 12), data);
        Check.Elements([3f, 2, 1], data);
    }

    [Test]
    public static void WhatOnlyLooksLikeLockStepRuns()
    {
        Check.SkipUnlessBuiltIn();
        float[] sums = new float[200];
        Safeguards.RunningSum(new(1, 200, 1600), Data.Make(200, k => (float)k), sums, 200);
        Check.Elements(Data.Make(200, k => k * (k + 1) / 2f), sums);

        byte[] bytes = Data.Make(5000, k => (byte)(k * k));
        int[] totals = new int[16], done = new int[5000];
        Safeguards.CountLevels(new(1, 64), bytes, bytes.Length, totals);
        Check.Elements(Data.Make(16, level => bytes.Count(x => x / 16 == level)), totals);

        Safeguards.TakeJobs(new(9, 50), new int[1], done.Length, done);
        Check.Elements(Enumerable.Range(0, done.Length), done);
    }

    [Test]
    public static void StructsPassBetweenTheLanesOfAWarp()
    {
        Vector2[] from = Data.Make(32, k => new Vector2(k, -k)), to = new Vector2[32];
        if (Check.IsBuiltIn)
        {
            Safeguards.MirrorInWarp(new(1, 32), from, to);
            Check.Elements(Enumerable.Reverse(from), to);
        }
        else
        {
            Check.Throws<KernelException>(() => Safeguards.MirrorInWarp(new(1, 32), from, to, Cpu), "no barrier");
        }
    }

    /// <summary>There are more blocks than any CPU runs at once.</summary>
    [Test]
    public static void AWaitForOtherBlocksEndsInAnErrorOnTheCpu()
    {
        Check.SkipUnlessBuiltIn();
        LaunchConfig config = new(1000, 1);
        Action<int[], DeviceStream?>[] waits =
        [
            (seen, stream) => Safeguards.WaitByHint(config, new int[1], new int[1000], seen, stream),
            (seen, stream) => Safeguards.WaitInHelper(config, new int[1], seen, stream),
            (seen, stream) => Safeguards.WaitBySwap(config, new int[1], seen, stream),
        ];
        Data.OnThreads(waits.Length, k =>
        {
            int[] seen = new int[1000];
            Check.Throws<KernelException>(() => waits[k](seen, Cpu), "safeguards.cu:", "wait");
            if (Safeguards.Device.Kind == DeviceKind.Cuda)
            {
                waits[k](seen, null);
                Check.Elements(Enumerable.Repeat(7, 1000), seen);
            }
        });
    }

    [Test]
    public static void HelpersThatDoubleAtEachLevel()
    {
        static uint Doubling(uint level, uint x) => level == 0
            ? (x % 3 == 0 ? x / 7 : (x * x) + 3)
            : Doubling(level - 1, x) + (5 * Doubling(level - 1, (x * 21) + level));

        uint[] data = Data.Make(50, k => (uint)k);
        Safeguards.DeepHelpers(data);
        Check.Elements(Data.Make(50, k => Doubling(Check.IsBuiltIn ? 12u : 3u, (uint)k)), data);
    }
}
