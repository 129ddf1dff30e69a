using System.Numerics;
using static KernelBind.Tests.Numbers;

namespace KernelBind.Tests;

/// <summary>The results of the whole-array operations, against LINQ and plain loops.</summary>
internal static class AlgorithmTests
{
    [Test]
    public static IEnumerable<Case> Sorts() => OfEachType<SortTest>();

    [Test]
    public static IEnumerable<Case> Scans() => OfEachType<ScanTest>();

    [Test]
    public static IEnumerable<Case> HistogramsOfARange() => OfEachType<RangeTest>();

    [Test]
    public static IEnumerable<Case> TopK() => OfEachType<TopKTest>();

    [Test]
    public static IEnumerable<Case> ValuesOfAnySize() =>
    [
        new("1", MoveValues<byte>), new("3", MoveValues<Byte3>), new("4", MoveValues<Byte4>),
        new("8", MoveValues<double>), new("12", MoveValues<Vector3>), new("64", MoveValues<Matrix4x4>),
    ];

    [Test]
    public static void HistogramsOfIntegers() => EachRound((length, pattern, random) =>
    {
        int count = random.GetItems([0, 1, 100, 256, 300, 8192, 8193, 50_000], 1)[0];
        int[] ints = Make<int>(pattern, length, random);
        long[] longs = Make<long>(pattern, length, random);
        byte[] bytes = Make<byte>(pattern, length, random);
        IEnumerable<long> Counts(IEnumerable<long> values)
        {
            Dictionary<long, int> counts = values.Where(x => x >= 0 && x < count).CountBy(x => x).ToDictionary();
            return Enumerable.Range(0, count).Select(bin => (long)counts.GetValueOrDefault(bin));
        }

        using Block<int> intRow = Row(ints, random), bins = Row<int>(count, random);
        using Block<long> longRow = Row(longs, random), longBins = Row<long>(count, random);
        using Block<byte> byteRow = Row(bytes, random);
        DeviceAlgorithms.Histogram(intRow.View, longBins.View, Numbers.Stream);
        longBins.Verify(Counts(ints.Select(x => (long)x)));
        DeviceAlgorithms.Histogram(longRow.View, bins.View, Numbers.Stream);
        bins.Verify(Counts(longs).Select(x => (int)x));
        DeviceAlgorithms.Histogram(byteRow.View, bins.View, Numbers.Stream);
        bins.Verify(Counts(bytes.Select(x => (long)x)).Select(x => (int)x));
        DeviceAlgorithms.Histogram(byteRow.View, longBins.View, low: 0, high: Math.Max(2 * count, 1), Numbers.Stream);
        longBins.Verify(Counts(bytes.Select(x => x / 2L)));
    });

    [Test]
    public static void AValueOnAnEdgeIsInTheBinAbove()
    {
        foreach (int width in new[] { 3, 7, 49, 107 })
        {
            int[] bins = new int[1000];
            double[] edges = Data.Make(1001, k => (double)((k * width) - 5));
            DeviceAlgorithms.Histogram(edges, bins, edges[0], edges[^1], Numbers.Stream);
            Check.Elements(Enumerable.Repeat(1, 1000), bins);
            DeviceAlgorithms.Histogram(new[] { Math.BitDecrement(edges[^1]) }, bins, -5, edges[^1], Numbers.Stream);
            Check.Equal(1, bins[^1]);
        }
    }

    // Enough tiles for a GPU to look far back, and enough keys for the CPU to split a part again.
    [Test]
    public static void MillionsOfElements()
    {
        var random = new Random(3);
        const int Length = 3_000_017;
        float[] keys = Data.Make(Length, _ => MathF.Round(random.NextSingle() * 1e6f) / 1e6f);
        using DeviceBuffer<float> onDevice = Kernels.Device.Upload(keys), sums = Kernels.Device.Allocate<float>(Length);
        DeviceAlgorithms.InclusiveScan(onDevice, sums);
        float[] first = sums.ToArray();
        double exact = 0;
        Check.That(keys.Zip(first).All(pair => Math.Abs((exact += pair.First) - pair.Second) <= exact * 1e-5));
        for (int run = 0; run < 10; run++)
        {
            DeviceAlgorithms.InclusiveScan(onDevice, sums);
            Check.That(sums.ToArray().AsSpan().SequenceEqual(first));
        }

        int[] positions = Data.Make(Length, k => k);
        DeviceAlgorithms.Sort(onDevice, positions);
        float[] sorted = onDevice.ToArray();
        Check.Elements(positions.Select(k => keys[k]), sorted);
        Check.That(Enumerable.Range(1, Length - 1).All(k =>
            sorted[k - 1] < sorted[k] || (sorted[k - 1] == sorted[k] && positions[k - 1] < positions[k])));
    }

