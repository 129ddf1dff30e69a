using System.Diagnostics.CodeAnalysis;
using System.Numerics;
using KernelBind.Interop;

namespace KernelBind;

/// <summary>An array of sums, to which all indices of a kernel add without waiting for each other.</summary>
/// <remarks>
/// A lambda captures one. For a <see cref="KernelAttribute"/> method that takes one, the caller passes a view.
/// </remarks>
/// <typeparam name="T">An integer of 32 or 64 bits, float or double.</typeparam>
public sealed class KernelBins<T> : IWrapsMemory
    where T : unmanaged, INumber<T>
{
    private readonly object _memory;

    /// <summary>Makes bins of an array. A kernel adds to what it holds.</summary>
    public KernelBins(T[] array) => _memory = array ?? throw new ArgumentNullException(nameof(array));

    /// <summary>Makes bins of a buffer. A kernel adds to what it holds.</summary>
    public KernelBins(DeviceBuffer<T> buffer) => _memory = buffer ?? throw new ArgumentNullException(nameof(buffer));

    /// <inheritdoc cref="KernelBins{T}(DeviceBuffer{T})"/>
    public KernelBins(PinnedBuffer<T> buffer) => _memory = buffer ?? throw new ArgumentNullException(nameof(buffer));

    /// <inheritdoc cref="KernelBins{T}(T[])"/>
    public KernelBins(SyncedArray<T> array) => _memory = array ?? throw new ArgumentNullException(nameof(array));

    /// <summary>Gets the number of bins.</summary>
    public long Length => Raw.Layout.Columns;

    [SuppressMessage("Design", "CA1033", Justification = "The interface is internal.")]
    object IWrapsMemory.Memory => _memory;

    private RawView Raw => RawView.OfCaptured(_memory, System.Runtime.CompilerServices.Unsafe.SizeOf<T>());

    /// <summary>Adds, in a kernel, a number to one bin.</summary>
    public void Add(long bin, T value) => Raw.At<T>(0, 0, bin) += value;

    /// <summary>Adds, in a kernel, each element to a bin of its own, starting at <paramref name="first"/>.</summary>
    public void Add(long first, ReadOnlyView<T> values)
    {
        RawView bins = Raw.Slice(first, values.Length);
        for (long k = 0; k < values.Length; k++)
        {
            bins.At<T>(0, 0, k) += values[k];
        }
    }
}
