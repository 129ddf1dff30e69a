namespace KernelBind.Bench;

/// <summary>Seeded inputs, an output, and the means to check it. The contenders of a row share one.</summary>
internal abstract class Workload
{
    /// <summary>The bytes that one call reads and writes, where memory sets the pace; else 0.</summary>
    public virtual long Bytes => 0;

    /// <summary>How many wrong elements rounding can explain.</summary>
    protected virtual int Tolerated => 0;

    protected abstract int OutputLength { get; }

    /// <summary>Restores the output's first contents, or poisons it if the kernel only writes it.</summary>
    public abstract void Reset();

    /// <summary>Throws unless the output is that of one call after <see cref="Reset"/>.</summary>
    public virtual void Verify()
    {
        int wrong = 0;
        Partitioned.For(OutputLength, (start, end) =>
        {
            int count = 0;
            for (int i = start; i < end; i++)
            {
                count += IsRight(i) ? 0 : 1;
            }
            Interlocked.Add(ref wrong, count);
        });
        if (wrong > Tolerated)
        {
            throw new InvalidDataException($"{wrong} of {OutputLength} results are wrong");
        }
    }

    protected abstract bool IsRight(int i);

    /// <summary>Picks both ends and about <paramref name="samples"/> more, for a slow reference.</summary>
    protected bool IsSampled(int i, int samples) =>
        i == 0 || i == OutputLength - 1 || Noise.Uniform(0, i) * OutputLength < samples;

    /// <summary>Compares with a tolerance. NaN, with which unwritten outputs are poisoned, is never close.</summary>
    protected static bool IsClose(float actual, double expected, double tolerance = 1e-6) =>
        Math.Abs(actual - expected) <= tolerance;

    protected static T[] Generate<T>(int length, Func<int, T> element)
    {
        T[] array = GC.AllocateUninitializedArray<T>(length);
        Fill(array, element);
        return array;
    }

    protected static void Fill<T>(T[] array, Func<int, T> element) => Partitioned.For(array.Length, (start, end) =>
    {
        for (int i = start; i < end; i++)
        {
            array[i] = element(i);
        }
    });
}

/// <summary>For process start-up, whose contenders bring their own data.</summary>
internal sealed class NoWorkload : Workload
{
    protected override int OutputLength => 0;

    public override void Reset() { }

    protected override bool IsRight(int i) => true;
}

/// <summary>Random values by position (SplitMix64), so inputs are made in parallel and need no saved copy.</summary>
internal static class Noise
{
    public static byte Byte(uint seed, int i) => (byte)Bits(seed, i);

    public static int Int(uint seed, int i) => (int)Bits(seed, i);

    public static float Uniform(uint seed, int i, float low = 0, float high = 1) =>
        low + (high - low) * ((int)(Bits(seed, i) >> 40) * (1f / (1 << 24)));

    private static ulong Bits(uint seed, int i)
    {
        ulong z = (((ulong)seed << 32) + (ulong)i + 1) * 0x9e3779b97f4a7c15;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }
}
