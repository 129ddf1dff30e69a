using System.Runtime.InteropServices;

namespace KernelBind;

/// <summary>An IEEE 754 half-precision number, CUDA's <c>__half</c>, for frameworks that lack <c>Half</c>.</summary>
/// <remarks>It is for storage: arithmetic converts it to <see cref="float"/>.</remarks>
[StructLayout(LayoutKind.Sequential)]
public readonly struct Float16 : IEquatable<Float16>, IFormattable
{
    private Float16(ushort bits) => Bits = bits;

    /// <summary>Gets the encoding: the sign, 5 bits of exponent and 10 of fraction.</summary>
    public ushort Bits { get; }

    private static HalfFormat Encoding => new(fractionBits: 10);

    /// <summary>Returns the number that has this encoding.</summary>
    public static Float16 FromBits(ushort bits) => new(bits);

    /// <summary>Tells whether a value is not a number.</summary>
    public static bool IsNaN(Float16 value) => Encoding.IsNaN(value.Bits);

    /// <summary>Rounds to the nearest value, with ties to even.</summary>
    public static explicit operator Float16(float value) => new(Encoding.Encode(value));

    /// <summary>Rounds to the nearest value, with ties to even.</summary>
    public static explicit operator Float16(double value) => new(Encoding.Encode(value));

    /// <summary>Converts exactly.</summary>
    public static implicit operator float(Float16 value) => Encoding.Decode(value.Bits);

#if NET
    /// <summary>Converts exactly: the two types have the same encoding.</summary>
    public static implicit operator Half(Float16 value) => BitConverter.UInt16BitsToHalf(value.Bits);

    /// <summary>Converts exactly: the two types have the same encoding.</summary>
    public static implicit operator Float16(Half value) => new(BitConverter.HalfToUInt16Bits(value));
#endif

    /// <summary>Compares as <see cref="float"/> does: the two zeros are equal, and NaN equals nothing.</summary>
    public static bool operator ==(Float16 left, Float16 right) => (float)left == (float)right;

    /// <summary>Tells whether two values differ, or either is NaN.</summary>
    public static bool operator !=(Float16 left, Float16 right) => !(left == right);

    /// <summary>Compares as <see cref="float.Equals(float)"/> does: unlike with <c>==</c>, NaN equals NaN.</summary>
    public bool Equals(Float16 other) => ((float)this).Equals(other);

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Float16 other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => ((float)this).GetHashCode();

    /// <summary>Formats the value with no more digits than identify it.</summary>
    public override string ToString() => ToString(null, null);

    /// <inheritdoc/>
    public string ToString(string? format, IFormatProvider? formatProvider) =>
        Encoding.Format(Bits, format, formatProvider);
}
