// The choice between the kinds of expression, and those that evaluate an operand only sometimes.
using System.Runtime.CompilerServices;

namespace KernelBind.Generator;

internal sealed partial class FunctionWriter
{
    // A longer expression goes into a temporary, for its readers and for Clang's limit on nested brackets.
    private const int LongestExpression = 240;

    // The struct that an object initialiser or a `with` is filling in.
    private Value? _initialised;

    private static void CheckStack()
    {
        try
        {
            RuntimeHelpers.EnsureSufficientExecutionStack();
        }
        catch (InsufficientExecutionStackException)
        {
            throw new Refusal(Rules.Construct, "This code nests too deeply; split it into several statements");
        }
    }

    private static bool IsUsed(IOperation expression) => expression.Parent is not IExpressionStatementOperation;

    private Value Evaluate(IOperation operation)
    {
        try
        {
            CheckStack();
            Value value =
                operation.ConstantValue is { HasValue: true, Value: { } constant } &&
                    Cpp(TypeOf(operation)) is NumberType
                ? Literal(constant, TypeOf(operation))
                : Translate(operation);
            return value.Text.Length > LongestExpression && value.Storage is null ? Temporary(value) : value;
        }
        catch (Refusal refusal) when (refusal.OfferPlace(operation.Syntax, translation.Sources))
        {
            throw;
        }
    }

    private Value Translate(IOperation operation) => operation switch
    {
        ILocalReferenceOperation local => LocalReference(local),
        IParameterReferenceOperation parameter => ParameterReference(parameter.Parameter),
        IFieldReferenceOperation field => FieldReference(field),
        IInstanceReferenceOperation { ReferenceKind: InstanceReferenceKind.ImplicitReceiver }
            when _initialised is { } made => made,
        IInstanceReferenceOperation when function.Self is { } self => Reference(self),
        IDeclarationExpressionOperation declaration => Evaluate(declaration.Expression),
        IDiscardOperation => Scratch(Default(TypeOf(operation))),
        IDefaultValueOperation => Default(TypeOf(operation)),
        ISizeOfOperation size => SizeOf(function.Types.Apply(size.TypeOperand)),
        IArrayElementReferenceOperation element => Subscript(element.ArrayReference, element.Indices),
        IImplicitIndexerReferenceOperation element => Subscript(element.Instance, [element.Argument]),
        IInlineArrayAccessOperation element => Subscript(element.Instance, [element.Argument]),
        IPropertyReferenceOperation property => Property(property),
        IInvocationOperation call => Invocation(call),
        IConversionOperation conversion => Conversion(conversion),
        IUnaryOperation unary => Unary(unary),
        IBinaryOperation binary => Binary(binary),
        ITupleBinaryOperation comparison => TupleComparison(comparison),
        IConditionalOperation choice => Conditional(choice),
        ISimpleAssignmentOperation assignment => Assignment(assignment),
        ICompoundAssignmentOperation assignment => CompoundAssignment(assignment),
        IIncrementOrDecrementOperation step => Increment(step),
        IDeconstructionAssignmentOperation assignment => Deconstruction(assignment),
        ITupleOperation tuple => Aggregate(TypeOf(tuple), InOrder(tuple.Elements)),
        IObjectCreationOperation creation => Creation(creation),
        ITypeParameterObjectCreationOperation creation => Creation(creation),
        IWithOperation with => Initialise(Evaluate(with.Operand), with.Initializer),
        IIsPatternOperation test => Matches(Hold(Evaluate(test.Value)), test.Pattern),
        IIsTypeOperation test => IsOfType(Evaluate(test.ValueOperand), test.TypeOperand),
        ISwitchExpressionOperation choice => SwitchExpression(choice),
        IArrayCreationOperation creation => NewArray(creation, TypeOf(creation)),
        ICollectionExpressionOperation collection => Collection(collection),
        { Syntax: StackAllocArrayCreationExpressionSyntax or ImplicitStackAllocArrayCreationExpressionSyntax } =>
            StackAlloc(operation),
        _ => throw Untranslatable(operation),
    };

