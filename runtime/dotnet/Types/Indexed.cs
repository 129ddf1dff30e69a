using System.Runtime.InteropServices;

namespace KernelBind;

/// <summary>C++'s <c>kb::indexed</c>: the result of a <c>kb::arg_minimum</c> or a <c>kb::arg_maximum</c>.</summary>
/// <param name="Value">The least or the greatest value.</param>
/// <param name="Index">The lowest index that has it, or -1 if nothing was included.</param>
[StructLayout(LayoutKind.Sequential)]
public record struct Indexed<T>(T Value, long Index)
    where T : unmanaged;
