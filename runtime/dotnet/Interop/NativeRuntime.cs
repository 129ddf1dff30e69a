using System.Runtime.InteropServices;
using System.Text;

namespace KernelBind.Interop;

/// <summary>The C API of <c>kernelbind/runtime.h</c>. It uses Winapi, the default calling convention.</summary>
internal static unsafe class NativeRuntime
{
    public const string Name = "kernelbind_runtime";
    private const int AbiVersion = 2;

    private static bool s_isLoaded;

    /// <summary>Loads the runtime, or throws and says why not. Call it before any import of this class.</summary>
    public static void Load()
    {
        if (s_isLoaded)
        {
            return;
        }

        // Another plugin may load its copy at the same moment. The copy that came first is known only after this call.
        SharedRuntime.Prefer();
        Loader.FirstCall(Name, LoadAnyCopy);
        int version = kb_abi_version();
        if (version < AbiVersion)
        {
            throw TooOld(version);
        }

        Settings.PassToRuntime();
#if NET
        Metrics.PublishWhenWanted();
#endif
        s_isLoaded = true;
    }

    public static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + '\0');

    public static string Text(byte* utf8)
    {
        int length = 0;
        while (utf8[length] != 0)
        {
            length++;
        }

        return Encoding.UTF8.GetString(utf8, length);
    }

    [DllImport(Name, ExactSpelling = true)]
    public static extern byte* kb_last_error();

    [DllImport(Name, ExactSpelling = true)]
    public static extern int kb_last_error_argument();

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_last_status();

    [DllImport(Name, ExactSpelling = true)]
    public static extern IntPtr kb_device_at(int position);

    [DllImport(Name, ExactSpelling = true)]
    public static extern DeviceKind kb_device_kind(IntPtr device);

    [DllImport(Name, ExactSpelling = true)]
    public static extern byte* kb_device_name(IntPtr device);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_device_stream(IntPtr device, IntPtr* stream);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_device_synchronize(IntPtr device);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_library_device(IntPtr library, IntPtr* device, byte** reason);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_library_verify(IntPtr library, ulong checksum);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_library_open(byte[] path, byte[] name, IntPtr* library);

    [DllImport(Name, ExactSpelling = true)]
    public static extern IntPtr kb_library_symbol(IntPtr library, byte[] symbol);

    [DllImport(Name, ExactSpelling = true)]
    public static extern byte* kb_library_path(IntPtr library);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_library_reload(IntPtr library, byte[]? path, uint flags);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_library_close(IntPtr library);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_stream_create(IntPtr device, IntPtr* stream);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_stream_synchronize(IntPtr stream);

    [DllImport(Name, ExactSpelling = true)]
    public static extern void kb_stream_release(IntPtr stream);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_stream_create_cancellable(IntPtr device, IntPtr* stream);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_stream_cancel(IntPtr stream);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_stream_mark(IntPtr stream, IntPtr* mark);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_mark_since(IntPtr mark, IntPtr earlier, double* seconds);

    [DllImport(Name, ExactSpelling = true)]
    public static extern void kb_mark_release(IntPtr mark);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_graph_begin(IntPtr stream);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_graph_end(IntPtr* graph);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_graph_run(IntPtr graph, IntPtr stream);

    [DllImport(Name, ExactSpelling = true)]
    public static extern void kb_graph_release(IntPtr graph);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_device_memory(IntPtr device, long* totalBytes, long* freeBytes);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_device_capability(IntPtr device, int* major, int* minor);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_configure(byte[] name, byte[]? value);

#if NET
    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_usage_at(int position, NativeUsage* usage);
#endif

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_buffer_create(IntPtr device, long bytes, IntPtr* buffer, IntPtr* data);

    [DllImport(Name, ExactSpelling = true)]
    public static extern void kb_buffer_release(IntPtr buffer);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_copy(IntPtr stream, NativeView* destination, NativeView* source, int elementSize);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_buffer_create_pinned(IntPtr device, long bytes, IntPtr* buffer, IntPtr* data);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_buffer_create_synced(IntPtr data, long bytes, IntPtr* buffer);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_buffer_wrap(IntPtr device, IntPtr data, long bytes, IntPtr* buffer);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_buffer_access(IntPtr synced, SyncedAccess access);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_buffer_synchronize(IntPtr buffer);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_fill(IntPtr stream, NativeView* destination, void* element, int elementSize);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_copy_async(
        IntPtr stream, NativeView* destination, NativeView* source, int elementSize,
        IntPtr done, IntPtr context, IntPtr* task);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_stream_synchronize_async(IntPtr stream, IntPtr done, IntPtr context, IntPtr* task);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_device_synchronize_async(IntPtr device, IntPtr done, IntPtr context, IntPtr* task);

    [DllImport(Name, ExactSpelling = true)]
    public static extern void kb_task_cancel(IntPtr task);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_texture_create(IntPtr device, TextureDescription* description, IntPtr* texture);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_texture_write(IntPtr stream, IntPtr texture, NativeView* source);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_texture_read(IntPtr stream, IntPtr texture, NativeView* destination);

    [DllImport(Name, ExactSpelling = true)]
    public static extern void kb_texture_release(IntPtr texture);

    [DllImport(Name, ExactSpelling = true)]
    public static extern Status kb_set_variable(byte[] name, byte[]? value);

    [DllImport(Name, ExactSpelling = true)]
    private static extern int kb_abi_version();

    [DllImport(Name, EntryPoint = nameof(kb_abi_version), ExactSpelling = true)]
    private static extern IntPtr LoadAnyCopy(); // Its result is not used.

    private static KernelException TooOld(int version) => new(
        $"The native library '{Name}' has ABI version {version}, but KernelBind.Runtime needs {AbiVersion}. " +
        "Rebuild, so that both come from one release. Plugins share the copy that was loaded first.");
}
