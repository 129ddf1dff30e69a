// Element-wise workloads that do little but move bytes. Every element is verified.
namespace KernelBind.Bench;

internal sealed class Affine(int n) : Workload
{
    // Repeated calls alternate between x and 1 - x, so the data stays random.
    public const float Scale = -1;
    public const float Offset = 1;

    public float[] Data { get; } = new float[n];

    public override long Bytes => 8L * Data.Length;

    protected override int OutputLength => Data.Length;

    public override void Reset() => Fill(Data, i => Noise.Uniform(1, i));

    protected override bool IsRight(int i) => IsClose(Data[i], (double)Noise.Uniform(1, i) * Scale + Offset);
}

internal sealed class Saxpy(int n) : Workload
{
    public const float A = 0.75f;

    public float[] X { get; } = Generate(n, i => Noise.Uniform(1, i, -1, 1));

    public float[] Y { get; } = new float[n];

    public override long Bytes => 12L * Y.Length;

    protected override int OutputLength => Y.Length;

    public override void Reset() => Fill(Y, i => Noise.Uniform(2, i));

    protected override bool IsRight(int i) => IsClose(Y[i], (double)A * X[i] + Noise.Uniform(2, i));
}

internal sealed class Total(int n) : Workload
{
    public float[] X { get; } = Generate(n, i => Noise.Uniform(1, i));

    public float[] Sum { get; } = new float[1];

    public override long Bytes => 4L * X.Length;

    protected override int OutputLength => 1;

    public override void Reset() => Sum[0] = float.NaN;

    protected override bool IsRight(int i) => IsClose(Sum[0], X.Sum(x => (double)x), 5e-6 * X.Length);
}

/// <summary>A plain copy. Each contender chooses which kinds of memory the data passes through.</summary>
internal sealed class Transfer(int n) : Workload
{
    public float[] Source { get; } = Generate(n, i => Noise.Uniform(1, i));

    public float[] Result { get; } = new float[n];

    public override long Bytes => 4L * Result.Length;

    protected override int OutputLength => Result.Length;

    public override void Reset() => Fill(Result, _ => float.NaN);

    protected override bool IsRight(int i) => Result[i] == Source[i];
}

internal sealed class Invert(int n) : Workload
{
    public byte[] Data { get; } = new byte[n];

    public override long Bytes => 2L * Data.Length;

    protected override int OutputLength => Data.Length;

    public override void Reset() => Fill(Data, i => Noise.Byte(1, i));

    protected override bool IsRight(int i) => Data[i] == 255 - Noise.Byte(1, i);
}

internal sealed class ToFloat(int n) : Workload
{
    public byte[] Input { get; } = Generate(n, i => Noise.Byte(1, i));

    public float[] Result { get; } = new float[n];

    public override long Bytes => 5L * Result.Length;

    protected override int OutputLength => Result.Length;

    public override void Reset() => Fill(Result, _ => float.NaN);

    protected override bool IsRight(int i) => IsClose(Result[i], Input[i] / 255.0);
}

internal sealed class Brighten(int n) : Workload
{
    public const float Gain = 1.25f;

    public int N { get; } = n;

    public float[] Image { get; } = Generate(n * n, i => Noise.Uniform(1, i));

    public float[] Result { get; } = new float[n * n];

    public override long Bytes => 8L * Result.Length;

    protected override int OutputLength => Result.Length;

    public override void Reset() => Fill(Result, _ => float.NaN);

    protected override bool IsRight(int i) => IsClose(Result[i], Math.Min((double)Image[i] * Gain, 1));
}
