using KernelBind.Interop;

namespace KernelBind;

/// <summary>Sorts, scans and other operations on whole arrays, on a GPU or on all CPU cores.</summary>
/// <remarks>
/// An operation runs on the device of its stream or its buffers, or else where a synced array is current, or else on
/// the CPU. It is queued unless it has host memory or returns a count. Wrong lengths, and an output that overlaps
/// another view, throw an <see cref="ArgumentException"/> before anything is written.
/// </remarks>
public static unsafe partial class DeviceAlgorithms
{
    private static void SortKeys<TKey>(View<TKey> keys, bool descending, DeviceStream? stream) where TKey : unmanaged
    {
        KernelCall call = Begin(stream, "keys");
        fixed (byte* keysPin = keys.Raw)
        {
            NativeView k = keys.Raw.Describe(keysPin, rank: 1, nameof(keys));
            while (call.ShouldRetry(
                NativeAlgorithms.kb_sort(call.Stream, &k, null, TypeOf<TKey>(), 0, descending ? 1 : 0)))
            {
            }
        }
    }

    private static void SortPairs<TKey, TValue>(
        View<TKey> keys, View<TValue> values, bool descending, DeviceStream? stream)
        where TKey : unmanaged
        where TValue : unmanaged
    {
        KernelCall call = Begin(stream, "keys, values");
        fixed (byte* keysPin = keys.Raw, valuesPin = values.Raw)
        {
            NativeView k = keys.Raw.Describe(keysPin, rank: 1, nameof(keys));
            NativeView v = values.Raw.Describe(valuesPin, rank: 1, nameof(values));
            while (call.ShouldRetry(
                NativeAlgorithms.kb_sort(call.Stream, &k, &v, TypeOf<TKey>(), sizeof(TValue), descending ? 1 : 0)))
            {
            }
        }
    }

    private static void Scan<T>(ReadOnlyView<T> from, View<T> to, bool isInclusive, DeviceStream? stream)
        where T : unmanaged
    {
        KernelCall call = Begin(stream, "from, to");
        fixed (byte* fromPin = from.Raw, toPin = to.Raw)
        {
            NativeView f = from.Raw.Describe(fromPin, rank: 1, nameof(from));
            NativeView t = to.Raw.Describe(toPin, rank: 1, nameof(to));
            while (call.ShouldRetry(isInclusive
                ? NativeAlgorithms.kb_inclusive_scan(call.Stream, &f, &t, TypeOf<T>())
                : NativeAlgorithms.kb_exclusive_scan(call.Stream, &f, &t, TypeOf<T>())))
            {
            }
        }
    }

    private static long CompactAndWait<T, TFlag>(
        ReadOnlyView<T> from, ReadOnlyView<TFlag> keep, View<T> to, DeviceStream? stream)
        where T : unmanaged
        where TFlag : unmanaged
    {
        long count = 0;
        CompactInto(from, keep, to, new Span<long>(&count, 1), stream);
        return count;
    }

    private static void CompactInto<T, TFlag>(
        ReadOnlyView<T> from, ReadOnlyView<TFlag> keep, View<T> to, View<long> count, DeviceStream? stream)
        where T : unmanaged
        where TFlag : unmanaged
    {
        KernelCall call = Begin(stream, "from, keep, to, count");
        fixed (byte* fromPin = from.Raw, keepPin = keep.Raw, toPin = to.Raw, countPin = count.Raw)
        {
            NativeView f = from.Raw.Describe(fromPin, rank: 1, nameof(from));
            NativeView k = keep.Raw.Describe(keepPin, rank: 1, nameof(keep));
            NativeView t = to.Raw.Describe(toPin, rank: 1, nameof(to));
            NativeView c = count.Raw.Describe(countPin, rank: 1, nameof(count));
            while (call.ShouldRetry(NativeAlgorithms.kb_compact(call.Stream, &f, &k, &t, &c, sizeof(T), sizeof(TFlag))))
            {
            }
        }
    }

    private static void CountInBins<T, TCount>(
        ReadOnlyView<T> values, View<TCount> bins, (double Low, double High)? range, DeviceStream? stream)
        where T : unmanaged
        where TCount : unmanaged
    {
        KernelCall call = Begin(stream, "values, bins, high");
        double* ends = stackalloc double[2];
        (ends[0], ends[1]) = range.GetValueOrDefault();
        fixed (byte* valuesPin = values.Raw, binsPin = bins.Raw)
        {
            NativeView v = values.Raw.Describe(valuesPin, rank: 1, nameof(values));
            NativeView b = bins.Raw.Describe(binsPin, rank: 1, nameof(bins));
            while (call.ShouldRetry(NativeAlgorithms.kb_histogram(
                call.Stream, &v, &b, range.HasValue ? ends : null, TypeOf<T>(), TypeOf<TCount>())))
            {
            }
        }
    }

    private static void SelectGreatest<TKey, TPosition>(
        ReadOnlyView<TKey> keys, View<TKey> best, View<TPosition> positions, DeviceStream? stream)
        where TKey : unmanaged
        where TPosition : unmanaged
    {
        KernelCall call = Begin(stream, "keys, best, positions");
        fixed (byte* keysPin = keys.Raw, bestPin = best.Raw, positionsPin = positions.Raw)
        {
            NativeView k = keys.Raw.Describe(keysPin, rank: 1, nameof(keys));
            NativeView b = best.Raw.Describe(bestPin, rank: 1, nameof(best));
            NativeView p = positions.Raw.Describe(positionsPin, rank: 1, nameof(positions));
            while (call.ShouldRetry(
                NativeAlgorithms.kb_top_k(call.Stream, &k, &b, &p, TypeOf<TKey>(), TypeOf<TPosition>())))
            {
            }
        }
    }

    private static KernelCall Begin(DeviceStream? stream, string parameters)
    {
        NativeRuntime.Load();
        return new KernelCall(stream, parameters);
    }

    private static NumberType TypeOf<T>() =>
        typeof(T) == typeof(byte) ? NumberType.Byte
        : typeof(T) == typeof(int) ? NumberType.Int32
        : typeof(T) == typeof(uint) ? NumberType.UInt32
        : typeof(T) == typeof(long) ? NumberType.Int64
        : typeof(T) == typeof(ulong) ? NumberType.UInt64
        : typeof(T) == typeof(float) ? NumberType.Single
        : typeof(T) == typeof(double) ? NumberType.Double
        : throw new NotSupportedException();
}
