// Casts and implicit conversions.
namespace KernelBind.Generator;

internal sealed partial class FunctionWriter
{
    private static bool IsHalf(ITypeSymbol type) => KnownNames.Of(type) == KnownNames.Half;

    private Value Conversion(IConversionOperation conversion)
    {
        IOperation operand = conversion.Operand;
        if (!conversion.Conversion.Exists || operand is IThrowOperation)
        {
            throw operand is IThrowOperation ? NoExceptions : Refusal.OfBrokenCode;
        }

        // The operand's own error, such as that it is a string, says more than that it becomes an object.
        ITypeSymbol to = TypeOf(conversion);
        if (operand.ConstantValue is { HasValue: true, Value: null } && operand is not IDefaultValueOperation)
        {
            _ = Cpp(to);
            throw Unsupported("'null'", "use an empty array or span");
        }

        // Generic code writes (T)(object)x where it knows that x is a T.
        if (operand is IConversionOperation { Type.SpecialType: SpecialType.System_Object } boxing &&
            AreSame(TypeOf(boxing.Operand), to))
        {
            return Evaluate(boxing.Operand).Copy();
        }

        if (operand is IArrayCreationOperation array && KnownNames.AsView(to) is { IsReadOnly: true })
        {
            return NewArray(array, to);
        }

        Value value = operand is IDefaultValueOperation { Type: null } ? Default(to) : Evaluate(operand);
        bool isChecked = conversion.Conversion.IsNumeric || conversion.Conversion.IsImplicit
            ? Checks(conversion.IsChecked)
            : ChecksAt(conversion.Syntax);
        return conversion.OperatorMethod is { } method
            ? ConvertBy(method, conversion.ConstrainedToType, value, to, isChecked)
            : Convert(value, to, isChecked);
    }

    private Value ConvertBy(IMethodSymbol method, ITypeSymbol? constrained, Value value, ITypeSymbol to, bool isChecked)
    {
        IMethodSymbol actual = function.Types.Apply(method);
        value = Convert(value, actual.Parameters[0].Type, isChecked);
        bool isOurs = IsHalf(actual.ContainingType) ||
            (Cpp(value.Type) is ViewType && KnownNames.Of(actual.ContainingType) is not null);
        bool checks = Checks(actual.Name == WellKnownMemberNames.CheckedExplicitConversionName);
        return Convert(
            isOurs ? Convert(value, actual.ReturnType, checks) : Operator(method, constrained, [value]), to, isChecked);
    }

    private Value Convert(Value value, ITypeSymbol to, bool isChecked = false)
    {
        switch (Cpp(value.Type), Cpp(to))
        {
            case (NumberType from, NumberType into):
                return ConvertNumber(value, from, into, isChecked) with { Type = to };
            case (ViewType from, ViewType into) when from.Rank == into.Rank && from.Element.Name == into.Element.Name:
            case var (from2, into2) when from2.Name == into2.Name:
                return value.Copy() with { Type = to };
            case (StructType { Repeats: > 0 }, ViewType into)
                when KnownNames.Of(to) is "System.Span" or "System.ReadOnlySpan":
                return AsSpan(value, !into.IsReadOnly) with { Type = to };
            case (StructType, NumberType) when IsHalf(value.Type):
                var single = Compilation.GetSpecialType(SpecialType.System_Single);
                return Convert(
                    new Value($"__half2float(__ushort_as_half({value.Operand}.bits))", single), to, isChecked);
            case (NumberType from, StructType into) when IsHalf(to):
                string half = from.Name == "double"
                    ? $"__double2half({value.Text})"
                    : $"__float2half_rn(float({value.Text}))";
                return new($"{into.Name}{{__half_as_ushort({half})}}", to);
            case (StructType, StructType into) when value.Type.IsTupleType && to.IsTupleType:
                Value[] parts = Fields(Hold(value.Copy()));
                return Aggregate(
                    to,
                    InOrder(
                        [
                            .. parts.Select(Func<Value> (part, k) => () =>
                                Convert(part, into.Fields[k].Symbol, isChecked)),
                        ]));
            default:
                return Compilation.ClassifyCommonConversion(value.Type, to).MethodSymbol is { } method
                    ? ConvertBy(method, null, value, to, isChecked)
                    : throw Unsupported(
                        $"a conversion from '{KnownNames.Shown(value.Type)}' to '{KnownNames.Shown(to)}'",
                        "keep the value's own type");
        }
    }

    private static Value ConvertNumber(Value value, NumberType from, NumberType into, bool isChecked)
    {
        if (from == into)
        {
            return value.Copy();
        }

        bool isWidening = from.IsInteger && into.IsInteger && into.Covers(from);
        string cast = !into.IsInteger || isWidening ? into.Name
            : isChecked ? $"cs::checked_cast<{into.Name}>"
            : from.Kind == NumberKind.Real ? $"cs::to_integer<{into.Name}>"
            : into.Name;
        string? known = isWidening && into.Name == "std::int64_t" ? value.AsLong : null;
        return new(known ?? $"{cast}({value.Text})", value.Type)
        {
            IsStable = value.IsStable && !isChecked,
            Coordinate = isWidening ? value.Coordinate : null,
        };
    }

    /// <summary>Translates generic maths' CreateChecked, CreateSaturating and CreateTruncating.</summary>
    private Value Create(string method, Value value, ITypeSymbol to)
    {
        value = IsHalf(value.Type) && !IsHalf(to)
            ? Convert(value, Compilation.GetSpecialType(SpecialType.System_Single))
            : value;
        bool saturates = method == "CreateSaturating" ||
            (method == "CreateTruncating" && Cpp(value.Type) is NumberType { Kind: NumberKind.Real });
        return saturates && Cpp(to) is NumberType { IsInteger: true } into && Cpp(value.Type) is NumberType
            ? new($"cs::saturate<{into.Name}>({value.Text})", to)
            : Convert(value, to, isChecked: method == "CreateChecked");
    }
}
