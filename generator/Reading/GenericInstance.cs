namespace KernelBind.Generator;

/// <summary>Gives a kernel method the type arguments that one of its [Kernel] attributes lists.</summary>
/// <remarks>
/// To the C# compiler the list is only <c>typeof</c> expressions, and Roslyn constructs a method from any types. So
/// nothing else checks them against the method's constraints.
/// </remarks>
internal static class GenericInstance
{
    public static IMethodSymbol Of(IMethodSymbol method, AttributeData mark, SourceSet sources)
    {
        Refusal Refuse(string message)
        {
            var refusal = new Refusal(Rules.Declaration, message);
            refusal.OfferPlace(mark.ApplicationSyntaxReference!.GetSyntax(), sources);
            return refusal;
        }

        TypedConstant list = mark.ConstructorArguments.FirstOrDefault();
        ITypeSymbol[] types = list is { Kind: TypedConstantKind.Array, IsNull: false }
            ? [.. list.Values.Select(each => each.Value).OfType<ITypeSymbol>()]
            : [];
        if (types.Length != method.Arity)
        {
            throw Refuse(
                $"'{method.Name}' has {method.Arity} type parameters, and each [Kernel] must give as many types, " +
                "as in [Kernel(typeof(float))]");
        }

        IMethodSymbol instance = types.Length == 0 ? method : method.Construct(types);
        var substitution = new Substitution(sources.Compilation, instance, parent: null);
        foreach (ITypeParameterSymbol parameter in method.TypeParameters)
        {
            ITypeSymbol type = types[parameter.Ordinal];
            if (Demand(parameter, type, substitution, sources.Compilation) is { } demand)
            {
                throw Refuse(
                    $"'{KnownNames.Shown(type)}' cannot be the '{parameter.Name}' of '{method.Name}'; " +
                    $"list a type that {demand}");
            }
        }

        return instance;
    }

    /// <summary>Tells whether a type parameter is named in the type of one of its method's parameters.</summary>
    public static bool ShowsInSignature(ITypeParameterSymbol type) => type.DeclaringMethod!.Parameters
        .Any(each => Parts(each.Type).Contains(type, SymbolEqualityComparer.Default));

    /// <summary>Returns the type itself, and all that are named in it.</summary>
    public static IEnumerable<ITypeSymbol> Parts(ITypeSymbol? type) => type switch
    {
        null => [],
        IArrayTypeSymbol array => Parts(array.ElementType),
        INamedTypeSymbol named => [named, .. named.TypeArguments.SelectMany(Parts), .. Parts(named.ContainingType)],
        _ => [type],
    };

    // The first thing that the parameter asks of its argument and does not get, or null.
    private static string? Demand(
        ITypeParameterSymbol parameter, ITypeSymbol type, Substitution substitution, Compilation compilation)
    {
        bool isNullable = KnownNames.IsNullable(type);
        bool IsA(ITypeSymbol constraint) => type.IsRefLikeType
            // A ref struct has no conversion to its interfaces, because it cannot be boxed.
            ? type.AllInterfaces.Append(type).Contains(constraint, SymbolEqualityComparer.Default)
            : compilation.ClassifyConversion(type, constraint) is { IsImplicit: true } conversion &&
                (conversion.IsIdentity || conversion.IsReference || (conversion.IsBoxing && !isNullable));
        INamedTypeSymbol[] named = [.. Parts(type).OfType<INamedTypeSymbol>()];
        return named.Any(each => each.IsUnboundGenericType) ? "has all its own type arguments"
            : named.Any(each => each.TypeKind == TypeKind.Error) ? null // The C# compiler reports it.
            : type.IsStatic || type.SpecialType == SpecialType.System_Void ||
                type.TypeKind is TypeKind.Pointer or TypeKind.FunctionPointer ? "C# allows as a type argument"
            : named.Any(each => each.IsFileLocal) && ShowsInSignature(parameter) ? "is not file-local"
            : type.IsRefLikeType && !parameter.AllowsRefLikeType ? "is not a ref struct"
            : parameter.HasUnmanagedTypeConstraint && !type.IsUnmanagedType ? "is unmanaged"
            : parameter.HasValueTypeConstraint && (!type.IsValueType || isNullable) ? "is a struct and not nullable"
            : parameter.HasReferenceTypeConstraint && !type.IsReferenceType ? "is a class"
            : parameter.HasConstructorConstraint && !CanBeMade(type) ? "has a public constructor with no parameters"
            : parameter.ConstraintTypes.Select(substitution.Apply)
                .Where(each => each.TypeKind != TypeKind.Error && !IsA(each))
                .Select(each => $"implements or inherits '{KnownNames.Shown(each)}'").FirstOrDefault();
    }

    private static bool CanBeMade(ITypeSymbol type) => type.IsValueType ||
        (type is INamedTypeSymbol { IsAbstract: false } named && named.InstanceConstructors
            .Any(each => each is { Parameters.IsEmpty: true, DeclaredAccessibility: Accessibility.Public }));
}
