namespace KernelBind.Bench;

/// <summary>The product of each of many rows with one query.</summary>
internal sealed class Dots(int rows) : Workload
{
    public const int Columns = 128;

    public float[] Rows { get; } = Generate(rows * Columns, i => Noise.Uniform(1, i));

    public float[] Query { get; } = Generate(Columns, i => Noise.Uniform(2, i));

    public float[] Products { get; } = new float[rows];

    public override long Bytes => 4L * (Rows.Length + Products.Length);

    protected override int OutputLength => Products.Length;

    public override void Reset() => Fill(Products, _ => float.NaN);

    protected override bool IsRight(int i)
    {
        double expected = 0;
        for (int k = 0; k < Columns; k++)
        {
            expected += (double)Rows[(i * Columns) + k] * Query[k];
        }
        return IsClose(Products[i], expected, 1e-4);
    }
}

/// <summary>A step of k-means: each point finds its nearest centre, and is added to that centre's sum.</summary>
internal sealed class KMeans(int points) : Workload
{
    public const int Axes = 64;
    public const int CentreCount = 32;

    public float[] Points { get; } = Generate(points * Axes, i => Noise.Uniform(1, i));

    public float[] Centres { get; } = Generate(CentreCount * Axes, i => Noise.Uniform(2, i));

    public int[] Clusters { get; } = new int[points];

    public float[] Sums { get; } = new float[CentreCount * Axes];

    public int[] Sizes { get; } = new int[CentreCount];

    protected override int OutputLength => Clusters.Length;

    public override void Reset() => Fill(Clusters, _ => -1);

    public override void Verify()
    {
        base.Verify();
        double[] sums = new double[Sums.Length];
        for (int k = 0; k < Points.Length; k++)
        {
            sums[(Clusters[k / Axes] * Axes) + (k % Axes)] += Points[k];
        }
        if (!sums.Zip(Sums).All(pair => IsClose(pair.Second, pair.First, 1e-4 * pair.First)) ||
            !Sizes.Select((size, centre) => size == Clusters.AsSpan().Count(centre)).All(isRight => isRight))
        {
            throw new InvalidDataException("the clusters' sums or sizes are wrong");
        }
    }

    protected override bool IsRight(int i) => Clusters[i] is >= 0 and < CentreCount && (!IsSampled(i, 2000) ||
        Distance(i, Clusters[i]) <= Enumerable.Range(0, CentreCount).Min(centre => Distance(i, centre)) + 1e-4);

    private double Distance(int i, int centre) =>
        Enumerable.Range(0, Axes).Sum(k => Math.Pow(Points[(i * Axes) + k] - Centres[(centre * Axes) + k], 2));
}
