using System.Runtime.InteropServices;

namespace KernelBind;

/// <summary>CUDA's <c>dim3</c>: the size of a grid or a block. An integer or a tuple converts to one.</summary>
[StructLayout(LayoutKind.Sequential)]
public readonly struct Dim3 : IEquatable<Dim3>
{
    /// <summary>Takes the sizes, of which <paramref name="x"/> is the fastest axis.</summary>
    /// <exception cref="ArgumentOutOfRangeException">One is negative.</exception>
    public Dim3(int x, int y = 1, int z = 1)
    {
        if ((x | y | z) < 0)
        {
            throw new ArgumentOutOfRangeException(x < 0 ? nameof(x) : y < 0 ? nameof(y) : nameof(z), "It is negative.");
        }

        (X, Y, Z) = (x, y, z);
    }

    /// <summary>Gets the size along the fastest axis.</summary>
    public int X { get; }

    /// <summary>Gets the size along the second axis.</summary>
    public int Y { get; }

    /// <summary>Gets the size along the slowest axis.</summary>
    public int Z { get; }

    /// <summary>Makes a size of one dimension.</summary>
    public static implicit operator Dim3(int x) => new(x);

    /// <summary>Makes a size of two dimensions.</summary>
    public static implicit operator Dim3((int X, int Y) size) => new(size.X, size.Y);

    /// <summary>Makes a size of three dimensions.</summary>
    public static implicit operator Dim3((int X, int Y, int Z) size) => new(size.X, size.Y, size.Z);

    /// <summary>Tells whether all sizes are equal.</summary>
    public static bool operator ==(Dim3 a, Dim3 b) => a.Equals(b);

    /// <summary>Tells whether any sizes differ.</summary>
    public static bool operator !=(Dim3 a, Dim3 b) => !a.Equals(b);

    /// <inheritdoc/>
    public bool Equals(Dim3 other) => (X, Y, Z) == (other.X, other.Y, other.Z);

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Dim3 other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => (X, Y, Z).GetHashCode();

    /// <summary>Lists the sizes, as in "(16, 16, 1)".</summary>
    public override string ToString() => $"({X}, {Y}, {Z})";
}
