namespace KernelBind.Generator;

/// <summary>The type arguments of one instance of a method. Each instance becomes a C++ function of its own.</summary>
internal sealed class Substitution
{
    private readonly Compilation _compilation;
    private readonly Dictionary<ITypeSymbol, ITypeSymbol> _arguments;

    /// <summary>
    /// Takes the arguments of a method, of the types around it and, for a local function, of its parent.
    /// </summary>
    public Substitution(Compilation compilation, IMethodSymbol method, Substitution? parent)
    {
        _compilation = compilation;
        _arguments = new(parent?._arguments ?? [], SymbolEqualityComparer.Default);
        Add(method.OriginalDefinition.TypeParameters, method.TypeArguments);
        Add(method.OriginalDefinition.PartialImplementationPart?.TypeParameters ?? [], method.TypeArguments);
        for (var type = parent is null ? method.ContainingType : null; type is not null; type = type.ContainingType)
        {
            Add(type.OriginalDefinition.TypeParameters, type.TypeArguments);
        }
    }

    public ITypeSymbol Apply(ITypeSymbol? type) => type switch
    {
        null => throw Refusal.OfBrokenCode,
        _ when _arguments.Count == 0 => type,
        ITypeParameterSymbol => _arguments.TryGetValue(type, out ITypeSymbol? argument) ? argument : type,
        IArrayTypeSymbol array => _compilation.CreateArrayTypeSymbol(Apply(array.ElementType), array.Rank),
        INamedTypeSymbol { IsGenericType: true, TypeKind: not TypeKind.Error } named => TypeSize.Checked(Apply(named)),
        _ => type,
    };

    public IMethodSymbol Apply(IMethodSymbol method)
    {
        IMethodSymbol member = method.MethodKind == MethodKind.LocalFunction || _arguments.Count == 0
            ? method.ConstructedFrom
            : MemberOf(Apply((ITypeSymbol)method.ContainingType), method);
        return method.Arity == 0 ? member : member.Construct([.. method.TypeArguments.Select(Apply)]);
    }

    private static T MemberOf<T>(ITypeSymbol type, T member) where T : ISymbol =>
        type.GetMembers(member.Name).OfType<T>()
            .FirstOrDefault(each =>
                SymbolEqualityComparer.Default.Equals(each.OriginalDefinition, member.OriginalDefinition)) ??
        member;

    private INamedTypeSymbol Apply(INamedTypeSymbol type)
    {
        INamedTypeSymbol definition = type.ContainingType is { IsGenericType: true } outer
            ? MemberOf(Apply(outer), type)
            : type.OriginalDefinition;
        return type.Arity == 0 ? definition : definition.Construct([.. type.TypeArguments.Select(Apply)]);
    }

    private void Add(IEnumerable<ITypeParameterSymbol> parameters, IReadOnlyList<ITypeSymbol> arguments)
    {
        foreach (ITypeParameterSymbol parameter in parameters)
        {
            _arguments[parameter] = arguments[parameter.Ordinal];
        }
    }
}
