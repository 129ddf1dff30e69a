// The rows and planes of views.
namespace KernelBind;

public readonly ref partial struct View2D<T>
{
    /// <summary>Views one row, without copying.</summary>
    public View<T> Row(long row) => new(Raw.Row(row));
}

public readonly ref partial struct ReadOnlyView2D<T>
{
    /// <summary>Views one row, without copying.</summary>
    public ReadOnlyView<T> Row(long row) => new(Raw.Row(row));
}

public readonly ref partial struct View3D<T>
{
    /// <summary>Views one plane, without copying.</summary>
    public View2D<T> Plane(long plane) => new(Raw.Plane(plane));

    /// <summary>Views one row, without copying.</summary>
    public View<T> Row(long plane, long row) => Plane(plane).Row(row);
}

public readonly ref partial struct ReadOnlyView3D<T>
{
    /// <summary>Views one plane, without copying.</summary>
    public ReadOnlyView2D<T> Plane(long plane) => new(Raw.Plane(plane));

    /// <summary>Views one row, without copying.</summary>
    public ReadOnlyView<T> Row(long plane, long row) => Plane(plane).Row(row);
}