    [Test]
    public static void AFloatScanDoesNotDependOnTheThreads()
    {
        static string Print(int threads) => Child.Run($"KERNELBIND_THREADS={threads}", static () =>
        {
            double[] numbers = Data.Make(600_000, k => Math.Sin(k));
            DeviceAlgorithms.ExclusiveScan(numbers, numbers);
            Console.WriteLine(numbers.Aggregate(0L, (hash, x) => (hash * 31) + BitConverter.DoubleToInt64Bits(x)));
        });
        Check.Equal(Print(1), Print(5));
    }

    [Test]
    public static void MoreElementsThanAnIntCounts()
    {
        Check.SkipUnlessOnGpu();
        const long Length = (1L << 31) + 100_003;
        using DeviceBuffer<uint> numbers = Kernels.Device.Allocate<uint>(Length);
        numbers.Fill(3);
        DeviceAlgorithms.InclusiveScan(numbers, numbers);
        uint[] part = new uint[20_000];
        foreach (long start in new[] { 0, (1L << 30) - 10_000, (1L << 31) - 10_000, Length - part.Length })
        {
            numbers.Slice(start, part.Length).CopyTo(part);
            Check.Elements(Data.Make(part.Length, k => (uint)(3 * (start + k + 1))), part);
        }

        // The sums have wrapped once, from 2^32 - 1 to 2. So in order they start 2, 3, 5, 6.
        long[] bins = new long[1];
        DeviceAlgorithms.Histogram(numbers, bins, 0, 1e10);
        Check.Equal(Length, bins[0]);
        Check.Rejects("bins", () => DeviceAlgorithms.Histogram(numbers, new int[1]), "64-bit");
        numbers.Slice(Length - 1).Fill(uint.MaxValue);
        long[] positions = new long[2];
        DeviceAlgorithms.TopK(numbers, new uint[2], positions);
        Check.Elements([(uint.MaxValue / 3) - 1, Length - 1], positions);
        DeviceAlgorithms.Sort(numbers);
        numbers.Slice(0, part.Length).CopyTo(part);
        Check.Elements(Data.Make(part.Length, k => (uint)((k / 2 * 3) + 2 + (k % 2))), part);
        numbers.Slice(Length - part.Length).CopyTo(part);
        Check.Elements(Data.Make(part.Length, k => uint.MaxValue - (3 * (uint)Math.Max(part.Length - 2 - k, 0))), part);
    }

    private static void MoveValues<T>() where T : unmanaged
    {
        var random = new Random(4);
        foreach (int length in Lengths.Where(length => length < 100_000).Append(140_001))
        {
            T[] values = AnyBits<T>(length, random);
            int[] keys = Make<int>(Pattern.Duplicates, length, random);
            using Block<int> ints = Row(keys, random);
            using Block<long> longs = Row(Array.ConvertAll(keys, key => (long)key << 33), random);
            using Block<T> first = Row(values, random), second = Row(values, random), kept = Row<T>(length + 2, random);

            // Each compaction keeps more than the last, so the rest of `kept` must stay as it was at first.
            foreach (int least in new[] { 300, 290, 0, -300 })
            {
                using Block<bool> bools = Row(Array.ConvertAll(keys, key => key >= least), random);
                using Block<int> words = Row(Array.ConvertAll(keys, key => key >= least ? 256 : 0), random);
                T[] expected = [.. values.Where((_, k) => keys[k] >= least)];
                Check.Equal(expected.Length, random.Next(2) == 0
                    ? DeviceAlgorithms.Compact(first.View, bools.View, kept.View, Numbers.Stream)
                    : DeviceAlgorithms.Compact(first.View, words.View, kept.View, Numbers.Stream));
                kept.Verify(expected);
            }

            DeviceAlgorithms.Sort(ints.View, first.View, stream: Numbers.Stream);
            first.Verify(Enumerable.Range(0, length).OrderBy(k => keys[k]).Select(k => values[k]));
            DeviceAlgorithms.Sort(longs.View, second.View, descending: true, Numbers.Stream);
            second.Verify(Enumerable.Range(0, length).OrderByDescending(k => keys[k]).Select(k => values[k]));
        }
    }

