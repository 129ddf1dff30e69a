// Patterns and switch expressions. The value that is matched is held, so a pattern may read it many times.
namespace KernelBind.Generator;

internal sealed partial class FunctionWriter
{
    private Value SwitchExpression(ISwitchExpressionOperation choice)
    {
        Value value = Hold(Evaluate(choice.Value).Copy());
        ITypeSymbol type = TypeOf(choice);
        Value From(int k)
        {
            CheckStack();
            if (k == choice.Arms.Length)
            {
                EmitEffect("cs::fail_if(true, KB_FAULT_NO_MATCH)");
                return Default(type);
            }

            ISwitchExpressionArmOperation arm = choice.Arms[k];
            Value matches = Matches(value, arm.Pattern, arm.Guard);
            return choice.IsExhaustive && k == choice.Arms.Length - 1 && arm.Guard is null
                ? Evaluate(arm.Value).Copy()
                : Choose(matches, () => Evaluate(arm.Value), () => From(k + 1), type);
        }

        return From(0);
    }

    private Value Matches(Value value, IPatternOperation pattern, IOperation? guard) =>
        guard is null ? Matches(value, pattern) : And(Matches(value, pattern), () => Evaluate(guard));

    private Value Matches(Value value, IPatternOperation pattern)
    {
        CheckStack();
        return Test(value, pattern);
    }

    private Value Test(Value value, IPatternOperation pattern) => pattern switch
    {
        IDiscardPatternOperation => Literal(true, Bool),
        IConstantPatternOperation { Value.ConstantValue.Value: null } => value.Type.IsValueType
            ? Literal(false, Bool)
            : throw Unsupported("'null'", "use an empty array or span"),
        IConstantPatternOperation constant => IsConstant(value, Evaluate(constant.Value)),
        IRelationalPatternOperation relation => Evaluate(relation.Value) is var bound && AreSame(bound.Type, value.Type)
            ? Arithmetic(relation.OperatorKind, value, bound)
            : Literal(false, Bool),
        INegatedPatternOperation negation => Not(Matches(value, negation.Pattern)),
        IBinaryPatternOperation both => ShortCircuit(
            Matches(value, both.LeftPattern), () =>
                Matches(value, both.RightPattern), both.OperatorKind == BinaryOperatorKind.And),
        ITypePatternOperation typed => IsOfType(value, typed.MatchedType),
        IDeclarationPatternOperation named =>
            And(IsOfType(value, named.MatchedType), () => Bind(named.DeclaredSymbol, value)),
        IRecursivePatternOperation parts => All(
            [() => IsOfType(value, parts.MatchedType), () =>
                Positional(value, parts), .. Properties(value, parts), () => Bind(parts.DeclaredSymbol, value)]),
        IListPatternOperation list => And(Elements(value, list), () => Bind(list.DeclaredSymbol, value)),
        _ => throw Refusal.OfBrokenCode,
    };

    // A value of a kernel has exactly its static type, so this is known at build time.
    private Value IsOfType(Value value, ITypeSymbol? type)
    {
        ITypeSymbol wanted = type is null ? value.Type : function.Types.Apply(type);
        _ = Cpp(wanted);
        return Literal(AreSame(value.Type, wanted), Bool);
    }

    private Value IsConstant(Value value, Value constant) =>
        !AreSame(value.Type, constant.Type) ? Literal(false, Bool)
        : constant.Constant is float.NaN or double.NaN ? Arithmetic(BinaryOperatorKind.NotEquals, value, value)
        : Arithmetic(BinaryOperatorKind.Equals, value, constant);

    private Value Bind(ISymbol? local, Value value)
    {
        if (local is ILocalSymbol)
        {
            DeclareAtTop(VariableOf(local));
            Store(Reference(VariableOf(local)), value);
        }

        return Literal(true, Bool);
    }

    private Value Positional(Value value, IRecursivePatternOperation pattern)
    {
        Value[] parts = pattern.DeconstructionSubpatterns.IsEmpty
            ? []
            : PartsOf(value, pattern.DeconstructSymbol as IMethodSymbol);
        return All(pattern.DeconstructionSubpatterns.Select(Func<Value> (each, k) => () => Matches(parts[k], each)));
    }

    private IEnumerable<Func<Value>> Properties(Value value, IRecursivePatternOperation pattern) =>
        pattern.PropertySubpatterns.Select(Func<Value> (each) => () =>
            Matches(
                Hold(Read(value, (each.Member as IMemberReferenceOperation)?.Member ?? throw Refusal.OfBrokenCode)),
                each.Pattern));

    private Value Elements(Value value, IListPatternOperation list)
    {
        int gap = list.Patterns.ToList().FindIndex(each => each is ISlicePatternOperation),
            count = list.Patterns.Length;
        if (Cpp(value.Type) is not ViewType ||
            (gap >= 0 && list.Patterns[gap] is ISlicePatternOperation { Pattern: not null }))
        {
            throw Unsupported(
                "a list pattern on a struct, or one that names a slice", "test the length and the elements");
        }

        var length = new Value($"{value.Operand}.size()", Long);
        Value At(int k) => gap >= 0 && k > gap ? new($"{length.Text} - {count - k}", Long) : Literal(k, Long);
        return All(
        [
            () => gap < 0
                ? Arithmetic(BinaryOperatorKind.Equals, length, Literal(count, Long))
                : Arithmetic(BinaryOperatorKind.GreaterThanOrEqual, length, Literal(count - 1, Long)),
            .. Enumerable.Range(0, count).Where(k => k != gap)
                .Select(Func<Value> (k) => () => Matches(Hold(Element(value, [At(k)]).Copy()), list.Patterns[k])),
        ]);
    }
}
