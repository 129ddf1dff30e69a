namespace KernelBind.Generator;

/// <summary>Refuses a type that is too long to spell out.</summary>
/// <remarks>
/// A generic method or struct that passes <c>(T, T)</c> on doubles its type at each step. Roslyn shares the halves, but
/// hashing or naming the type visits both, which after a few dozen steps would never end.
/// </remarks>
internal static class TypeSize
{
    private const int MostParts = 500;

    /// <summary>Returns the type, unless it is too long.</summary>
    public static ITypeSymbol Checked(ITypeSymbol type)
    {
        int parts = 0;
        bool Fits(ITypeSymbol? part) => part is null || (++parts <= MostParts && part switch
        {
            IArrayTypeSymbol array => Fits(array.ElementType),
            INamedTypeSymbol { IsGenericType: true } named =>
                named.TypeArguments.All(Fits) && Fits(named.ContainingType),
            _ => true,
        });
        return Fits(type)
            ? type
            : throw new Refusal(
                Rules.Type, "Generic types grow too large here; use a loop, or pass fewer type arguments on");
    }
}
