using System.Globalization;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Runtime.InteropServices;
using KernelBind.Interop;

namespace KernelBind.Generator;

/// <summary>The layout that .NET will give any unmanaged type, packed ones and those of other assemblies too.</summary>
internal sealed record DeclaredLayout(int Size, int Alignment, IReadOnlyList<FlatField> Fields)
{
    // Deeper than a C++ type can be. A struct that holds itself, which C# reports, ends here.
    private const int DeepestNesting = 32;

    /// <summary>Returns a type's layout, or null if only the running program can tell it.</summary>
    public static DeclaredLayout? Of(ITypeSymbol type, int pointerSize) => Of(type, "", pointerSize);

    private static DeclaredLayout? Of(ITypeSymbol type, string path, int pointerSize)
    {
        if (type.TypeKind is TypeKind.Pointer or TypeKind.FunctionPointer)
        {
            return new(pointerSize, pointerSize, [new(path, "pointer", 0, pointerSize)]);
        }

        if (type is not INamedTypeSymbol { IsValueType: true } named || path.Split('.', '[').Length > DeepestNesting)
        {
            return null;
        }

        string fullName = KnownNames.InReflection(named.EnumUnderlyingType ?? named);
        if (FlatField.TypeFor(fullName, pointerSize) is { } number)
        {
            int size = FlatField.SizeOf(number);
            return new(size, size, [new(path, number, 0, size) { Enumerators = EnumeratorsOf(named) }]);
        }

        // The reference assembly hides the fields of Complex.
        FlatField Part(string name, int offset) => new(FlatField.Join(path, name), "double", offset, 8);
        return fullName == "System.Numerics.Complex"
            ? new(16, 8, [Part("Real", 0), Part("Imaginary", 8)])
            : OfStruct(named, path, pointerSize);
    }

    private static DeclaredLayout? OfStruct(INamedTypeSymbol type, string path, int pointerSize)
    {
        IFieldSymbol[] fields = [.. type.GetMembers().OfType<IFieldSymbol>().Where(each => !each.IsStatic)];
        (LayoutKind kind, int pack, int leastSize) = RulesOf(type);
        // .NET's reference assemblies have placeholders for private fields, and .NET Framework's have nothing.
        bool mayHideFields = type.DeclaringSyntaxReferences.IsEmpty && (fields.Length == 0 ||
            fields.Any(each => each.Name.StartsWith("_dummy", StringComparison.Ordinal)) ||
            type.ContainingNamespace.ToDisplayString() == "System.Runtime.Intrinsics");
        if (kind == LayoutKind.Auto || type.IsTupleType || mayHideFields)
        {
            return null;
        }

        int? repeats = KnownNames.Attribute(type, "System.Runtime.CompilerServices.InlineArrayAttribute")
            ?.ConstructorArguments.FirstOrDefault().Value as int?;
        List<FlatField> all = [];
        int end = 0, alignment = 1;
        foreach (IFieldSymbol field in fields)
        {
            ITypeSymbol element = field is { IsFixedSizeBuffer: true, Type: IPointerTypeSymbol pointer }
                ? pointer.PointedAtType
                : field.Type;
            int? count = field.IsFixedSizeBuffer ? field.FixedSize : repeats;
            string name = repeats is null ? FlatField.Join(path, field.Name) : path;
            for (int k = 0; k < Math.Min(count ?? 1, ushort.MaxValue); k++)
            {
                if (Of(element, count is null ? name : $"{name}[{k}]", pointerSize) is not { } part)
                {
                    return null;
                }

                int own = pack > 0 ? Math.Min(pack, part.Alignment) : part.Alignment;
                int offset = kind == LayoutKind.Explicit ? OffsetOf(field) + (k * part.Size) : RoundUp(end, own);
                all.AddRange(part.Fields.Select(each => each.MovedBy(offset)));
                (end, alignment) = (Math.Max(end, offset + part.Size), Math.Max(alignment, own));
            }
        }

        return new(leastSize > 0 ? Math.Max(leastSize, end) : Math.Max(RoundUp(end, alignment), 1), alignment, all);
    }

    private static (string, string)[] EnumeratorsOf(INamedTypeSymbol type) => type.TypeKind != TypeKind.Enum ? [] :
        [.. type.GetMembers().OfType<IFieldSymbol>().Where(each => each.HasConstantValue)
            .Select(each => (each.Name, Convert.ToString(each.ConstantValue, CultureInfo.InvariantCulture)!))];

    // StructLayout and FieldOffset are attributes only in source. In an assembly they are tables of its metadata.
    private static MetadataReader? MetadataOf(ISymbol symbol) =>
        symbol.ContainingModule.GetMetadata()?.GetMetadataReader();

    private static Handle HandleOf(ISymbol symbol) => MetadataTokens.Handle(symbol.OriginalDefinition.MetadataToken);

    private static (LayoutKind Kind, int Pack, int Size) RulesOf(INamedTypeSymbol type)
    {
        if (MetadataOf(type) is { } metadata)
        {
            TypeDefinition definition = metadata.GetTypeDefinition((TypeDefinitionHandle)HandleOf(type));
            LayoutKind kind = (definition.Attributes & TypeAttributes.LayoutMask) switch
            {
                TypeAttributes.SequentialLayout => LayoutKind.Sequential,
                TypeAttributes.ExplicitLayout => LayoutKind.Explicit,
                _ => LayoutKind.Auto,
            };
            return (kind, definition.GetLayout().PackingSize, definition.GetLayout().Size);
        }

        AttributeData? attribute = KnownNames.Attribute(type, "System.Runtime.InteropServices.StructLayoutAttribute");
        int Named(string key) =>
            attribute?.NamedArguments.FirstOrDefault(each => each.Key == key).Value.Value as int? ?? 0;
        object? declared = attribute?.ConstructorArguments.FirstOrDefault().Value;
        return ((LayoutKind)Convert.ToInt32(declared, null), Named("Pack"), Named("Size"));
    }

    private static int OffsetOf(IFieldSymbol field) => MetadataOf(field) is { } metadata
        ? metadata.GetFieldDefinition((FieldDefinitionHandle)HandleOf(field)).GetOffset()
        : KnownNames.Attribute(field, "System.Runtime.InteropServices.FieldOffsetAttribute")
            ?.ConstructorArguments.FirstOrDefault().Value as int? ?? 0;

    private static int RoundUp(int offset, int alignment) => (offset + alignment - 1) / alignment * alignment;
}
