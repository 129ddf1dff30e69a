using System.Numerics;

namespace KernelBind.Tests;

/// <summary>The atomics and the vectors' conversions that CUDA lacks.</summary>
internal static class AddedVocabularyTests
{
    private delegate void Extremes<T>(T[] values, T[] least, T[] most, T[] oldLeast, T[] oldMost);

    [Test]
    public static void WideIntegersAdd()
    {
        long[] a = [5], b = [-5];
        ulong[] c = [ulong.MaxValue];
        Kernels.WideSums(a, b, c);
        Check.Equal((5 - (499_500L << 32), 499_495L, (1000UL << 40) - 1), (a[0], b[0], c[0]));
    }

    [Test]
    public static void FloatsKeepTheirExtremes()
    {
        VerifyExtremes<float>((values, a, b, c, d) => Kernels.Extremes(values, a, b, c, d));
        VerifyExtremes<double>((values, a, b, c, d) => Kernels.Extremes(values, a, b, c, d));
    }

    [Test]
    public static void BlocksKeepTheirExtremes()
    {
        Random random = new(3);
        double[] values = Data.Make(20 * 96, k => k % 7 == 0 ? double.NaN : random.NextDouble() - (k / 960));
        double[] most = new double[20];
        Cuda.BlockMost(new LaunchConfig(20, 96), values, most);
        Check.Elements(values.Chunk(96).Select(block => block.Aggregate(double.MaxNumber)), most);
    }

    [Test]
    public static void VectorsConvert()
    {
        var results = new Vector4[2, 4];
        Kernels.ConvertVectors(new Byte4[] { default, new(3, 5, 200, 255) }, results);
        Check.Elements(
            [new Vector4(3, 5, 200, 255), new(0.5f, 0.5f, 0.5f, 0), new(3, 5, 200, 1), new(-1, -2, 7, 0)],
            results.Cast<Vector4>().Skip(4).ToArray());
    }

    [Test]
    public static void OwnOverloadsWin()
    {
        var vectors = new Vector4[2];
        float[] narrow = [0];
        double[] wide = [1, 1];
        long[] count = [0];
        Cuda.OwnOverloads(new LaunchConfig(1, 1), vectors, narrow, wide, count);
        Check.Elements([new Vector4(1, 1, 100, 200), new(3, 4, 5, 6)], vectors);
        Check.Equal((301f, 6.0, 7.0, 8L), (narrow[0], wide[0], wide[1], count[0]));
    }

    private static void VerifyExtremes<T>(Extremes<T> kernel)
        where T : unmanaged, IFloatingPointIeee754<T>
    {
        // Unlike Equals, this tells -0 from +0.
        static void Same(IEnumerable<T> expected, T[] actual) =>
            Check.Elements(expected.Select(each => $"{each}"), Array.ConvertAll(actual, each => $"{each}"));

        void Verify(T[] start, T[] values)
        {
            T[] least = [.. start], most = [.. start], oldLeast = new T[values.Length], oldMost = new T[values.Length];
            kernel(values, least, most, oldLeast, oldMost);
            IEnumerable<T> Fold(Func<T, T, T> keep) =>
                start.Select((first, cell) => values.Where((_, k) => k % start.Length == cell).Aggregate(first, keep));
            Same(Fold(T.MinNumber), least);
            Same(Fold(T.MaxNumber), most);
            if (values.Length == start.Length)
            {
                Same(start, oldLeast);
                Same(start, oldMost);
            }
            else
            {
                // Of all that race to replace a NaN, one sees it.
                Check.Equal(start.Count(T.IsNaN), oldLeast.Count(T.IsNaN));
                Check.Equal(start.Count(T.IsNaN), oldMost.Count(T.IsNaN));
            }
        }

        T[] edges = [T.Zero, T.Epsilon, T.One, T.Pi, T.PositiveInfinity, T.NaN];
        edges = [.. edges, .. edges.Select(each => -each)];
        Verify([.. edges.SelectMany(each => edges.Select(_ => each))], [.. edges.SelectMany(_ => edges)]);
        Random random = new(8);
        foreach (double shift in new[] { 0, 0.5, 1 })
        {
            Verify(edges, Data.Make(60_000, _ => T.CreateChecked(random.NextDouble() - shift)));
        }
    }
}
