namespace KernelBind.Tests;

/// <summary>Which indices a kernel runs over, and what it sees at each.</summary>
internal static class RangeTests
{
    [Test]
    public static void SquaresInPlace()
    {
        float[] values = [1, 2, 3, 4];
        Kernels.Square(values);
        Check.Elements([1f, 4, 9, 16], values);
    }

    [Test]
    public static IEnumerable<Case> VisitsEachIndex() =>
        from shape in new[]
        {
            Shape.Of(1), Shape.Of(255), Shape.Of(257), Shape.Of(100_003),
            Shape.Of(1, 1), Shape.Of(33, 65), Shape.Of(1, 70_000), Shape.Of(70_000, 1), Shape.Of(301, 203),
            Shape.Of(2, 3, 5), Shape.Of(70_000, 1, 1), Shape.Of(1, 70_000, 2), Shape.Of(37, 41, 43),
        }
        select new Case($"{shape.Planes} x {shape.Rows} x {shape.Columns}, rank {shape.Rank}", () =>
            InEachPlace((place, random) => Locate(shape, place, random)));

    [Test]
    public static void EmptyRangesRunNothing()
    {
        Kernels.Square(Array.Empty<float>());
        Kernels.Square(Span<float>.Empty);
        Kernels.Locate2(new long[0, 5]);
        Kernels.Locate2(new long[5, 0]);
        Kernels.Locate3(new long[2, 0, 3]);
        using DeviceBuffer<float> empty = Kernels.Device.Allocate<float>(0);
        Kernels.Square(empty);
        Check.Elements<float>([], empty.ToArray());

        int[] count = [7];
        Kernels.CountIndices(count, 4, 0, 4);
        Kernels.FillFirst(count, 0, -1);
        Check.Elements([7], count);
    }

    [Test]
    public static void OverNeedsNoViewOfThatShape()
    {
        int[] count = [0];
        Kernels.CountIndices(count, 7, 33, 129);
        Check.Equal(7 * 33 * 129, count[0]);
    }

    [Test]
    public static void OverLeavesTheRestOfAView() => InEachPlace((place, random) =>
    {
        foreach (int side in new[] { 6, 600 })
        {
            using var grid = new Block<int>(Shape.Of(side, side), place, random);
            Kernels.FillCorner(grid.View2D, side - 1, side - 2, 9);
            Shape.Of(side - 1, side - 2).ForEach((z, y, x) => grid[z, y, x] = 9);
            grid.Verify();
        }
    });

    [Test]
    public static void OverLetsAViewBeLonger()
    {
        // The matrix is [1 0 2; 0 0 0; 0 3 4].
        int[] row = [0, 2, 2, 4], column = [0, 2, 1, 2], value = [1, 2, 3, 4], x = [10, 100, 1000], y = [-1, -1, -1];
        Kernels.SparseMultiply(row, column, value, x, y);
        Check.Elements([2010, 0, 4300], y);
    }

    [Test]
    public static void Transposes() => InEachPlace((place, random) =>
    {
        foreach ((int rows, int columns) in new[] { (3, 5), (401, 299) })
        {
            using var from = new Block<int>(Shape.Of(columns, rows), place, random);
            using var to = new Block<int>(Shape.Of(rows, columns), place, random);
            Kernels.Transpose(from.View2D, to.View2D);
            to.Shape.ForEach((_, y, x) => to[0, y, x] = from[0, x, y]);
            to.Verify();
        }
    });

    [Test]
    public static void CoordinatesReadACornerOfALargerView() => InEachPlace((place, random) =>
    {
        foreach (int side in new[] { 4, 400 })
        {
            using var from = new Block<int>(Shape.Of(side + 1, side + 3), place, random);
            using var to = new Block<int>(Shape.Of(side, side), place, random);
            Kernels.Crop(from.View2D, to.View2D);
            to.Shape.ForEach((z, y, x) => to[z, y, x] = from[z, y, x]);
            to.Verify();
        }
    });

    [Test]
    public static void ClampedRepeatsTheEdges() => InEachPlace((place, random) =>
    {
        foreach (Shape shape in new[] { Shape.Of(1, 1, 1), Shape.Of(3, 4, 5), Shape.Of(20, 50, 70) })
        {
            using Block<int> from = new(shape, place, random), to = new(shape, place, random);
            Kernels.Neighbours(from.View3D, to.View3D);
            shape.ForEach((z, y, x) => to[z, y, x] = from[Math.Max(z - 1, 0), y, x] +
                (2 * from[z, Math.Min(y + 1, shape.Rows - 1), x]) + (3 * from[z, y, Math.Max(x - 2, 0)]));
            to.Verify();
        }
    });

    [Test]
    public static void DataIsDenseWhateverThePadding() => InEachPlace((place, random) =>
    {
        foreach (Shape shape in new[] { Shape.Of(4, 7), Shape.Of(300, 301) })
        {
            using Block<int> matrix = new(shape, place, random), sums = new(Shape.Of(shape.Rows), place, random);
            Kernels.SumRows(matrix.View2D, sums.View);
            shape.ForEach((_, y, x) => sums[y] = (x == 0 ? 0 : sums[y]) + matrix[0, y, x]);
            sums.Verify();

            Kernels.NumberThroughData(matrix.View2D);
            shape.ForEach((_, y, x) =>
                matrix[0, y, x] = ((y * shape.Columns) + x) is int flat && flat % 3 != 0 ? flat : matrix[0, y, x]);
            matrix.Verify();
        }
    });

    [Test]
    public static void DiscardedViewsComeBackWhole() => InEachPlace((place, random) =>
    {
        foreach (int length in new[] { 5, 200_001 })
        {
            using Block<int> from = new(Shape.Of(length), place, random), to = new(Shape.Of(length), place, random);
            Kernels.Reverse(from.View, to.View);
            to.Shape.ForEach((_, _, i) => to[length - 1 - i] = from[i]);
            to.Verify();
        }
    });

    [Test]
    public static void AViewMayServeForItsShapeAlone()
    {
        long[] extents = new long[4];
        Kernels.Measure(new int[2, 3, 5], extents);
        Check.Elements([2L, 3, 5, 30], extents);
    }

    [Test]
    public static void ValuesKeepEveryBit()
    {
        long[] echoed = new long[12];
        Kernels.Echo(
            echoed, sbyte.MinValue, Math.PI, byte.MaxValue, short.MinValue, -0f, ushort.MaxValue, true, int.MinValue,
            uint.MaxValue, long.MinValue + 1, ulong.MaxValue - 1, nuint.MaxValue - 2);
        Check.Elements(
            [
                -128, BitConverter.DoubleToInt64Bits(Math.PI), 255, -32768, int.MinValue, 65535, 1, int.MinValue,
                uint.MaxValue, long.MinValue + 1, -2, -3,
            ],
            echoed);
    }

    /// <summary>Has a kernel write each element's index to it.</summary>
    public static void Locate(Shape shape, Place place, Random random)
    {
        using var block = new Block<long>(shape, place, random);
        Action[] byRank =
        [
            () => Kernels.Locate1(block.View),
            () => Kernels.Locate2(block.View2D),
            () => Kernels.Locate3(block.View3D),
        ];
        byRank[shape.Rank - 1]();
        shape.ForEach((z, y, x) => block[z, y, x] = ((long)z << 40) ^ ((long)y << 20) ^ x);
        block.Verify();
    }

    private static void InEachPlace(Action<Place, Random> test)
    {
        var random = new Random(1);
        Array.ForEach(Place.Kinds, place => Check.With($"{place}", () => test(place, random)));
    }
}
