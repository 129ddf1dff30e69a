using System.Runtime.InteropServices;

namespace KernelBind;

/// <summary>What CUDA writes between a launch's brackets. It has the layout of <c>kb_launch_config</c>.</summary>
[StructLayout(LayoutKind.Sequential)]
public readonly struct LaunchConfig : IEquatable<LaunchConfig>
{
    /// <summary>Describes a launch. One with no blocks runs nothing.</summary>
    /// <param name="grid">The blocks along each axis.</param>
    /// <param name="block">The threads of each block.</param>
    /// <param name="sharedBytes">The size of each block's <c>extern __shared__</c> memory.</param>
    /// <exception cref="ArgumentOutOfRangeException"><paramref name="sharedBytes"/> is negative.</exception>
    public LaunchConfig(Dim3 grid, Dim3 block, int sharedBytes = 0)
    {
        if (sharedBytes < 0)
        {
            throw new ArgumentOutOfRangeException(nameof(sharedBytes), "It is negative.");
        }

        (Grid, Block, SharedBytes) = (grid, block, sharedBytes);
    }

    /// <summary>Gets the blocks along each axis.</summary>
    public Dim3 Grid { get; }

    /// <summary>Gets the threads of each block.</summary>
    public Dim3 Block { get; }

    /// <summary>Gets the size of each block's dynamic shared memory.</summary>
    public int SharedBytes { get; }

    /// <summary>Tells whether both describe the same launch.</summary>
    public static bool operator ==(LaunchConfig a, LaunchConfig b) => a.Equals(b);

    /// <summary>Tells whether they describe different launches.</summary>
    public static bool operator !=(LaunchConfig a, LaunchConfig b) => !a.Equals(b);

    /// <inheritdoc/>
    public bool Equals(LaunchConfig other) =>
        (Grid, Block, SharedBytes) == (other.Grid, other.Block, other.SharedBytes);

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is LaunchConfig other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => (Grid, Block, SharedBytes).GetHashCode();

    /// <summary>Writes it as CUDA does.</summary>
    public override string ToString() => $"<<<{Grid}, {Block}, {SharedBytes}>>>";
}
