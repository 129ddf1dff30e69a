using System.ComponentModel;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace KernelBind.Interop;

/// <summary>For generated code: a view of any rank and type. Pin it with <c>fixed</c>, then describe it.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public readonly unsafe ref partial struct RawView
{
    private static readonly object NullArgument = new();

    // The elements start _offset bytes after an anchor, so no length is limited to a span's. The anchor is
    // inside the owner if that is an array, its address if it is a buffer, and _span's first byte if there is none.
    private readonly ReadOnlySpan<byte> _span;
    private readonly object? _owner;
    private readonly long _offset;

    private RawView(ReadOnlySpan<byte> span, object? owner, long offset, Layout layout)
    {
        _span = span;
        _owner = owner;
        _offset = offset;
        Layout = layout;
    }

    internal readonly Layout Layout;

    internal ComputeDevice? Device => (_owner as DeviceBuffer)?.Device;

    // A conversion does not know the parameter's name, so it leaves the exception to the call.
    private static RawView Null => new(default, NullArgument, 0, default);

    /// <summary>Returns what to pin so that host memory stays in place, and a buffer alive.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref readonly byte GetPinnableReference() =>
        ref _owner is null ? ref MemoryMarshal.GetReference(_span) : ref Unsafe.As<AnyObject>(_owner).FirstByte;

    /// <summary>Returns the view as the C API takes it. The result is good while the view stays pinned.</summary>
    /// <param name="pin">The pointer from the <c>fixed</c> statement.</param>
    /// <param name="rank">The view's rank.</param>
    /// <param name="name">The parameter's name, for exceptions.</param>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public NativeView Describe(byte* pin, int rank, string name)
    {
        NativeView view = default;
        if (_owner is DeviceBuffer buffer)
        {
            view.Buffer = buffer.GetHandle(name);
            view.Device = buffer.Device.Handle;
            pin = (byte*)buffer.Address;
            Recording.Keep(buffer);
        }
        else if (_owner == NullArgument)
        {
            ThrowNull(name);
        }
        else if (_owner is HostBuffer host)
        {
            view.Buffer = host.GetHandle(name);
            pin = (byte*)host.Address;
            Recording.Keep(host);
        }

        view.Data = pin + _offset;
        Layout.Describe(rank, &view);
        return view;
    }

    internal static RawView Of<T>(T[]? array) where T : unmanaged =>
        array is null ? Null : Of(new ReadOnlySpan<T>(array));

    internal static RawView Of<T>(ReadOnlySpan<T> span) where T : unmanaged =>
        Of(span, new Layout(sizeof(T), 1, 1, span.Length));

    internal static RawView Of<T>(ReadOnlySpan<T> span, Layout layout) where T : unmanaged =>
        new(span.IsEmpty ? default : MemoryMarshal.AsBytes(span.Slice(0, 1)), null, 0, layout);

    internal static RawView Of<T>(T[,]? array) where T : unmanaged
    {
        if (array is null)
        {
            return Null;
        }

        var layout = new Layout(sizeof(T), 1, array.GetLength(0), array.GetLength(1));
        return layout.IsEmpty
            ? new(default, null, 0, layout)
            : Inside(array, ref array[array.GetLowerBound(0), array.GetLowerBound(1)], layout);
    }

    internal static RawView Of<T>(T[,,]? array) where T : unmanaged
    {
        if (array is null)
        {
            return Null;
        }

        var layout = new Layout(sizeof(T), array.GetLength(0), array.GetLength(1), array.GetLength(2));
        return layout.IsEmpty
            ? new(default, null, 0, layout)
            : Inside(array, ref array[array.GetLowerBound(0), array.GetLowerBound(1), array.GetLowerBound(2)], layout);
    }

    internal static RawView Of(DeviceBuffer? buffer) => buffer is null ? Null : new(default, buffer, 0, buffer.Layout);

    internal static RawView Of(HostBuffer? buffer, Layout? shape = null) =>
        buffer is null ? Null : new(default, buffer, 0, shape ?? buffer.Layout);

    internal RawView Slice(long start, long length)
    {
        CheckSlice(start, length, Layout.Columns, nameof(start), nameof(length));
        return new(_span, _owner, _offset + Layout.Offset(0, 0, start), Layout.Cropped(1, 1, length));
    }

    internal RawView Slice(long row, long column, long rows, long columns)
    {
        CheckSlice(row, rows, Layout.Rows, nameof(row), nameof(rows));
        CheckSlice(column, columns, Layout.Columns, nameof(column), nameof(columns));
        return new(_span, _owner, _offset + Layout.Offset(0, row, column), Layout.Cropped(1, rows, columns));
    }

    internal RawView Slice(long plane, long row, long column, long planes, long rows, long columns)
    {
        CheckSlice(plane, planes, Layout.Planes, nameof(plane), nameof(planes));
        CheckSlice(row, rows, Layout.Rows, nameof(row), nameof(rows));
        CheckSlice(column, columns, Layout.Columns, nameof(column), nameof(columns));
        return new(_span, _owner, _offset + Layout.Offset(plane, row, column), Layout.Cropped(planes, rows, columns));
    }

    // .NET Standard 2.0 cannot make a span of an array of rank 2 or 3.
    private static RawView Inside<T>(Array array, ref T first, Layout layout) where T : unmanaged
    {
        ref byte anchor = ref Unsafe.As<AnyObject>(array).FirstByte;
        return new(default, array, (long)Unsafe.ByteOffset(ref anchor, ref Unsafe.As<T, byte>(ref first)), layout);
    }

    private static void CheckSlice(long start, long length, long extent, string startName, string lengthName)
    {
        if (start < 0 || start > extent)
        {
            throw new ArgumentOutOfRangeException(startName, start, $"The slice must start between 0 and {extent}.");
        }

        if (length < 0 || length > extent - start)
        {
            throw new ArgumentOutOfRangeException(
                lengthName, length, $"A slice from {start} of {extent} can have 0 to {extent - start} elements.");
        }
    }

    private static void ThrowNull(string name) => throw new ArgumentNullException(name);

    /// <summary>Gives a reference into any object, which is all that <c>fixed</c> needs to pin it.</summary>
    /// <remarks>.NET does not promise that such a cast works. Only the address is used.</remarks>
    private sealed class AnyObject
    {
        public byte FirstByte;
    }
}