    private Refusal Untranslatable(IOperation operation)
    {
        if (operation is IInvalidOperation or IThrowOperation)
        {
            return operation is IThrowOperation ? NoExceptions : Refusal.OfBrokenCode;
        }

        // Most of the rest have a type that says what is wrong.
        foreach (IOperation part in operation.ChildOperations.Prepend(operation)
            .Where(each => each.Type is { SpecialType: not SpecialType.System_Void }))
        {
            _ = Cpp(TypeOf(part));
        }

        string text = operation.Syntax.ToString();
        return Unsupported(
            text.Length < 40 ? $"'{text}'" : "this expression", "write it with numbers, structs and spans");
    }

    private Value SizeOf(ITypeSymbol type) =>
        Literal(
            Cpp(type).Layout?.Size ?? throw Unsupported($"the size of '{KnownNames.Shown(type)}'", "pass it in"), Int);

    private Value Conditional(IConditionalOperation choice)
    {
        Value condition = Evaluate(choice.Condition);
        if (!choice.IsRef)
        {
            return Choose(condition, () => Evaluate(choice.WhenTrue), () =>
                Evaluate(choice.WhenFalse!), TypeOf(choice));
        }

        var (a, b) = (Aside(() => Evaluate(choice.WhenTrue)), Aside(() => Evaluate(choice.WhenFalse!)));
        if (a.Code.Count + b.Code.Count > 0)
        {
            throw Unsupported("a 'ref' conditional whose branches have effects", "write an 'if'");
        }

        // Which of the two a later assignment reaches is not followed, so both count as written.
        bool isReadOnly = a.Value.Storage?.IsReadOnly != false || b.Value.Storage?.IsReadOnly != false;
        string text =
            $"({condition.Operand} ? {Referred(a.Value, isReadOnly).Operand} : " +
            $"{Referred(b.Value, isReadOnly).Operand})";
        return new(text, TypeOf(choice)) { Storage = new Storage(null) { IsReadOnly = isReadOnly, IsFixed = false } };
    }

    /// <summary>Evaluates one of two operands.</summary>
    private Value Choose(Value condition, Func<Value> then, Func<Value> otherwise, ITypeSymbol type)
    {
        if (condition.Constant is bool isFirst)
        {
            return (isFirst ? then() : otherwise()).Copy();
        }

        var (a, b) = (Aside(() => Escape(then())), Aside(() => Escape(otherwise())));
        if (a.Code.Count + b.Code.Count == 0)
        {
            return new($"{condition.Operand} ? {a.Value.Operand} : {b.Value.Operand}", type) { IsCompound = true };
        }

        string name = _names.Claim("t");
        List<Line> Branch((List<Line> Code, Value Value) part) =>
            [.. part.Code, new Line($"{name} = {part.Value.Text};", _place)];
        Emit($"{Cpp(type).Name} {name} = {Cpp(type).Default};");
        EmitIf(condition, Branch(a), Branch(b));
        return new(name, type) { IsStable = true };
    }

    private Value And(Value left, Func<Value> right) => ShortCircuit(left, right, isAnd: true);

    private Value ShortCircuit(Value left, Func<Value> evaluateRight, bool isAnd)
    {
        if (left.Constant is bool known)
        {
            return known == isAnd ? evaluateRight().Copy() : left;
        }

        (List<Line> code, Value right) = Aside(evaluateRight);
        if (code.Count == 0)
        {
            return isAnd.Equals(right.Constant)
                ? left.Copy()
                : new($"{left.Operand} {(isAnd ? "&&" : "||")} {right.Operand}", Bool) { IsCompound = true };
        }

        Value result = Temporary(left);
        EmitBlock(
            $"if ({(isAnd ? "" : "!")}{result.Text})", [.. code, new Line($"{result.Text} = {right.Text};", _place)]);
        return result;
    }

    private Value Not(Value condition) =>
        condition.Constant is bool known
            ? Literal(!known, Bool)
            : new($"!{condition.Operand}", Bool) { IsCompound = true };

    private Value All(IEnumerable<Func<Value>> conditions) => conditions.Aggregate(Literal(true, Bool), And);
}
