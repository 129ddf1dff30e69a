namespace KernelBind.Interop;

// The same memory, seen in another shape or as another type.
public readonly unsafe ref partial struct RawView
{
    /// <summary>Returns all elements as one row. They must be dense.</summary>
    internal RawView Flattened() => With(new(Layout.ElementSize, 1, 1, Layout.Planes * Layout.Rows * Layout.Columns));

    /// <summary>Gives a row the caller's extents, which must have as many elements.</summary>
    /// <remarks>A default view does not know its element's size, so the type supplies that.</remarks>
    internal RawView Reshaped<T>(long planes, long rows, long columns) where T : unmanaged =>
        With(new Layout(sizeof(T), 1, 1, Layout.Columns).Reshaped(planes, rows, columns));

    internal RawView Plane(long plane) =>
        Slice(Checked(plane, Layout.Planes, nameof(plane)), 0, 0, 1, Layout.Rows, Layout.Columns);

    internal RawView Row(long row) => Slice(Checked(row, Layout.Rows, nameof(row)), 0, 1, Layout.Columns);

    /// <summary>Returns the bytes of a row as elements of another type.</summary>
    internal RawView Cast<T>() where T : unmanaged => Layout.Bytes % sizeof(T) == 0
        ? With(new(sizeof(T), 1, 1, Layout.Bytes / sizeof(T)))
        : throw new InvalidCastException(
            $"The {Layout.Bytes} bytes are no whole number of {typeof(T).Name}, which has {sizeof(T)}.");

    private static long Checked(long position, long extent, string name) => position >= 0 && position < extent
        ? position
        : throw new ArgumentOutOfRangeException(name, position, $"There are {extent} {name}s.");

    private RawView With(Layout layout) => new(_span, _owner, _offset, layout);
}
