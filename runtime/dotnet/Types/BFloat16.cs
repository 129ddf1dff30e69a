using System.Runtime.InteropServices;

namespace KernelBind;

/// <summary>CUDA's <c>__nv_bfloat16</c>: the range of a <see cref="float"/> with 8 bits of precision.</summary>
/// <remarks>It is for storage: arithmetic converts it to <see cref="float"/>.</remarks>
[StructLayout(LayoutKind.Sequential)]
public readonly struct BFloat16 : IEquatable<BFloat16>, IFormattable
{
    private BFloat16(ushort bits) => Bits = bits;

    /// <summary>Gets the encoding: the sign, 8 bits of exponent and 7 of fraction.</summary>
    public ushort Bits { get; }

    private static HalfFormat Encoding => new(fractionBits: 7);

    /// <summary>Returns the number that has this encoding.</summary>
    public static BFloat16 FromBits(ushort bits) => new(bits);

    /// <summary>Tells whether a value is not a number.</summary>
    public static bool IsNaN(BFloat16 value) => Encoding.IsNaN(value.Bits);

    /// <summary>Rounds to the nearest value, with ties to even.</summary>
    public static explicit operator BFloat16(float value) => new(Encoding.Encode(value));

    /// <summary>Rounds to the nearest value, with ties to even.</summary>
    public static explicit operator BFloat16(double value) => new(Encoding.Encode(value));

    /// <summary>Converts exactly.</summary>
    public static implicit operator float(BFloat16 value) => Encoding.Decode(value.Bits);

    /// <summary>Compares as <see cref="float"/> does: the two zeros are equal, and NaN equals nothing.</summary>
    public static bool operator ==(BFloat16 left, BFloat16 right) => (float)left == (float)right;

    /// <summary>Tells whether two values differ, or either is NaN.</summary>
    public static bool operator !=(BFloat16 left, BFloat16 right) => !(left == right);

    /// <summary>Compares as <see cref="float.Equals(float)"/> does: unlike with <c>==</c>, NaN equals NaN.</summary>
    public bool Equals(BFloat16 other) => ((float)this).Equals(other);

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is BFloat16 other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => ((float)this).GetHashCode();

    /// <summary>Formats the value with no more digits than identify it.</summary>
    public override string ToString() => ToString(null, null);

    /// <inheritdoc/>
    public string ToString(string? format, IFormatProvider? formatProvider) =>
        Encoding.Format(Bits, format, formatProvider);
}
