using System.Numerics;

namespace KernelBind.Bench;

/// <summary>Sorts random ints, alone or with their first positions as values.</summary>
internal sealed class Sorting(int length, bool hasValues) : Workload
{
    /// <summary>The keys that every call starts from.</summary>
    public int[] Unsorted { get; } = Generate(length, i => Noise.Int(1, i));

    public int[] Positions { get; } = Generate(hasValues ? length : 0, i => i);

    public int[] Keys { get; } = new int[length];

    public int[] Values { get; } = new int[hasValues ? length : 0];

    protected override int OutputLength => Keys.Length;

    public override void Reset()
    {
        Unsorted.CopyTo(Keys, 0);
        Positions.CopyTo(Values, 0);
    }

    // Array.Sort is not stable, so ties may be in any order.
    public override void Verify()
    {
        base.Verify();
        if (Fingerprint(Keys) != Fingerprint(Unsorted) || Fingerprint(Values) != Fingerprint(Positions))
        {
            throw new InvalidDataException("the sorted elements are not the given ones");
        }
    }

    protected override bool IsRight(int i) =>
        (i == 0 || Keys[i - 1] <= Keys[i]) && (!hasValues || Unsorted[Values[i]] == Keys[i]);

    private static long Fingerprint(int[] elements) => elements.AsParallel().Sum(each => (long)Noise.Int(2, each));
}

/// <summary>An operation that writes one array, whose expected start a plain loop gives.</summary>
internal abstract class WithExpected<T>(int outputLength) : Workload where T : unmanaged, INumber<T>
{
    private T[]? _expected;

    public T[] Output { get; } = new T[outputLength];

    protected override int OutputLength => _expected!.Length;

    public override void Reset()
    {
        _expected ??= Expected();
        Array.Fill(Output, -T.One);
    }

    protected abstract T[] Expected();

    protected override bool IsRight(int i) => Output[i] == _expected![i];
}

/// <summary>Inclusive sums of small whole numbers around zero, which are exact as floats too.</summary>
internal sealed class Scanning<T>(int length) : WithExpected<T>(length) where T : unmanaged, INumber<T>
{
    public T[] Input { get; } = Generate(length, i => T.CreateChecked(Noise.Byte(1, i) - Noise.Byte(2, i)));

    public override long Bytes => 8L * Input.Length;

    protected override T[] Expected()
    {
        T sum = T.Zero;
        return Array.ConvertAll(Input, each => sum += each);
    }
}

/// <summary>Keeps a random half of some ints.</summary>
internal sealed class Compacting(int length) : WithExpected<int>(length)
{
    public int[] Input { get; } = Generate(length, i => Noise.Int(1, i));

    public byte[] Keep { get; } = Generate(length, i => (byte)(Noise.Byte(2, i) & 1));

    public override long Bytes => 7L * Input.Length;

    protected override int[] Expected() => [.. Input.Where((_, i) => Keep[i] != 0)];
}

/// <summary>Counts random values in 256 bins.</summary>
internal sealed class Counting<T>(int length) : WithExpected<int>(256) where T : unmanaged, IBinaryInteger<T>
{
    public T[] Input { get; } = Generate(length, i => T.CreateChecked(Noise.Byte(1, i)));

    public override long Bytes => (long)T.Zero.GetByteCount() * Input.Length;

    protected override int[] Expected()
    {
        int[] counts = new int[Output.Length];
        Array.ForEach(Input, each => counts[int.CreateChecked(each)]++);
        return counts;
    }
}
