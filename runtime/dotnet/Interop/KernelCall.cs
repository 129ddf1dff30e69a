using System.ComponentModel;
using System.Runtime.CompilerServices;
using System.Text;

namespace KernelBind.Interop;

/// <summary>For generated code: one call of a native function, from its stream to its exception.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public struct KernelCall
{
    private readonly DeviceStream? _stream;
    private readonly string _parameters;
    private bool _hasCollected;

    internal KernelCall(DeviceStream? stream, string parameters)
    {
        _stream = stream;
        _parameters = parameters;
    }

    /// <summary>Gets the <c>kb_stream*</c> to pass.</summary>
    public readonly IntPtr Stream => _stream is null ? IntPtr.Zero : _stream.Handle;

    /// <summary>Returns the view of a local variable that receives a reducer's value.</summary>
    public static unsafe NativeView Result<T>(T* variable) where T : unmanaged
    {
        var view = new NativeView { Data = variable };
        new Layout(sizeof(T), 1, 1, 1).Describe(rank: 1, &view);
        return view;
    }

    /// <summary>Returns the <c>kb_texture*</c> to pass. Keep the texture alive until the call has returned.</summary>
    /// <param name="texture">The argument.</param>
    /// <param name="name">The parameter's name, for exceptions.</param>
    public static IntPtr Handle(DeviceTexture? texture, string name) =>
        (texture ?? throw new ArgumentNullException(name)).GetHandle(name);

    /// <summary>Returns a string as C takes it: in UTF-8, with a zero at its end. Null stays null.</summary>
    /// <param name="text">The argument.</param>
    /// <param name="name">The parameter's name, for exceptions.</param>
    public static byte[]? Text(string? text, string name) =>
        text is null ? null
        : text.AsSpan().IndexOf('\0') < 0 ? Encoding.UTF8.GetBytes(text + '\0')
        : throw new ArgumentException("C would take the string to end at its null character.", name);

    /// <summary>Takes the function's status, and tells whether to call it again. Throws if it has failed.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool ShouldRetry(int status)
    {
        GC.KeepAlive(_stream);
        return status != 0 && Recover((Status)status);
    }

    /// <summary>Throws if the hand-written export that this thread has just called failed.</summary>
    public readonly void ThrowIfFailed()
    {
        Status status = NativeRuntime.kb_last_status();
        if (status != Status.Ok)
        {
            throw status.ToException(_parameters);
        }
    }

    internal bool ShouldRetry(Status status) => ShouldRetry((int)status);

    private bool Recover(Status status)
    {
        if (status != Status.OutOfMemory || _hasCollected)
        {
            throw status.ToException(_parameters, _stream);
        }

        // Buffers that nobody disposed may hold the memory.
        _hasCollected = true;
        GC.Collect();
        GC.WaitForPendingFinalizers();
        return true;
    }
}
