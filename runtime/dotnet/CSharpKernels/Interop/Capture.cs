using System.ComponentModel;
using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace KernelBind.Interop;

/// <summary>For generated code: a variable that a kernel uses from outside itself.</summary>
/// <remarks>
/// The generated code may be unable to name the variable or its type, so this deals in bytes. It allocates only at its
/// first use.
/// </remarks>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed class Capture
{
    private readonly string _name;
    private readonly string? _owner;
    private readonly FieldInfo? _static;

    // Threads may race to fill these, with equal values. A generic method's lambda has a route for each instance.
    private ClosureRoute[] _routes = [];
    private object? _staticValue;

    /// <summary>Stands for a local variable or a parameter, or for a field of <c>this</c>.</summary>
    /// <param name="name">The name of the variable or the field.</param>
    /// <param name="owner">For a field, the full name of the class that declares it.</param>
    public Capture(string name, string? owner = null) => (_name, _owner) = (name, owner);

    /// <summary>Stands for a static read-only field.</summary>
    public Capture(FieldInfo? field) => (_name, _static) = (field?.Name ?? "", field);

    /// <summary>Returns the first byte of a variable whose type is unmanaged.</summary>
    /// <param name="closure">The target of the lambda's delegate.</param>
    public ref byte Value(object? closure)
    {
        if (_static is not null)
        {
            return ref RawView.FieldsOf(_staticValue ?? ReadStatic(_static));
        }

        ClosureRoute route = RouteFrom(closure);
        return ref Unsafe.Add(ref RawView.FieldsOf(route.Holder(closure!)), route.Offset);
    }

    /// <summary>Views a variable that is an array or a buffer.</summary>
    /// <param name="closure">The target of the lambda's delegate.</param>
    /// <param name="elementSize">The size of an element in the kernel.</param>
    public RawView View(object? closure, int elementSize)
    {
        object? value = _static is not null ? _static.GetValue(null) : RouteFrom(closure).Read(closure!);
        value = (value as IWrapsMemory)?.Memory ?? value;
        RawView view = RawView.OfCaptured(value, elementSize);
        long actual = value is Array array ? ElementSize(array) : view.Layout.ElementSize;
        if (value is not null && actual != elementSize)
        {
            throw new KernelException($"An element of '{_name}' has {actual} bytes in .NET, not {elementSize}.");
        }

        return view;
    }

    // .NET 8 tells the size of a type that the caller cannot name in no other way.
    private static unsafe long ElementSize(Array array)
    {
        fixed (byte* first = &MemoryMarshal.GetArrayDataReference(array))
        {
            return (byte*)Marshal.UnsafeAddrOfPinnedArrayElement(array, 1) - first;
        }
    }

    // Keeps the value, so that later calls allocate nothing. Zeros are not kept, because the caller may be the static
    // constructor, which has yet to set the field.
    [UnconditionalSuppressMessage("Trimming", "IL2072", Justification = "A struct needs no constructor.")]
    private object ReadStatic(FieldInfo field)
    {
        object value = field.GetValue(null)!;
        bool isZeros = RuntimeHelpers.Equals(value, RuntimeHelpers.GetUninitializedObject(value.GetType()));
        return isZeros ? value : _staticValue = value;
    }

    private ClosureRoute RouteFrom(object? closure)
    {
        Type? type = closure?.GetType();
        ClosureRoute[] routes = _routes;
        foreach (ClosureRoute known in routes)
        {
            if (known.Start == type)
            {
                return known;
            }
        }

        ClosureRoute route = (closure is null ? null : ClosureRoute.Find(closure, _name, _owner)) ??
            throw new KernelException(
                $"The captured variable '{_name}' was not found. If an obfuscator has renamed it, exclude its class.");
        _routes = [.. routes, route];
        return route;
    }
}

/// <summary>A pinned buffer or a synced array, whatever its element type.</summary>
internal interface IHasHostBuffer
{
    HostBuffer Host { get; }
}

/// <summary>Bins, whatever their element type.</summary>
internal interface IWrapsMemory
{
    /// <summary>Gets the array or the buffer.</summary>
    object Memory { get; }
}
