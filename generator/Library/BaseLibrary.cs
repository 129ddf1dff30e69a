using System.Collections.Concurrent;

namespace KernelBind.Generator;

/// <summary>
/// The members of .NET and of KernelBind.Runtime that kernels can call, written in C# that we can translate.
/// </summary>
/// <remarks>
/// The code is in Source/ and <see cref="ComponentSource"/>, and joins the compilation that kernels are read from. The
/// members of a type T are static methods of the class TMembers, with the names that they have in metadata. An instance
/// comes first, and a constructor is New. Math, MathF, BitOperations and the primitive types share NumberMembers.
/// </remarks>
internal sealed class BaseLibrary(Compilation compilation, SyntaxTree[] trees)
{
    /// <summary>The template of the native method that orders memory, if the kernel needs that.</summary>
    public const string Fence = "fence";

    private const string Namespace = "KernelBindLibrarySource";

    private static readonly ConcurrentDictionary<CSharpParseOptions, SyntaxTree[]> Parsed = new();

    private readonly ConcurrentDictionary<ISymbol, ConcurrentDictionary<ISymbol, IMethodSymbol?>> _found =
        new(SymbolEqualityComparer.Default);

    public static SyntaxTree[] Parse(CSharpParseOptions options) => Parsed.GetOrAdd(options, _ =>
    {
        var assembly = typeof(BaseLibrary).Assembly;
        string Read(string name)
        {
            using var reader = new StreamReader(assembly.GetManifestResourceStream(name)!);
            return reader.ReadToEnd();
        }

        return [.. assembly.GetManifestResourceNames().Select(Read).Append(ComponentSource.Text)
            .Select(text => CSharpSyntaxTree.ParseText(text, options))];
    });

    /// <summary>Tells whether a type is one whose static members we may have.</summary>
    public bool MayHave(ITypeSymbol type) =>
        KnownNames.Of(type) is { } name && (type.IsValueType || type.TypeKind == TypeKind.Interface ||
            name is "System.MemoryExtensions" or "System.Runtime.CompilerServices.Unsafe" ||
            MembersOf(type) is not null);

    public static bool CanFail(IMethodSymbol method) =>
        method.GetAttributes().Any(each => each.AttributeClass?.Name == "CanFailAttribute");

    public bool Contains(SyntaxTree tree) => trees.Contains(tree);

    public bool Contains(IMethodSymbol method) =>
        method.DeclaringSyntaxReferences.Any(each => Contains(each.SyntaxTree));

    /// <summary>Returns the C++ that stands for a call of one of the library's native methods.</summary>
    public (string Template, bool HasEffects)? NativeOf(IMethodSymbol method) =>
        Contains(method) &&
            method.GetAttributes().FirstOrDefault(each => each.AttributeClass?.Name == "NativeAttribute") is { } native
            ? ((string)native.ConstructorArguments[0].Value!, (bool)native.ConstructorArguments[1].Value!)
            : null;

    /// <summary>Finds the method that stands for a member of <paramref name="owner"/>.</summary>
    public IMethodSymbol? Find(IMethodSymbol member, ITypeSymbol owner) =>
        _found.GetOrAdd(owner, _ => new(SymbolEqualityComparer.Default)).GetOrAdd(member, _ => Search(member, owner));

    private IMethodSymbol? Search(IMethodSymbol member, ITypeSymbol owner)
    {
        bool isConstructor = member.MethodKind == MethodKind.Constructor;
        ITypeSymbol[] parameters = [.. member.IsStatic || isConstructor
            ? Array.Empty<ITypeSymbol>()
            : [owner], .. member.Parameters.Select(each => each.Type)];
        ITypeSymbol result = isConstructor ? owner : member.ReturnType;
        ITypeSymbol[] guesses = [.. (owner as INamedTypeSymbol)?.TypeArguments ?? [], .. parameters, result];

        // A count of bits is an int in BitOperations, and the integer's own type in generic maths.
        bool Fits(IMethodSymbol ours) =>
            ours.Parameters.Length == parameters.Length &&
                ours.Parameters.All(each => KnownNames.AreSame(each.Type, parameters[each.Ordinal])) &&
            (KnownNames.AreSame(ours.ReturnType, result) ||
                (ours.ReturnType.SpecialType == SpecialType.System_Int32 &&
                    NumberType.Of(result) is { IsInteger: true }));

        // An operator that checks is the plain one for all of these types. Conversions differ in their results alone.
        string name = isConstructor ? "New" : member.Name.Replace("op_Checked", "op_");
        if (name == "Clamp" && KnownNames.Of(owner) == "System.Math" && NumberType.Of(result) is { IsInteger: false })
        {
            name = "ClampByComparing";
        }

        return MembersOf(owner)?.GetMembers().OfType<IMethodSymbol>()
            .Where(each => each.DeclaredAccessibility == Accessibility.Public && each.Name.TrimEnd('_') == name)
            .SelectMany(each => each.Arity == 0
                ? [each]
                : guesses.Where(type => Takes(each.TypeParameters[0], type)).Select(type => each.Construct(type)))
            .FirstOrDefault(Fits);
    }

    // A type parameter's name says which types it stands for.
    private static bool Takes(ITypeParameterSymbol parameter, ITypeSymbol type) =>
        parameter.Name == "T" || (type.TypeKind != TypeKind.Enum && (parameter.Name, NumberType.Of(type)) is
            ("TReal", { Kind: NumberKind.Real }) or ("TInteger", { IsInteger: true }) or
            ("TNumber", { Kind: not NumberKind.Boolean }) or ("TWord", { IsInteger: true, Size: >= 4 })
            or ("TScalar", { Size: >= 4 }));

    private INamedTypeSymbol? MembersOf(ITypeSymbol type)
    {
        bool isNumeric = NumberType.Of(type) is not null ||
            KnownNames.Of(type) is "System.Math" or "System.MathF" or "System.Numerics.BitOperations";
        return compilation.Assembly.GetTypeByMetadataName($"{Namespace}.{(isNumeric ? "Number" : type.Name)}Members");
    }
}
