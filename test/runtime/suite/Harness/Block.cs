using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace KernelBind.Tests;

internal readonly record struct Shape(int Rank, int Planes, int Rows, int Columns)
{
    public long Size => (long)Planes * Rows * Columns;

    public static Shape Of(int length) => new(1, 1, 1, length);

    public static Shape Of(int rows, int columns) => new(2, 1, rows, columns);

    public static Shape Of(int planes, int rows, int columns) => new(3, planes, rows, columns);

    public void ForEach(Action<int, int, int> visit)
    {
        for (int z = 0; z < Planes; z++)
        {
            for (int y = 0; y < Rows; y++)
            {
                for (int x = 0; x < Columns; x++)
                {
                    visit(z, y, x);
                }
            }
        }
    }
}

/// <summary>Where a block's elements lie.</summary>
/// <param name="OnDevice">In a buffer, not in host memory.</param>
/// <param name="Before">Unused elements before each row.</param>
/// <param name="After">Unused elements after each row.</param>
/// <param name="SpareRows">Unused rows before each plane.</param>
/// <param name="Skew">For host memory: bytes added to a 64-byte boundary and to each stride.</param>
internal readonly record struct Place(
    bool OnDevice = false, int Before = 0, int After = 0, int SpareRows = 0, int Skew = 0)
{
    public static Place Host => default;

    public static Place Device => new(OnDevice: true);

    /// <summary>Gets one place for each path by which the runtime reaches memory.</summary>
    public static Place[] Kinds { get; } =
    [
        Host,
        new(Before: 1, After: 2, SpareRows: 1),
        new(Skew: 1),
        Device,
        new(OnDevice: true, Before: 1, After: 2, SpareRows: 1),
    ];
}

/// <summary>
/// A kernel's argument, filled with random bytes, and a copy that holds the expected result. The kernel runs on one of
/// the views, the reference code writes the copy through the indexers, and <see cref="Verify"/> compares every byte of
/// the two, padding included.
/// </summary>
internal sealed class Block<T> : IDisposable where T : unmanaged
{
    private const int Guard = 64;

    private readonly Place _place;
    private readonly int _first;
    private readonly int _rowStride;
    private readonly int _planeStride;
    private readonly byte[] _model;
    private readonly Memory<byte> _actual;
    private readonly DeviceBuffer? _buffer;

    public unsafe Block(Shape shape, Place place, Random random)
    {
        Shape = shape;
        _place = shape.Rank == 1 ? place with { SpareRows = 0 } : place;
        int skew = place.OnDevice ? 0 : place.Skew, guard = place.OnDevice ? 0 : Guard;
        _rowStride = (OuterColumns * sizeof(T)) + skew;
        _planeStride = (OuterRows * _rowStride) + skew;
        _first = guard + skew + (_place.SpareRows * _rowStride) + (place.Before * sizeof(T));

        _model = new byte[guard + skew + (shape.Planes * _planeStride) + guard];
        Fill(_model, (ulong)random.NextInt64());
        byte[] pinned = GC.AllocateUninitializedArray<byte>(_model.Length + 64, pinned: true);
        _actual = pinned.AsMemory((int)(-Marshal.UnsafeAddrOfPinnedArrayElement(pinned, 0) & 63), _model.Length);
        _model.CopyTo(_actual);
        if (place.OnDevice)
        {
            _buffer = shape.Rank switch
            {
                1 => Kernels.Device.Upload<T>(Outer),
                2 => Kernels.Device.Upload<T>(Outer2D),
                _ => Kernels.Device.Upload<T>(Outer3D),
            };
        }
    }

    public Shape Shape { get; }

    public View<T> View => _buffer is DeviceBuffer<T> buffer
        ? buffer.Slice(_place.Before, Shape.Columns)
        : MemoryMarshal.Cast<byte, T>(Inner)[..Shape.Columns];

    public View2D<T> View2D => _buffer is DeviceBuffer2D<T> buffer
        ? buffer.Slice(_place.SpareRows, _place.Before, Shape.Rows, Shape.Columns)
        : KernelBind.View2D.FromBytes<T>(Inner, Shape.Rows, Shape.Columns, _rowStride);

    public View3D<T> View3D => _buffer is DeviceBuffer3D<T> buffer
        ? buffer.Slice(0, _place.SpareRows, _place.Before, Shape.Planes, Shape.Rows, Shape.Columns)
        : KernelBind.View3D.FromBytes<T>(Inner, Shape.Planes, Shape.Rows, Shape.Columns, _rowStride, _planeStride);

    private int OuterRows => _place.SpareRows + Shape.Rows;

    private int OuterColumns => _place.Before + Shape.Columns + _place.After;

    private Span<byte> Inner => _actual.Span[_first..];

    private Span<T> Outer => MemoryMarshal.Cast<byte, T>(_actual.Span);

    private View2D<T> Outer2D => KernelBind.View2D.FromSpan(Outer, OuterRows, OuterColumns);

    private View3D<T> Outer3D => KernelBind.View3D.FromSpan(Outer, Shape.Planes, OuterRows, OuterColumns);

    public T this[int column]
    {
        get => this[0, 0, column];
        set => this[0, 0, column] = value;
    }

    public T this[int plane, int row, int column]
    {
        get => Unsafe.ReadUnaligned<T>(ref ModelAt(plane, row, column));
        set => Unsafe.WriteUnaligned(ref ModelAt(plane, row, column), value);
    }

    public void Verify()
    {
        (_buffer as DeviceBuffer<T>)?.CopyTo(Outer);
        (_buffer as DeviceBuffer2D<T>)?.CopyTo(Outer2D);
        (_buffer as DeviceBuffer3D<T>)?.CopyTo(Outer3D);
        int same = _actual.Span.CommonPrefixLength(_model);
        if (same < _model.Length)
        {
            int offset = same - _first;
            throw new CheckException(
                $"{typeof(T).Name} {Shape} in {_place}: plane {offset / _planeStride}, " +
                $"row {offset % _planeStride / _rowStride}, byte {offset % _planeStride % _rowStride} " +
                $"should be {_model[same]}, but is {_actual.Span[same]}");
        }
    }

    public void Dispose() => _buffer?.Dispose();

    // Fills with SplitMix64, because a seeded Random makes bytes far too slowly.
    private static void Fill(Span<byte> bytes, ulong state)
    {
        bytes[^Math.Min(bytes.Length, 8)..].Fill((byte)state);
        foreach (ref ulong word in MemoryMarshal.Cast<byte, ulong>(bytes))
        {
            word = state += 0x9E3779B97F4A7C15;
            word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9;
            word = (word ^ (word >> 27)) * 0x94D049BB133111EB;
            word ^= word >> 31;
        }
    }

    private ref byte ModelAt(int plane, int row, int column) =>
        ref _model[_first + (plane * _planeStride) + (row * _rowStride) + (column * Unsafe.SizeOf<T>())];
}

internal static class Block
{
    /// <summary>Runs a check on a block of each shape in each place, and then verifies the block.</summary>
    public static void InEachPlace<T>(IEnumerable<Shape> shapes, Action<Block<T>> check) where T : unmanaged
    {
        foreach ((Shape shape, Place place) in shapes.SelectMany(shape => Place.Kinds.Select(place => (shape, place))))
        {
            using var x = new Block<T>(shape, place, new Random(1));
            Check.With($"{shape} in {place}", () => check(x));
            x.Verify();
        }
    }
}
