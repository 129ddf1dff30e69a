// Arrays, spans, views and buffers: their elements, their extents and their slices.
namespace KernelBind.Generator;

internal sealed partial class FunctionWriter
{
    private static IOperation WithoutImplicitCast(IOperation operation) =>
        operation is IConversionOperation { IsImplicit: true } cast && KnownNames.Of(cast.Type) == "System.Index"
            ? cast.Operand
            : operation;

    private Value Subscript(IOperation instance, IReadOnlyList<IOperation> subscripts)
    {
        bool isInline = Cpp(TypeOf(instance)) is StructType { Repeats: > 0 };
        if (!isInline && Cpp(TypeOf(instance)) is not ViewType)
        {
            throw Unsupported("'^' or '..' on a struct", "work the position out");
        }

        IOperation[] bounds = subscripts[0] is IRangeOperation range
            ? [.. new[] { range.LeftOperand, range.RightOperand }.OfType<IOperation>().Select(WithoutImplicitCast)]
            : [.. subscripts.Select(WithoutImplicitCast)];
        static IOperation? FromEnd(IOperation bound) =>
            bound is IUnaryOperation { OperatorKind: UnaryOperatorKind.Hat } hat ? hat.Operand : null;

        // The elements of an inline array are part of its variable.
        Value Whole() => Evaluate(instance) is var value && !isInline ? value.Copy() : value.Storage is null
            ? Scratch(value)
            : value with { IsReference = true };
        Value[] all =
            InOrder([Whole, .. bounds.Select(Func<Value> (bound) => () => Evaluate(FromEnd(bound) ?? bound).Copy())]);
        Value view = !isInline ? all[0] : subscripts[0] is IRangeOperation
            ? AsSpan(all[0], all[0].Storage?.IsReadOnly == false)
            : InlineArray(all[0]);
        Value[] positions =
            [.. bounds.Select((bound, k) => FromEnd(bound) is null
                ? all[k + 1]
                : new($"{view.Operand}.size() - {all[k + 1].Operand}", Long) { IsCompound = true })];
        if (subscripts[0] is IRangeOperation cut)
        {
            return instance.Type is IArrayTypeSymbol
                ? throw new Refusal(
                    Rules.Memory,
                    "A range of an array is a new array, which a kernel cannot make; write " +
                    "'array.AsSpan()[start..end]'")
                : Range(
                    view,
                    cut.LeftOperand is null ? Literal(0, Long) : positions[0],
                    cut.RightOperand is null ? null : positions[positions.Length - 1]);
        }

        Value element = Element(view, positions);
        return isInline ? element with { Storage = all[0].Storage! with { IsFixed = false } } : element;
    }

    private Value Element(Value view, Value[] subscripts)
    {
        var type = (ViewType)Cpp(view.Type);
        bool isIndex = Cpp(subscripts[0].Type) is IndexType;
        string[] texts = [.. subscripts.Select(each => each.Coordinate ?? each.AsLong ?? each.Text)];
        _hasRangeView |= view.Source is { IsAssigned.Holds: false } source && source.Function == function &&
            view.Text == NameOf(source) &&
            function.Variables.Any(each => each.Value == source && each.Key is IParameterSymbol) &&
            (isIndex ? _coordinates.Contains(texts[0] + "[0]") : texts.SequenceEqual(_coordinates));
        string subscript = type.Rank == 1 || isIndex ? $"[{texts[0]}]" : $"({string.Join(", ", texts)})";
        return new(view.Operand + subscript, type.ElementSymbol)
        {
            Storage = new Storage(view.Source)
            {
                IsElement = true,
                IsReadOnly = type.IsReadOnly,
                IsFixed = view.IsStable && subscripts.All(each => each.IsStable),
            },
        };
    }

    private Value? ViewMember(IMethodSymbol method, Value view, Value[] arguments)
    {
        var type = (ViewType)Cpp(view.Type);
        Value Measure(string call) =>
            Convert(new Value($"{view.Operand}.{call}", Long) { IsStable = view.IsStable }, method.ReturnType);
        return method.Name switch
        {
            "get_Length" or "get_LongLength" => Measure("size()"),
            "get_Planes" => Measure("extent(0)"),
            "get_Rows" => Measure($"extent({type.Rank - 2})"),
            "get_Columns" => Measure($"extent({type.Rank - 1})"),
            "get_Rank" => Literal(type.Rank, Int),
            "get_IsEmpty" => new($"{view.Operand}.size() == 0", Bool) { IsCompound = true },
            "GetLength" or "GetLongLength" => arguments[0].Constant is int axis && axis >= 0 && axis < type.Rank
                ? Measure($"extent({axis})")
                : throw Unsupported("this axis", "give GetLength a constant below the array's rank"),
            "Clamped" => new($"{view.Operand}.clamped({List(arguments)})", type.ElementSymbol),
            "Slice" when type.Rank == 1 => Slice(view, arguments, method.ReturnType),
            "Row" or "Plane" => new(
                view.Operand + string.Concat(arguments.Select(each => $".row({each.Coordinate ?? each.Text})")),
                method.ReturnType)
            { Source = view.Source },
            _ => null,
        };
    }

    /// <summary>Returns a part of a view, given nothing, a start, or a start and a length.</summary>
    private Value Slice(Value view, Value[] arguments, ITypeSymbol type) => arguments.Length switch
    {
        0 => Convert(view, type),
        1 => Range(view, arguments[0], null) with { Type = type },
        _ => new($"{view.Operand}.slice({List(arguments)})", type) { Source = view.Source },
    };

    private Value Range(Value view, Value start, Value? end)
    {
        (view, start) = (Hold(view), Hold(Convert(start, Long)));
        string length = $"{end?.Operand ?? view.Operand + ".size()"} - {start.Operand}";
        return new($"{view.Operand}.slice({start.Text}, {length})", view.Type) { Source = view.Source };
    }

    private Value InlineArray(Value whole, bool isReadOnly = false)
    {
        var type = (StructType)Cpp(whole.Type);
        INamedTypeSymbol span =
            Compilation.GetTypeByMetadataName(isReadOnly ? "System.ReadOnlySpan`1" : "System.Span`1") ??
                throw Refusal.OfBrokenCode;
        return new(
            $"cs::view_of({whole.Operand}.{type.Fields[0].Name}, {type.Repeats})",
            span.Construct(type.Fields[0].Symbol));
    }

    private Value AsSpan(Value inlineArray, bool isWritable) =>
        InlineArray(Referred(inlineArray, !isWritable), !isWritable);
}
