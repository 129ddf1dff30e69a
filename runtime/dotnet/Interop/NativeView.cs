using System.ComponentModel;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;

namespace KernelBind.Interop;

/// <summary>The C API's <c>kb_view</c>: a row-major array of rank 1 to 3, whose axis 0 is the slowest.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
[StructLayout(LayoutKind.Sequential)]
[SuppressMessage("Design", "CA1051:Do not declare visible instance fields", Justification = "It mirrors a C struct.")]
public unsafe struct NativeView
{
    /// <summary>The first element. It may be null when the view is empty.</summary>
    public void* Data;

    /// <summary>The <c>kb_device*</c> that holds the data, or zero for host memory.</summary>
    public IntPtr Device;

    /// <summary>The <c>kb_buffer*</c> that holds the data, or zero.</summary>
    public IntPtr Buffer;

    /// <summary>The number of axes.</summary>
    public int Rank;

    /// <summary>The length of each axis, in elements.</summary>
    public fixed long Extents[3];

    /// <summary>The step along each axis, in bytes. The last axis is dense.</summary>
    public fixed long Strides[3];
}
