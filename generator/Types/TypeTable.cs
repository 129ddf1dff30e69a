namespace KernelBind.Generator;

/// <summary>Translates the types of one kernel, and keeps the definitions of its structs.</summary>
internal sealed class TypeTable
{
    private const int DeepestNesting = 16;

    private readonly Dictionary<ITypeSymbol, CppType> _bySymbol = new(SymbolEqualityComparer.Default);
    private readonly Dictionary<string, StructType> _structs = [];
    private readonly List<string> _definitions = [];
    private int _depth;

    public IEnumerable<string> Definitions => _definitions;

    public static string BackingField(string property) => $"<{property}>k__BackingField";

    /// <summary>Returns the field that holds a parameter of a primary constructor.</summary>
    public static string CaptureField(string parameter) => $"<{parameter}>P";

    public CppType Of(ITypeSymbol? type)
    {
        if (type is null or IErrorTypeSymbol)
        {
            throw Refusal.OfBrokenCode;
        }

        return _bySymbol.TryGetValue(TypeSize.Checked(type), out CppType? known)
            ? known
            : _bySymbol[type] = Translate(type);
    }

    private static Refusal Unusable(ITypeSymbol type)
    {
        string name = KnownNames.Shown(type);
        return type switch
        {
            { SpecialType: SpecialType.System_String } =>
                new(Rules.Type, "A kernel cannot use strings; pass the text as an array of bytes or chars"),
            { TypeKind: TypeKind.Delegate or TypeKind.FunctionPointer } => new(
                Rules.Delegate,
                "A kernel cannot use a delegate; call a static method or a local function, or pass a struct that " +
                "implements an interface to a generic method"),
            { TypeKind: TypeKind.TypeParameter } => new(
                Rules.Type,
                $"A lambda is compiled once, so it cannot use the type parameter '{name}'; write a generic " +
                "[Kernel(typeof(float))] method, or one lambda for each type that calls a generic helper"),
            { TypeKind: TypeKind.Pointer } => new(Rules.Type, "A kernel cannot use pointers; use a span or a 'ref'"),
            { OriginalDefinition.SpecialType: SpecialType.System_Nullable_T } =>
                new(Rules.Type, $"A kernel cannot use '{name}'; keep a 'bool' beside the value"),
            { IsReferenceType: true } => new(
                Rules.Type,
                $"A kernel cannot use '{name}', which is a class or an interface; make it a struct, or copy the " +
                "numbers and arrays that the kernel needs to local variables"),
            _ => new(
                Rules.Type,
                $"A kernel cannot use '{name}', whose source it cannot see; use numbers, or a struct of your own"),
        };
    }

    // The fields of a struct that has no source. A reference assembly hides the private ones, so those are listed here.
    private static IEnumerable<(string Name, ITypeSymbol Type)>? KnownFields(INamedTypeSymbol type)
    {
        IEnumerable<(string, ITypeSymbol)> Properties(params string[] names) =>
            names.Select(name => (BackingField(name), type.GetMembers(name).OfType<IPropertySymbol>().First().Type));
        string name = KnownNames.Of(type) ?? "";
        bool isVector = name.StartsWith("KernelBind.", StringComparison.Ordinal) && !type.GetMembers("X").IsEmpty;
        return name switch
        {
            KnownNames.Half => [("bits", type.GetMembers("op_Explicit").OfType<IMethodSymbol>()
                .First(each => each.ReturnType.SpecialType == SpecialType.System_UInt16).ReturnType)],
            "System.Numerics.Complex" => Properties("Real", "Imaginary"),
            "KernelBind.Dim3" => Properties("X", "Y", "Z"),
            "System.Numerics.Vector2" or "System.Numerics.Vector3" or "System.Numerics.Vector4" => DeclaredFields(type),
            "System.Numerics.Quaternion" or "System.Numerics.Matrix4x4" => DeclaredFields(type),
            _ => isVector ? DeclaredFields(type) : null,
        };
    }

    private static IEnumerable<(string Name, ITypeSymbol Type)> DeclaredFields(INamedTypeSymbol type) =>
        type.GetMembers().Where(each => !each.IsStatic)
            .SelectMany(IEnumerable<(string, ITypeSymbol)> (each) => each switch
        {
            IFieldSymbol { RefKind: not RefKind.None } =>
                throw new Refusal(Rules.Type, $"A kernel cannot use the 'ref' field '{each.Name}'; use a span"),
            IFieldSymbol field => [(field.Name, field.Type)],
            IEventSymbol happening => throw Unusable(happening.Type),
            _ => [],
        });

    private CppType Translate(ITypeSymbol type)
    {
        if (NumberType.Of(type) is { } number)
        {
            return number;
        }

        if (KnownNames.AsView(type) is var (symbol, rank, isReadOnly))
        {
            CppType element = rank > 3 || symbol is IArrayTypeSymbol
                ? throw new Refusal(
                    Rules.Type, $"A kernel cannot use '{KnownNames.Shown(type)}'; use T[], T[,] or T[,,]")
                : Of(symbol);
            return element.HoldsView || element is IndexType
                ? throw new Refusal(Rules.Type, "An element cannot hold an array or an index; keep an offset in it")
                : new ViewType(symbol, element, rank, isReadOnly);
        }

        return KnownNames.Of(type) switch
        {
            _ when KnownNames.RankOfIndex(type) > 0 => new IndexType(KnownNames.RankOfIndex(type)),
            KnownNames.Thread => new OpaqueType("cs::thread"),
            KnownNames.Bins => NumberType.Of(((INamedTypeSymbol)type).TypeArguments[0]) is { Size: >= 4 } element
                ? new BinsType(element)
                : throw new Refusal(
                    Rules.Type, "Bins hold integers of 32 or 64 bits, floats or doubles; use one of those"),
            KnownNames.Random => new OpaqueType("cs::generator"),
            _ => type is INamedTypeSymbol { TypeKind: TypeKind.Struct } named ? Struct(named) : throw Unusable(type),
        };
    }

    private StructType Struct(INamedTypeSymbol type)
    {
        string identity = KnownNames.Identity(type);
        if (_structs.TryGetValue(identity, out StructType? known))
        {
            return known;
        }

        var declared = type.IsTupleType ? type.TupleElements.Select((each, k) => ($"Item{k + 1}", each.Type))
            : KnownNames.Of(type) is null && !type.DeclaringSyntaxReferences.IsEmpty ? DeclaredFields(type)
            : KnownFields(type) ?? throw Unusable(type);
        if (++_depth > DeepestNesting)
        {
            throw new Refusal(Rules.Type, $"'{KnownNames.Shown(type)}' holds itself, or nests too deeply; flatten it");
        }

        var names = new NameScope();
        string name = names.Claim(
            $"{(type.IsTupleType ? "Tuple" : Names.InCpp(type.Name).TrimEnd('_'))}_{Names.Hash(identity, 6)}");
        List<Field> fields = [];
        foreach ((string field, ITypeSymbol symbol) in declared)
        {
            CppType translated = Of(symbol) switch
            {
                IndexType => throw IndexType.CannotChange,
                BinsType => throw BinsType.CannotBeKept,
                var other => other,
            };
            fields.Add(new Field(field, names.Claim(Names.InCpp(field)), symbol, translated));
        }

        _depth--;
        StructType result = StructLayouts.Arrange(type, name, fields);
        _definitions.Add(StructLayouts.Define(result, names));
        return _structs[identity] = result;
    }
}
