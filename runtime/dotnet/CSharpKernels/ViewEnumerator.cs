namespace KernelBind;

/// <summary>Goes through the elements of a view of rank 1, for <c>foreach</c>.</summary>
public ref struct ViewEnumerator<T>
    where T : unmanaged
{
    private readonly ReadOnlyView<T> _view;
    private long _position;

    internal ViewEnumerator(ReadOnlyView<T> view)
    {
        _view = view;
        _position = -1;
    }

    /// <summary>Gets the element that the loop is at.</summary>
    public readonly T Current => _view[_position];

    /// <summary>Goes to the next element, and tells whether there is one.</summary>
    public bool MoveNext() => ++_position < _view.Length;
}
