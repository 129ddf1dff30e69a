namespace KernelBind.Generator;

/// <summary>The C++ type that stands for a C# one.</summary>
internal abstract record CppType(string Name)
{
    /// <summary>Gets the expression for C#'s default value.</summary>
    public virtual string Default => Name + "{}";

    /// <summary>Gets a value that tells whether it refers to memory, as a view does.</summary>
    public virtual bool HoldsView => false;

    /// <summary>Gets its layout, if .NET's is known and the same.</summary>
    public virtual Layout? Layout => null;
}

internal sealed record Layout(int Size, int Alignment);

internal enum NumberKind
{
    Boolean,
    Signed,
    Unsigned,
    Real,
}

/// <summary>A primitive type, or an enum as the integer that it is based on.</summary>
/// <param name="Name">A single word, so that it can be written as a cast.</param>
/// <param name="Kind">How its bits are read.</param>
/// <param name="Size">Its bytes.</param>
/// <param name="Blittable">The C# type as which it is passed.</param>
internal sealed record NumberType(string Name, NumberKind Kind, int Size, string Blittable) : CppType(Name)
{
    public static readonly NumberType Int = new("int", NumberKind.Signed, 4, "int");

    public override string Default => Literals.Of(0, this);

    public override Layout Layout => new(Size, Size);

    public bool IsInteger => Kind is NumberKind.Signed or NumberKind.Unsigned;

    public string UnsignedName => Size == 4 ? "unsigned" : $"std::uint{8 * Size}_t";

    public static NumberType? Of(ITypeSymbol type) =>
        ((type as INamedTypeSymbol)?.EnumUnderlyingType ?? type).SpecialType switch
        {
            SpecialType.System_Boolean => new("bool", NumberKind.Boolean, 1, "byte"),
            SpecialType.System_SByte => new("std::int8_t", NumberKind.Signed, 1, "sbyte"),
            SpecialType.System_Byte => new("std::uint8_t", NumberKind.Unsigned, 1, "byte"),
            SpecialType.System_Int16 => new("std::int16_t", NumberKind.Signed, 2, "short"),
            SpecialType.System_UInt16 or SpecialType.System_Char =>
                new("std::uint16_t", NumberKind.Unsigned, 2, "ushort"),
            SpecialType.System_Int32 => Int,
            SpecialType.System_UInt32 => new("unsigned", NumberKind.Unsigned, 4, "uint"),
            SpecialType.System_Int64 or SpecialType.System_IntPtr => new("std::int64_t", NumberKind.Signed, 8, "long"),
            SpecialType.System_UInt64 or SpecialType.System_UIntPtr =>
                new("std::uint64_t", NumberKind.Unsigned, 8, "ulong"),
            SpecialType.System_Single => new("float", NumberKind.Real, 4, "float"),
            SpecialType.System_Double => new("double", NumberKind.Real, 8, "double"),
            _ => null,
        };

    /// <summary>Tells whether this integer type has all the values of another.</summary>
    public bool Covers(NumberType other) =>
        Kind == other.Kind ? Size >= other.Size : Kind == NumberKind.Signed && Size > other.Size;
}

/// <summary>An array, a span, a view or a buffer.</summary>
internal sealed record ViewType(ITypeSymbol ElementSymbol, CppType Element, int Rank, bool IsReadOnly)
    : CppType($"kb::view<{(IsReadOnly ? "const " : "")}{Element.Name}{(Rank > 1 ? $", {Rank}" : "")}>")
{
    public override string Default => $"cs::empty<{Element.Name}, {Rank}>()";

    public override bool HoldsView => true;

    public ViewType AsReadOnly() => new(ElementSymbol, Element, Rank, IsReadOnly: true);
}

/// <summary>A KernelIndex or its like. C++ can copy one, but has no assignment and no default value for it.</summary>
internal sealed record IndexType(int Rank) : CppType($"kb::index<{Rank}>")
{
    public static Refusal CannotChange =>
        new(Rules.Construct, "A kernel's index cannot be changed or stored; keep its position in a 'long'");

    public override string Default => throw CannotChange;
}

/// <summary>A type of from_csharp/prelude.h, whose members the library has.</summary>
internal sealed record OpaqueType(string Name) : CppType(Name);

/// <summary>A struct or a tuple.</summary>
/// <param name="Name">Ends in a hash of the C# type's full name.</param>
/// <param name="Fields">In the order of their declarations.</param>
/// <param name="Measured">Null where .NET's layout is unknown.</param>
/// <param name="Repeats">For an inline array, its length; otherwise 0.</param>
internal sealed record StructType(string Name, IReadOnlyList<Field> Fields, Layout? Measured, int Repeats)
    : CppType(Name)
{
    public override bool HoldsView => Fields.Any(each => each.Type.HoldsView);

    public override Layout? Layout => Measured;

    public Field? Find(string name) => Fields.FirstOrDefault(each => each.CSharpName == name);
}

/// <summary>A field of a struct. Its offset also gives its place in the C++ definition.</summary>
internal sealed record Field(string CSharpName, string Name, ITypeSymbol Symbol, CppType Type, int Offset = 0);

internal sealed record BinsType(NumberType Element) : CppType($"kb::bins<{Element.Name}>")
{
    public static Refusal CannotBeKept => new(
        Rules.Type, "A kernel cannot make bins or keep them in a field; capture them, or pass them as a parameter");

    public override string Default => throw CannotBeKept;

    public override bool HoldsView => true;
}
