using System.Runtime.InteropServices;

namespace KernelBind.Generator;

/// <summary>Lays a struct out as .NET does in memory, and writes the C++ definition that has that layout.</summary>
internal static class StructLayouts
{
    public static StructType Arrange(INamedTypeSymbol type, string name, List<Field> fields)
    {
        AttributeData? attribute = KnownNames.Attribute(type, "System.Runtime.InteropServices.StructLayoutAttribute");
        int Named(string key) =>
            attribute?.NamedArguments.FirstOrDefault(each => each.Key == key).Value.Value as int? ?? 0;
        var kind = (LayoutKind)Convert.ToInt32(attribute?.ConstructorArguments.FirstOrDefault().Value, null);
        int repeats = KnownNames.Attribute(type, "System.Runtime.CompilerServices.InlineArrayAttribute")
            ?.ConstructorArguments.FirstOrDefault().Value as int? ?? 0;

        // .NET orders the fields of a tuple as it likes, and with them those of any struct that holds one.
        bool isKnown = kind != LayoutKind.Auto && fields.All(each =>
            each.Type.Layout is not null && !each.Symbol.IsTupleType && (!type.IsTupleType || each.Type is NumberType));
        if (!isKnown && kind != LayoutKind.Explicit)
        {
            return new(name, [.. fields.Select((each, k) => each with { Offset = k })], null, repeats);
        }

        int alignment = fields.Select(each => each.Type.Layout?.Alignment ?? 0).DefaultIfEmpty(1).Max(), end = 0;
        Field[] placed = [.. fields];
        // Today .NET orders a tuple's fields by size, the largest first. The runtime checks the size that follows.
        foreach (int k in Enumerable.Range(0, fields.Count)
            .OrderBy(k => type.IsTupleType ? -fields[k].Type.Layout!.Size : 0))
        {
            Layout own = fields[k].Type.Layout ?? throw Unaligned(type);
            int offset = kind == LayoutKind.Explicit ? ExplicitOffset(type, fields[k]) : RoundUp(end, own.Alignment);
            placed[k] = fields[k] with { Offset = offset % own.Alignment == 0 ? offset : throw Unaligned(type) };
            end = Math.Max(end, offset + (own.Size * Math.Max(repeats, 1)));
        }

        int size = Named("Size") > 0 ? Math.Max(Named("Size"), end) : Math.Max(RoundUp(end, alignment), 1);
        if (size % alignment != 0 || (Named("Pack") > 0 && Named("Pack") < alignment))
        {
            throw Unaligned(type);
        }

        bool isOddTuple = type.IsTupleType && (fields.Count > 7 || size is 3 or 5 or 6 or 7);
        return new(name, placed, isOddTuple ? null : new Layout(size, alignment), repeats);
    }

    public static string Define(StructType type, NameScope names)
    {
        Field[] fields = [.. type.Fields.OrderBy(each => each.Offset)];
        string Bytes(int count) => $"unsigned char {names.Claim("padding")}[{count}];";
        string Declare(Field field) => $"{field.Type.Name} {field.Name}" +
            (type.Repeats > 0 ? $"[{type.Repeats}]" : field.Type is ViewType ? " = " + field.Type.Default : "") + ";";
        int End(Field field) => field.Offset + (field.Type.Layout!.Size * Math.Max(type.Repeats, 1));

        if (type.Layout is not { } layout)
        {
            return string.Join("\n", [$"struct {type.Name} {{", .. fields.Select(Declare), "};"]);
        }

        // The mark lets a GPU load a view's elements in wide words: see view_factory.h.
        List<string> members = ["using kb_from_csharp = void;"];
        if (fields.Zip(fields.Skip(1), (a, b) => End(a) > b.Offset).Contains(true))
        {
            // The bytes come first, because a union's default value clears only its first member.
            members.AddRange(["union {", Bytes(layout.Size)]);
            members.AddRange(fields.Select(each =>
                each.Offset == 0 ? Declare(each) : $"struct {{ {Bytes(each.Offset)} {Declare(each)} }};"));
            members.Add("};");
        }
        else
        {
            int end = 0;
            foreach (Field field in fields)
            {
                bool hasGap = field.Offset > RoundUp(end, field.Type.Layout!.Alignment);
                members.AddRange(hasGap ? [Bytes(field.Offset - end), Declare(field)] : [Declare(field)]);
                end = End(field);
            }

            members.AddRange(layout.Size > RoundUp(end, layout.Alignment) ? [Bytes(layout.Size - end)] : []);
        }

        return string.Join(
            "\n",
            [$"struct {type.Name} {{", .. members, "};", $"static_assert(sizeof({type.Name}) == {layout.Size});"]);
    }

    private static int RoundUp(int offset, int alignment) => (offset + alignment - 1) / alignment * alignment;

    private static int ExplicitOffset(INamedTypeSymbol type, Field field) => type.GetMembers(field.CSharpName)
        .Select(each => KnownNames.Attribute(each, "System.Runtime.InteropServices.FieldOffsetAttribute"))
        .FirstOrDefault()?.ConstructorArguments.FirstOrDefault().Value as int? ?? throw Refusal.OfBrokenCode;

    private static Refusal Unaligned(ITypeSymbol type) => new(
        Rules.Type,
        $"The layout of '{KnownNames.Shown(type)}' does not align each field to its size, as a GPU needs; " +
        "remove Pack, or correct Size and the offsets");
}
