using System.Runtime.InteropServices;

namespace KernelBind.Interop;

/// <summary>The C API's <c>KB_TYPE_</c> values.</summary>
internal enum NumberType
{
    Byte = 0,
    Int32 = 1,
    UInt32 = 2,
    Int64 = 3,
    UInt64 = 4,
    Single = 5,
    Double = 6,
}

/// <summary>The C API's whole-array operations. Call <see cref="NativeRuntime.Load"/> first.</summary>
internal static unsafe class NativeAlgorithms
{
    [DllImport(NativeRuntime.Name, ExactSpelling = true)]
    public static extern Status kb_sort(
        IntPtr stream, NativeView* keys, NativeView* values, NumberType keyType, int valueSize, int descending);

    [DllImport(NativeRuntime.Name, ExactSpelling = true)]
    public static extern Status kb_inclusive_scan(IntPtr stream, NativeView* from, NativeView* to, NumberType type);

    [DllImport(NativeRuntime.Name, ExactSpelling = true)]
    public static extern Status kb_exclusive_scan(IntPtr stream, NativeView* from, NativeView* to, NumberType type);

    [DllImport(NativeRuntime.Name, ExactSpelling = true)]
    public static extern Status kb_compact(
        IntPtr stream, NativeView* from, NativeView* keep, NativeView* to, NativeView* count, int elementSize,
        int flagSize);

    [DllImport(NativeRuntime.Name, ExactSpelling = true)]
    public static extern Status kb_histogram(
        IntPtr stream, NativeView* values, NativeView* bins, double* range, NumberType valueType, NumberType binType);

    [DllImport(NativeRuntime.Name, ExactSpelling = true)]
    public static extern Status kb_top_k(
        IntPtr stream, NativeView* keys, NativeView* best, NativeView* positions, NumberType keyType,
        NumberType positionType);
}
