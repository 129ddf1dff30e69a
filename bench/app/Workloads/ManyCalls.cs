// Workloads whose one call is many small ones, so that the cost of queuing sets the pace.
namespace KernelBind.Bench;

/// <summary>Adds 1 to each element, again and again, through the affine kernel.</summary>
internal sealed class Increments(int n) : Workload
{
    public const int Count = 100;

    public float[] Data { get; } = new float[n];

    protected override int OutputLength => Data.Length;

    public override void Reset() => Fill(Data, i => Noise.Byte(1, i));

    protected override bool IsRight(int i) => Data[i] == Noise.Byte(1, i) + Count;
}

/// <summary>The first iterations of examples/conjugate-gradients: Poisson's equation on a square grid.</summary>
internal sealed class Poisson : Workload
{
    public const int Iterations = 50;

    private readonly double[] _expected;

    public Poisson(int side)
    {
        int size = side * side;
        List<int> starts = [0], columns = [];
        List<double> values = [];
        for (int row = 0; row < size; row++)
        {
            int left = row % side > 0 ? row - 1 : -1, right = row % side < side - 1 ? row + 1 : -1;
            foreach (int column in new[] { row - side, left, row, right, row + side }.Where(k => k >= 0 && k < size))
            {
                columns.Add(column);
                values.Add(column == row ? 4 : -1);
            }
            starts.Add(columns.Count);
        }
        (Starts, Columns, Values) = ([.. starts], [.. columns], [.. values]);
        B = Generate(size, i => (double)Noise.Uniform(1, i, -1, 1));
        X = new double[size];
        _expected = Solve();
    }

    public int[] Starts { get; }

    public int[] Columns { get; }

    public double[] Values { get; }

    public double[] B { get; }

    public double[] X { get; }

    protected override int OutputLength => X.Length;

    public static double Dot(double[] a, double[] b) => a.Zip(b, (x, y) => x * y).Sum();

    public override void Reset() => Array.Fill(X, double.NaN);

    protected override bool IsRight(int i) => Math.Abs(X[i] - _expected[i]) < 1e-8;

    private double[] Solve()
    {
        double[] x = new double[B.Length], r = B, p = B;
        for (int iteration = 0; iteration < Iterations; iteration++)
        {
            double[] q = Generate(p.Length, row =>
                Enumerable.Range(Starts[row], Starts[row + 1] - Starts[row]).Sum(k => Values[k] * p[Columns[k]]));
            double before = Dot(r, r), alpha = before / Dot(p, q);
            (x, r) = (AddScaled(x, alpha, p), AddScaled(r, -alpha, q));
            p = AddScaled(r, Dot(r, r) / before, p);
        }
        return x;

        static double[] AddScaled(double[] a, double scale, double[] b) => [.. a.Zip(b, (u, v) => u + (scale * v))];
    }
}
