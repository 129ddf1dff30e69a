namespace KernelBind.Tests;

/// <summary>The kernels of rows.cpp.</summary>
internal static class RowTests
{
    // Less than a team's share of a row, whole and ragged words, and several chunks.
    private static readonly Shape[] s_matrices =
        [Shape.Of(2, 3), Shape.Of(70, 32), Shape.Of(33, 101), Shape.Of(64, 128), Shape.Of(3000, 200)];
    private static readonly Shape[] s_images = [.. s_matrices, Shape.Of(1100, 1003)];

    private static ComputeDevice Device => Kernels.Device;

    [Test]
    public static void ARowIsIterated() => Block.InEachPlace<int>(s_matrices, m =>
    {
        int[] expected = new int[m.Shape.Rows], sums = new int[m.Shape.Rows];
        m.Shape.ForEach((z, y, x) => expected[y] += m[z, y, x]);
        Kernels.TotalEachRow(m.View2D, sums);
        Check.Elements(expected, sums);
    });

    [Test]
    public static void AMissingRowIsRefusedInEveryBuild() =>
        Check.Rejects("m", () => Kernels.TotalEachRow(new int[2, 3], new int[3]), "axis 0 must cover");

    [Test]
    public static void ElementsAreReachedThroughRows() => Block.InEachPlace<int>(s_images, from =>
    {
        using var to = new Block<int>(from.Shape, Place.Host, new Random(2));
        Kernels.NegateByRows(from.View2D, to.View2D);
        Kernels.AddFirstColumn(from.View2D, to.View2D);
        from.Shape.ForEach((z, y, x) => to[z, y, x] = ~from[z, y, x] ^ from[z, y, 0]);
        to.Verify();
    });

    [Test]
    public static void PlanesHaveRows() => Block.InEachPlace<int>([Shape.Of(2, 3, 5), Shape.Of(9, 31, 40)], to =>
    {
        using var from = new Block<int>(to.Shape, Place.Kinds[^1], new Random(2));
        Kernels.MirrorPlanes(from.View3D, to.View3D);
        to.Shape.ForEach((z, y, x) => to[z, y, x] = from[z, y, to.Shape.Columns - 1 - x]);
    });

    [Test]
    public static void SlicesAreWrittenAndTheRestStays() => Block.InEachPlace<int>(s_matrices, m =>
    {
        int[] firsts = Data.Numbers(m.Shape.Rows - 1);
        Kernels.FillMiddles(m.View2D, firsts);
        m.Shape.ForEach((z, y, x) =>
            m[z, y, x] = y > 0 && x > 0 && x < m.Shape.Columns - 1 ? firsts[y - 1] + x - 1 : m[z, y, x]);
    });

    [Test]
    public static void DotsOfBytesAreExactInEveryPlace() => Block.InEachPlace<sbyte>(s_matrices, m =>
    {
        sbyte[] query = [.. Data.Numbers(m.Shape.Columns).Select(x => (sbyte)x)];
        int[] expected = new int[m.Shape.Rows], products = new int[m.Shape.Rows];
        m.Shape.ForEach((z, y, x) => expected[y] += m[z, y, x] * query[x]);
        Kernels.Dots(m.View2D, query, products);
        Check.Elements(expected, products);
    });

    // Small integers, whose sums are exact in any order.
    [Test]
    public static void DotsAndDistancesOfEachLength()
    {
        const int Rows = 100;
        foreach (int length in Enumerable.Range(0, 70).Concat([127, 128, 129, 1000]))
        {
            float[] m = [.. Data.Numbers(Rows * length).Select(x => x % 30f)], found = new float[Rows];
            float[] query = [.. Data.Numbers(length, 1).Select(x => x % 30f)];
            IEnumerable<float> Expected(Func<float, float, float> term) =>
                Enumerable.Range(0, Rows).Select(y => query.Select((q, x) => term(m[(y * length) + x], q)).Sum());

            Kernels.Dots(View2D.FromSpan<float>(m, Rows, length), query, found);
            Check.Elements(Expected((a, b) => a * b), found);
            double[] wide = [.. m.Select(x => (double)x)], exact = new double[Rows];
            Kernels.Dots(View2D.FromSpan<double>(wide, Rows, length), query.Select(x => (double)x).ToArray(), exact);
            Check.Elements(found.Select(x => (double)x), exact);
            Kernels.Distances(View2D.FromSpan<float>(m, Rows, length), query, found);
            Check.Elements(Expected((a, b) => (a - b) * (a - b)), found);
        }
    }

    [Test]
    public static void ADotsBitsDoNotDependOnItsNeighbours()
    {
        const int Rows = 256, Columns = 200;
        using DeviceBuffer2D<float> m = Device.Upload<float>(
            View2D.FromSpan<float>(Data.Make(Rows * Columns, k => MathF.Sin(k)), Rows, Columns));
        using DeviceBuffer<float> query = Device.Upload(Data.Make(Columns, k => MathF.Cos(k)));
        foreach (int length in new[] { Columns, Columns - 1 })
        {
            float[] together = new float[Rows], apart = new float[Rows];
            Kernels.SomeDots(m, query, Data.Make(Rows, _ => length), together);
            Kernels.SomeDots(m, query, Data.Make(Rows, y => y % 3 == 0 ? length : y % 2 * 40), apart);
            Check.Elements(together.Where((_, y) => y % 3 == 0), apart.Where((_, y) => y % 3 == 0).ToArray());
            Check.Close(Enumerable.Range(0, length).Sum(k => Math.Sin(k) * Math.Cos(k)), together[0], 1e-4);
        }
    }

    [Test]
    public static void ADotSeesItsOwnWrites()
    {
        int[] squares = new int[5000];
        Kernels.DotsOfOwnRows(new int[squares.Length, 64], squares);
        Check.Elements(squares.Select((_, y) => Enumerable.Range(y % 7, 64).Sum(x => x * x)), squares);
    }

    [Test]
    public static void EachTermIsEvaluatedOnce()
    {
        int[] results = new int[300];
        Kernels.Triangular(results);
        Check.Elements(results.Select((_, n) => n * (n + 1) / 2), results);
        Kernels.ThreeTerms(results);
        Check.Elements(results.Select((_, n) => 3 * n), results);
    }

    [Test]
    public static void ChecksNameTheLineAndChangeNothing()
    {
        (int At, string Message)[] misuses =
        [
            (2, "index [2] is outside the shape [2]"), (2, "an argument is out of range"),
            (-1, "index [-1] is outside the shape [4]"), (2, "an argument is out of range"),
            (2, "an argument is out of range"),
        ];
        foreach (int kind in Enumerable.Range(0, misuses.Length))
        {
            int[,] m = { { 5, 5, 5 }, { 5, 5, 5 } };
            int[] totals = new int[4];
            Check.Throws<KernelException>(
                () => Checked.MisusePart(kind, misuses[kind].At, m, totals), $"checked.cpp:{85 + kind}:",
                misuses[kind].Message);
            Check.That(m.Cast<int>().All(x => x == 5) && totals.All(x => x == 0));
        }
    }

    [Test]
    public static void AHostFunctionUsesThem()
    {
        int[,] m = { { 9, 9, 9 }, { 11, 25, 21 }, { 1, 2, 3 } };
        int[] counts = new int[10], squares = new int[2];
        Check.Equal(1, Cuda.PeakOfLaterRows(m, counts, squares));
        Check.Elements([0, 2, 0, 0, 0, 1, 0, 0, 0, 0], counts);
        Check.Elements([1187, 14], squares);
    }
}
