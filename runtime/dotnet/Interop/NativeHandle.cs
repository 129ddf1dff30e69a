namespace KernelBind.Interop;

/// <summary>A buffer's or a texture's handle, which is given out until it is closed, and closed once.</summary>
/// <remarks>Keep it in a field that is not read-only. The runtime detects a use that races with the release.</remarks>
internal struct NativeHandle(IntPtr value)
{
    private IntPtr _value = value;

    public readonly IntPtr Get(string parameter) => _value is var live && live != IntPtr.Zero ? live : Throw(parameter);

    /// <summary>Returns true, and the handle to release, only the first time.</summary>
    public bool TryClose(out IntPtr handle) => (handle = Interlocked.Exchange(ref _value, IntPtr.Zero)) != IntPtr.Zero;

    private static IntPtr Throw(string parameter) =>
        throw new ObjectDisposedException(parameter, $"'{parameter}' has been disposed.");
}
