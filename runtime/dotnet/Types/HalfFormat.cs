using System.Globalization;

namespace KernelBind;

/// <summary>A 16-bit floating-point encoding: a sign, an exponent, and <paramref name="fractionBits"/> more.</summary>
internal readonly struct HalfFormat(int fractionBits)
{
    private const int SignBit = 0x8000;
    private const int MagnitudeBits = 0x7fff;
    private const int DoubleFractionBits = 52;
    private const int DoubleBias = 1023;

    private int Bias => (1 << (14 - fractionBits)) - 1;

    private int Infinity => MagnitudeBits >> fractionBits << fractionBits;

    public bool IsNaN(ushort bits) => (bits & MagnitudeBits) > Infinity;

    /// <summary>Rounds to nearest, with ties to even. Every NaN becomes the GPU's.</summary>
    public ushort Encode(double value)
    {
        if (double.IsNaN(value))
        {
            return MagnitudeBits;
        }

        long bits = BitConverter.DoubleToInt64Bits(value);
        int exponent = (int)((bits & long.MaxValue) >> DoubleFractionBits) - DoubleBias;
        exponent = Math.Min(Math.Max(exponent, 1 - Bias), Bias + 1);

        // The leading 1 of a normal number, and any carry from rounding, add to the exponent field.
        double steps = Math.Round(Math.Abs(value) * PowerOfTwo(fractionBits - exponent), MidpointRounding.ToEven);
        int magnitude = (int)Math.Min(((exponent + Bias - 1) << fractionBits) + steps, Infinity);
        return (ushort)(bits < 0 ? SignBit | magnitude : magnitude);
    }

    public float Decode(ushort bits)
    {
        if (IsNaN(bits))
        {
            return float.NaN;
        }

        int magnitude = bits & MagnitudeBits;
        int field = Math.Max(magnitude >> fractionBits, 1);
        int steps = magnitude - ((field - 1) << fractionBits);
        float value = magnitude == Infinity
            ? float.PositiveInfinity
            : (float)(steps * PowerOfTwo(field - Bias - fractionBits));
        return (bits & SignBit) == 0 ? value : -value;
    }

    /// <summary>Without a format, gives no more digits than identify the value: 0.1, not 0.099975586.</summary>
    public string Format(ushort bits, string? format, IFormatProvider? provider)
    {
        double value = Decode(bits);
        if (string.IsNullOrEmpty(format) && !double.IsNaN(value) && !double.IsInfinity(value))
        {
            for (int digits = 1; digits <= 5; digits++)
            {
                string text = value.ToString($"G{digits}", CultureInfo.InvariantCulture);
                double shortened = double.Parse(text, CultureInfo.InvariantCulture);
                if (Encode(shortened) == bits)
                {
                    return shortened.ToString(provider);
                }
            }
        }

        return value.ToString(format, provider);
    }

    private static double PowerOfTwo(int exponent) =>
        BitConverter.Int64BitsToDouble((long)(exponent + DoubleBias) << DoubleFractionBits);
}
