namespace KernelBind;

/// <summary>A device or a debug check failed, or a native library is missing or stale.</summary>
/// <remarks>
/// Queued work reports its failure at the next wait. The outputs of the failed call are unspecified.
/// </remarks>
public sealed class KernelException : Exception
{
    /// <summary>Creates an exception with the default message.</summary>
    public KernelException()
    {
    }

    /// <summary>Creates an exception with a message.</summary>
    public KernelException(string? message) : base(message)
    {
    }

    /// <summary>Creates an exception with a message and a cause.</summary>
    public KernelException(string? message, Exception? innerException) : base(message, innerException)
    {
    }

    /// <summary>Gets whether the device stays unusable until the process restarts.</summary>
    public bool IsDeviceLost { get; internal set; }
}
