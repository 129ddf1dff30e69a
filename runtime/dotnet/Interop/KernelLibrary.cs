using System.ComponentModel;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace KernelBind.Interop;

/// <summary>For generated code: a native kernel library, which is loaded and verified at its first use.</summary>
/// <remarks>The constructor cannot fail, so no error becomes a <see cref="TypeInitializationException"/>.</remarks>
/// <param name="name">The name in its <c>DllImport</c> attributes.</param>
/// <param name="checksum">The hash of the signatures and layouts that the C# code was generated for.</param>
/// <param name="describe">The import that returns its <c>kb_library*</c>.</param>
/// <param name="checkLayouts">Calls <see cref="CheckLayout"/> for its structs, if it has any.</param>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed class KernelLibrary(string name, ulong checksum, Func<IntPtr> describe, Action? checkLayouts = null)
{
    // Threads may race to fill these, with equal values. A failure leaves them empty, so each call reports it.
    private IntPtr _handle;
    private ComputeDevice? _device;
    private bool _hasGoodLayouts;
#if NET
    private int _isWatched;
#endif

    /// <summary>Gets the device of the calls that have no stream or buffer.</summary>
    public ComputeDevice Device => _device ??= ChooseDevice();

    /// <summary>Gets or sets the assembly of its generated code, which may name a project to watch.</summary>
    public Assembly? Bindings { get; set; }

    /// <summary>Gets its <c>kb_library*</c>, and loads it if that has not been done.</summary>
    internal IntPtr Handle => _handle == IntPtr.Zero ? Load() : _handle;

    /// <summary>Loads the native runtime for a raw import, whose library may not find it. Never throws.</summary>
    public static void PreloadRuntime()
    {
        try
        {
            NativeRuntime.Load();
        }
        catch (KernelException)
        {
            // A static constructor calls this. The import itself will say what is missing.
        }
    }

    /// <summary>Lets imports find a library where .NET alone would not. Loads nothing, and never throws.</summary>
    /// <param name="name">The name in the library's <c>DllImport</c> attributes.</param>
    /// <param name="bindings">The assembly of its generated code.</param>
    public static void Register(string name, Assembly bindings)
    {
#if NET
        ImportFallback.Register(name, bindings);
#endif
    }

    /// <summary>Returns the library's handle if a failed import means it and it can be loaded, or else zero.</summary>
    /// <param name="import">The name in the <c>DllImport</c> that failed.</param>
    /// <param name="name">The name in the library's own <c>DllImport</c> attributes.</param>
    /// <param name="bindings">The assembly of its generated code.</param>
    public static IntPtr Resolve(string import, string name, Assembly bindings) =>
#if NET
        ImportFallback.Resolve(import, name, bindings);
#else
        IntPtr.Zero;
#endif

    /// <summary>Returns <c>kb_last_error</c> of the copy of the native runtime that kernel libraries use.</summary>
    public static unsafe byte* LastError()
    {
        NativeRuntime.Load();
        return NativeRuntime.kb_last_error();
    }

    /// <summary>Throws unless a size or an offset in C# is the one in C++.</summary>
    /// <param name="what">The struct whose size this is, or the field whose offset it is.</param>
    /// <param name="actual">The bytes in C#.</param>
    /// <param name="expected">The bytes in C++.</param>
    public static void CheckLayout(string what, long actual, long expected)
    {
        if (actual != expected)
        {
            throw new KernelException(
                $"The layout of '{what}' has {actual} bytes in C# where C++ has {expected}. " +
                "Generate the bindings again for this platform, and rebuild.");
        }
    }

    /// <summary>Throws unless its structs and mapped types are laid out as in C++. Loads nothing.</summary>
    public void CheckLayouts()
    {
        if (!_hasGoodLayouts)
        {
            checkLayouts?.Invoke();
            _hasGoodLayouts = true;
        }
    }

    /// <summary>Starts a call of one of the library's kernels.</summary>
    /// <param name="stream">The caller's stream, if any.</param>
    /// <param name="parameters">The C# names of the kernel's parameters, separated by commas.</param>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public KernelCall Begin(DeviceStream? stream, string parameters)
    {
        if (_handle == IntPtr.Zero)
        {
            Load();
        }

        return new KernelCall(stream, parameters);
    }

    /// <summary>Switches to the build that is now in the library's file.</summary>
    public void Reload() => NativeRuntime.kb_library_reload(Handle, null, flags: 0).ThrowIfFailed();

    private IntPtr Load()
    {
        // The runtime is loaded first, because .NET knows where it is. The system then links the library to that copy.
        NativeRuntime.Load();
        IntPtr handle = Loader.FirstCall(name, describe);
        NativeRuntime.kb_library_verify(handle, checksum).ThrowIfFailed();
        CheckLayouts();
#if NET
        // The first test lets NativeAOT leave the watcher out. A plugin's host decides when a plugin is loaded again.
        if (RuntimeFeature.IsDynamicCodeSupported && Bindings is { IsCollectible: false } &&
            Environment.GetEnvironmentVariable("DOTNET_WATCH") == "1" && Interlocked.Exchange(ref _isWatched, 1) == 0 &&
            KernelProject.Of(name, Bindings) is KernelProject project)
        {
            new SourceWatcher(name, checksum, handle, project).Start();
        }
#endif

        return _handle = handle;
    }

    private unsafe ComputeDevice ChooseDevice()
    {
        IntPtr device;
        byte* reason;
        NativeRuntime.kb_library_device(Handle, &device, &reason).ThrowIfFailed();
        return new ComputeDevice(device, NativeRuntime.Text(reason));
    }
}
