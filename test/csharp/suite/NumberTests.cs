using System.Globalization;
using System.Runtime.InteropServices;

namespace KernelBind.Tests;

/// <summary>The runtime's halves and vectors, against .NET's <see cref="Half"/> and against plain searches.</summary>
internal static class NumberTests
{
    private static IEnumerable<ushort> AllBits => Enumerable.Range(0, 65536).Select(bits => (ushort)bits);

    [Test]
    public static void EveryEncodingDecodes()
    {
        foreach (ushort bits in AllBits)
        {
            Same((float)BitConverter.UInt16BitsToHalf(bits), Float16.FromBits(bits));
            Same(Brain(bits), BFloat16.FromBits(bits));
            Check.Equal(Half.IsNaN(BitConverter.UInt16BitsToHalf(bits)), Float16.IsNaN(Float16.FromBits(bits)));
            Check.Equal(float.IsNaN(Brain(bits)), BFloat16.IsNaN(BFloat16.FromBits(bits)));
        }
    }

    [Test]
    public static void Float16RoundsAsHalfDoes()
    {
        foreach (double value in AroundEachTie(bits => (double)BitConverter.UInt16BitsToHalf(bits)))
        {
            Same((float)(Half)value, (Float16)value);
            Same((float)(Half)(float)value, (Float16)(float)value);
        }
    }

    [Test]
    public static void BFloat16RoundsToTheNearestEven()
    {
        // The last stands for infinity: the next power of two.
        double[] ladder = [.. AllBits.Take(0x7f80).Select(bits => (double)Brain(bits)), Math.ScaleB(1, 128)];
        foreach (double value in AroundEachTie(bits => Brain(bits)).Where(value => !double.IsNaN(value)))
        {
            double size = Math.Min(Math.Abs(value), ladder[^1]);
            int above = Array.BinarySearch(ladder, size) is var found && found < 0 ? ~found : found;
            int side = above == 0 ? 1 : size.CompareTo((ladder[above - 1] + ladder[above]) / 2);
            int nearest = side > 0 || (side == 0 && above % 2 == 0) ? above : above - 1;
            Check.Equal(nearest | (double.IsNegative(value) ? 0x8000 : 0), ((BFloat16)value).Bits);
        }
    }

    [Test]
    public static void KernelsRoundInTheSameWay()
    {
        float[] values =
        [
            .. AroundEachTie(bits => Brain(bits)).Select(value => (float)value),
            .. AroundEachTie(bits => (double)BitConverter.UInt16BitsToHalf(bits)).Select(value => (float)value),
        ];
        var halves = new Half[values.Length];
        var brains = new BFloat16[values.Length];
        Kernels.Narrow(values, halves, brains);
        ushort[] halfBits = Array.ConvertAll(halves, BitConverter.HalfToUInt16Bits);
        Check.Elements(values.Select(value => ((Float16)value).Bits), halfBits);
        Check.Elements(values.Select(value => ((BFloat16)value).Bits), Array.ConvertAll(brains, brain => brain.Bits));

        float[] sum = [0];
        Kernels.AddHalves((Float16)(-1.5f), (BFloat16)256f, sum);
        Check.Equal(254.5f, sum[0]);
    }

    [Test]
    public static void TextIsShortAndIdentifiesTheValue()
    {
        CultureInfo culture = CultureInfo.InvariantCulture;
        Check.Equal("0.1 0.1 0.0996", $"{(Float16)0.1} {(BFloat16)0.1} {BFloat16.FromBits(0x3dcc):F4}");
        foreach (ushort bits in AllBits)
        {
            Same(Float16.FromBits(bits), (float)Half.Parse(Float16.FromBits(bits).ToString(null, culture), culture));
            Same(Brain(bits), (BFloat16)double.Parse(BFloat16.FromBits(bits).ToString(null, culture), culture));
        }
    }

    [Test]
    public static void HalvesCompareAsFloatsDo()
    {
        Float16 nan = (Float16)float.NaN, sameNan = nan, zero = (Float16)0f, minusZero = (Float16)(-0f);
        Check.That(nan != sameNan && nan.Equals(sameNan));
        Check.That(zero == minusZero && zero.GetHashCode() == minusZero.GetHashCode());
    }

    [Test]
    public static void EveryVectorIsItsComponentsInOrder()
    {
        Type[] vectors = [.. typeof(Int2).Assembly.GetExportedTypes().Where(type => type.GetField("X") is not null)];
        Check.Equal(27, vectors.Length);
        foreach (Type vector in vectors)
        {
            Type element = vector.GetField("X")!.FieldType;
            int width = vector.Name[^1] - '0', size = Marshal.SizeOf(element);
            object Make(int changed) => Activator.CreateInstance(vector, [.. Enumerable.Range(0, width)
                .Select(k => Convert.ChangeType(k == changed ? 9 : k + 1, element, CultureInfo.InvariantCulture))])!;

            Check.Equal(width * size, Marshal.SizeOf(vector));
            Check.Equal($"<{string.Join(", ", Enumerable.Range(1, width))}>", Make(-1).ToString());
            Check.That(Make(-1).Equals(Make(-1)));
            for (int k = 0; k < width; k++)
            {
                Check.Equal(k * size, Marshal.OffsetOf(vector, "XYZW"[k..(k + 1)]));
                Check.That(!Make(-1).Equals(Make(k)));
                Check.Equal(false, vector.GetMethod("op_Equality")!.Invoke(null, [Make(-1), Make(k)]));
            }
        }
    }

    private static float Brain(ushort bits) => BitConverter.Int32BitsToSingle(bits << 16);

    /// <summary>Each value, the point halfway to the next, and the doubles and floats on either side of that.</summary>
    private static IEnumerable<double> AroundEachTie(Func<ushort, double> decode)
    {
        foreach (ushort bits in AllBits)
        {
            double value = decode(bits), next = decode((ushort)(bits + 1));
            double tie = value + ((double.IsInfinity(next) ? value - decode((ushort)(bits - 1)) : next - value) / 2);
            double[] around =
            [
                value, value * 1e10, value / 1e10, tie, Math.BitDecrement(tie), Math.BitIncrement(tie),
                MathF.BitDecrement((float)tie), MathF.BitIncrement((float)tie),
            ];
            foreach (double each in around)
            {
                yield return each;
            }
        }
    }

    private static void Same(float expected, float actual)
    {
        Check.Equal(expected, actual);
        Check.That(float.IsNaN(expected) || float.IsNegative(expected) == float.IsNegative(actual));
    }
}
