using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace KernelBind.Tests.Structs;

/// <summary>The sequence of numbers that <c>random_structs.py</c> also gives the kernels.</summary>
internal struct Dice(ulong state)
{
    public static void Expect<T>(T expected, T actual, string field) where T : struct
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
        {
            throw new CheckException($"{field} is {actual}, not {expected}");
        }
    }

    public ulong Next()
    {
        state = (state * 6364136223846793005) + 1442695040888963407;
        return state ^ (state >> 29);
    }
}

internal enum Place
{
    Host,
    HostAtAnOddAddress,
    Device,
}

internal delegate void Filler<T>(ref T value, ref Dice dice);

internal delegate void Verifier<T>(T value, ref Dice dice);

internal static class Trip
{
    public static void InEachPlace(Action<Place> trip) =>
        Array.ForEach(Enum.GetValues<Place>(), place => Check.With($"data in {place}", () => trip(place)));
}

/// <summary>One struct's arguments for a kernel of <c>random_structs.py</c>, and the check of its results.</summary>
internal sealed class Trip<T> : IDisposable where T : unmanaged
{
    private const int Length = 37;

    private readonly byte[] _bytes = new byte[(Length * Unsafe.SizeOf<T>()) + 1];
    private readonly int _start;
    private readonly DeviceBuffer<T>? _buffer;
    private readonly Verifier<T> _verify;
    private readonly T _value;

    public Trip(Place place, Filler<T> fill, Verifier<T> verify)
    {
        _start = place == Place.HostAtAnOddAddress ? 1 : 0;
        _verify = verify;
        var dice = new Dice(0);
        fill(ref _value, ref dice);
        for (int i = 0; i < Length; i++)
        {
            dice = new Dice((ulong)i + 1);
            fill(ref Host[i], ref dice);
        }

        _buffer = place == Place.Device ? Kernels.Device.Upload<T>(Host) : null;
    }

    public T Value => _value;

    public View<T> Data => _buffer is null ? (View<T>)Host : _buffer;

    public int[] Faults { get; } = [.. Enumerable.Repeat(-1, Length)];

    private Span<T> Host => MemoryMarshal.Cast<byte, T>(_bytes.AsSpan(_start, _bytes.Length - 1));

    public void Finish() => Check.With(typeof(T).Name, () =>
    {
        Check.Elements(new int[Length], Faults);
        _buffer?.CopyTo(Host);
        for (int i = 0; i < Length; i++)
        {
            var dice = new Dice((ulong)i + 1000);
            _verify(Host[i], ref dice);
        }
    });

    public void Dispose() => _buffer?.Dispose();
}