    private sealed class SortTest : INumberTest
    {
        public static void Run<T>(Numbers<T> numbers) where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
            EachRound((length, pattern, random) =>
            {
                T[] keys = Make<T>(pattern, length, random);
                bool descending = random.Next(2) == 0;
                int[] order = numbers.Positions(keys, descending);
                using Block<T> alone = Row(keys, random), paired = Row(keys, random);
                using Block<int> values = Row(Data.Make(length, k => k), random);
                numbers.Sort(alone.View, descending, Numbers.Stream);
                numbers.SortWithInts(paired.View, values.View, descending, Numbers.Stream);
                alone.Verify(order.Select(k => keys[k]));
                paired.Verify(order.Select(k => keys[k]));
                values.Verify(order);
            });
    }

    private sealed class ScanTest : INumberTest
    {
        // Floats get small whole numbers, whose sums are exact in any order.
        public static void Run<T>(Numbers<T> numbers) where T : unmanaged, INumber<T>, IMinMaxValue<T>
        {
            bool isFloat = T.IsNaN(T.CreateTruncating(double.NaN));
            EachRound((length, pattern, random) =>
            {
                T[] terms = Make<T>(isFloat ? Pattern.Duplicates : pattern, length, random);
                T sum = T.Zero;
                T[] sums = [T.Zero, .. terms.Select(term => sum += term)];
                using Block<T> from = Row(terms, random), to = Row<T>(length, random);
                numbers.InclusiveScan(from.View, to.View, Numbers.Stream);
                from.Verify();
                to.Verify(sums.Skip(1));
                numbers.ExclusiveScan(from.View, from.View, Numbers.Stream);
                from.Verify(sums.SkipLast(1));
            });

            T[] poisoned = Data.Make(300_000, k => k == 20_000 ? T.CreateTruncating(double.NaN) : T.One);
            numbers.ExclusiveScan(poisoned, poisoned, Numbers.Stream);
            Check.Elements(Data.Make(poisoned.Length, k => isFloat && k > 20_000), Array.ConvertAll(poisoned, T.IsNaN));
        }
    }

    private sealed class RangeTest : INumberTest
    {
        // A bin is 4 wide, so the reference's arithmetic is exact. A value within rounding of the edge at 0 may be in
        // either bin, and is replaced.
        public static void Run<T>(Numbers<T> numbers) where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
            EachRound((length, pattern, random) =>
            {
                static T Clear(T x) => double.CreateTruncating(x) is < 0 and > -1e-9 ? -T.One : x;
                T[] values = Array.ConvertAll(Make<T>(pattern, length, random), Clear);
                int[] expected = new int[random.GetItems([1, 50, 1000, 9000], 1)[0]];
                double low = -4 * random.Next(2) * random.Next(50), high = low + (4 * expected.Length);
                foreach (double value in values.Select(double.CreateTruncating).Where(x => x >= low && x < high))
                {
                    expected[(int)(Math.Floor(value / 4) - (low / 4))]++;
                }

                using Block<T> row = Row(values, random);
                using Block<int> bins = Row<int>(expected.Length, random);
                numbers.Histogram(row.View, bins.View, low, high, Numbers.Stream);
                bins.Verify(expected);
            });
    }

    private sealed class TopKTest : INumberTest
    {
        public static void Run<T>(Numbers<T> numbers) where T : unmanaged, INumber<T>, IMinMaxValue<T> =>
            EachRound((length, pattern, random) =>
            {
                T[] keys = Make<T>(pattern, length, random);
                int[] order = numbers.Positions(keys, descending: true);
                int few = Math.Min(length, random.Next(20)), many = random.Next(3) == 0 ? length : random.Next(length);
                using Block<T> row = Row(keys, random), best = Row<T>(few, random), more = Row<T>(many, random);
                using Block<int> positions = Row<int>(few, random);
                using Block<long> longPositions = Row<long>(many, random);
                numbers.TopK(row.View, best.View, positions.View, Numbers.Stream);
                numbers.TopKWithLongs(row.View, more.View, longPositions.View, Numbers.Stream);
                row.Verify();
                best.Verify(order.Take(few).Select(k => keys[k]));
                positions.Verify(order.Take(few));
                more.Verify(order.Take(many).Select(k => keys[k]));
                longPositions.Verify(order.Take(many).Select(k => (long)k));
            });
    }
}
