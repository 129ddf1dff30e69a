using System.ComponentModel;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace KernelBind.Interop;

/// <summary>For generated code: the check of a C# type that stands for a C++ one.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public static class MappedType
{
    /// <summary>Throws unless the type is laid out as in C++. The analyzer does the same at build time.</summary>
    /// <typeparam name="T">The struct or enum in C#.</typeparam>
    /// <param name="name">The name in C++.</param>
    /// <param name="size">The bytes in C++.</param>
    /// <param name="fields">A line for each number, or array of numbers, in the C++ type.</param>
    public static void Check<
#if NET
        [DynamicallyAccessedMembers(
            DynamicallyAccessedMemberTypes.PublicFields | DynamicallyAccessedMemberTypes.NonPublicFields)]
#endif
    T>(string name, int size, params string[] fields) where T : unmanaged
    {
        var comparison = new LayoutComparison([.. fields.SelectMany(FlatField.Parse)], MeasuredLayout<T>.Fields());
        if (comparison.Find(name, size, typeof(T).Name, Unsafe.SizeOf<T>()) is var (message, _))
        {
            throw new KernelException(message + ".");
        }
    }
}
