namespace KernelBind.Interop;

/// <summary>Has Mono's and Unity's ahead-of-time compilers make a method callable from native code.</summary>
/// <remarks>They recognise the attribute by its name, in any namespace, and .NET does not declare it.</remarks>
/// <param name="delegateType">The delegate through which native code calls the method.</param>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class MonoPInvokeCallbackAttribute(Type delegateType) : Attribute
{
    public Type DelegateType => delegateType;
}
