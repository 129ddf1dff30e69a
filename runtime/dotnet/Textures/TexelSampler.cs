namespace KernelBind;

/// <summary>How a sample between the centres of texels is made.</summary>
public enum TexelFilter
{
    /// <summary>It is the texel that the point lies in.</summary>
    Point = 0,

    /// <summary>It blends the nearest texels, by weights of 8 bits. Not for 32-bit integers.</summary>
    Linear = 1,
}

/// <summary>What a sample finds outside the texture.</summary>
public enum TexelAddress
{
    /// <summary>The texel at the edge.</summary>
    Clamp = 0,

    /// <summary>Zero.</summary>
    Border = 1,

    /// <summary>The texture again. It needs normalised coordinates.</summary>
    Wrap = 2,

    /// <summary>Its mirror image. It needs normalised coordinates.</summary>
    Mirror = 3,
}

/// <summary>How kernels sample a texture. By default they get the nearest texel, and count in texels.</summary>
/// <param name="filter">What lies between texels.</param>
/// <param name="address">What lies outside, along every axis that the last two do not set.</param>
/// <param name="normalizedCoordinates">Whether coordinates go from 0 to 1, and not to the extent.</param>
/// <param name="rowAddress">What lies before the first row and after the last.</param>
/// <param name="planeAddress">What lies before the first plane and after the last.</param>
public readonly struct TexelSampler(
    TexelFilter filter = TexelFilter.Point,
    TexelAddress address = TexelAddress.Clamp,
    bool normalizedCoordinates = false,
    TexelAddress? rowAddress = null,
    TexelAddress? planeAddress = null) : IEquatable<TexelSampler>
{
    /// <summary>Gets what lies between texels.</summary>
    public TexelFilter Filter => filter;

    /// <summary>Gets what lies past the ends of a row.</summary>
    public TexelAddress ColumnAddress => address;

    /// <summary>Gets what lies before the first row and after the last.</summary>
    public TexelAddress RowAddress => rowAddress ?? address;

    /// <summary>Gets what lies before the first plane and after the last.</summary>
    public TexelAddress PlaneAddress => planeAddress ?? address;

    /// <summary>Gets whether coordinates go from 0 to 1.</summary>
    public bool NormalizedCoordinates => normalizedCoordinates;

    private (TexelFilter, TexelAddress, TexelAddress, TexelAddress, bool) Modes =>
        (Filter, ColumnAddress, RowAddress, PlaneAddress, NormalizedCoordinates);

    /// <summary>Tells whether both sample in the same way.</summary>
    public static bool operator ==(TexelSampler left, TexelSampler right) => left.Equals(right);

    /// <summary>Tells whether they sample in different ways.</summary>
    public static bool operator !=(TexelSampler left, TexelSampler right) => !left.Equals(right);

    /// <inheritdoc/>
    public bool Equals(TexelSampler other) => Modes == other.Modes;

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is TexelSampler other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => Modes.GetHashCode();
}
