// Assignments. C# finds the target first, then evaluates the right side, and then stores.
namespace KernelBind.Generator;

internal sealed partial class FunctionWriter
{
    /// <summary>Evaluates what an assignment's left side depends on.</summary>
    /// <param name="operation">The left side.</param>
    /// <param name="holds">Whether statements will come between this and the store.</param>
    private Target TargetOf(IOperation operation, bool holds)
    {
        if (operation is IDiscardOperation)
        {
            return new(() => Nothing, Discard, Storage: null);
        }

        Value storage;
        if (operation is IPropertyReferenceOperation { Property: { RefKind: RefKind.None } property } reference)
        {
            IMethodSymbol accessor = function.Types.Apply(property.SetMethod ?? property.GetMethod!);
            (Value? receiver, Value[] arguments) =
                Operands(accessor, reference.Instance, reference.Arguments, holds: true);
            Value Call(IMethodSymbol? method, Value[] all) =>
                Invoke(
                    function.Types.Apply(method ?? throw Refusal.OfBrokenCode), reference.ConstrainedToType, receiver,
                    all);
            if (property.SetMethod is not null)
            {
                return new(
                    () => Call(property.GetMethod, arguments),
                    value => Call(property.SetMethod, [.. arguments, value]),
                    null);
            }

            // A constructor assigns the field of a property that has no setter.
            storage = BackingField(accessor, receiver) ?? throw Refusal.OfBrokenCode;
        }
        else
        {
            storage = Evaluate(operation);
        }

        NoteWrite(storage);
        storage = holds ? Hold(storage with { IsReference = true }) : storage;
        return new(storage.Copy, value => Store(storage, value), storage);
    }

    private Value Assignment(ISimpleAssignmentOperation assignment)
    {
        if (assignment.IsRef)
        {
            return Rebind(assignment);
        }

        (List<Line> code, Value value) = Aside(() => Evaluate(assignment.Value));
        Target target = TargetOf(assignment.Target, holds: code.Count > 0);
        _code.AddRange(code);
        return Finish(assignment, target, value);
    }

    private Value Finish(IOperation assignment, Target target, Value value)
    {
        bool isUsed = IsUsed(assignment) && assignment.Parent is not IObjectOrCollectionInitializerOperation;
        value = isUsed ? Hold(value.Copy()) : value.Copy();
        target.Write(value);
        return isUsed ? value : Nothing;
    }

    private Value Rebind(ISimpleAssignmentOperation assignment)
    {
        Variable variable = assignment.Target is ILocalReferenceOperation local
            ? VariableOf(local.Local)
            : throw Unsupported("'= ref' on anything but a local variable", "declare a 'ref' local");
        translation.Learn(variable.IsRebound);
        _mayKeepViews = true;
        EmitEffect($"{NameOf(variable)} = &{Referred(Evaluate(assignment.Value), variable.IsReadOnly).Operand}");
        return IsUsed(assignment) ? Reference(variable) : Nothing;
    }

    private Value CompoundAssignment(ICompoundAssignmentOperation assignment)
    {
        if (assignment.OperatorMethod is { IsStatic: false } inPlace)
        {
            return InPlace(assignment, inPlace, assignment.Target, [assignment.Value]);
        }

        (List<Line> code, Value right) = Aside(() => Evaluate(assignment.Value));
        Target target = TargetOf(assignment.Target, holds: code.Count > 0);
        bool isChecked = ChecksAt(assignment.Syntax);
        if (code.Count == 0 && assignment.OperatorMethod is null &&
            TryUpdate(assignment, target, assignment.OperatorKind, right, isChecked))
        {
            return Nothing;
        }

        // The old value is read before the right side runs, and a getter with effects is called before it too.
        Value old = target.Read();
        ITypeSymbol type = old.Type;
        old = code.Count > 0 ? Hold(old) : old;
        _code.AddRange(code);
        if (assignment.OperatorMethod is { } method)
        {
            Value left = Convert(old, function.Types.Apply(method.Parameters[0].Type), isChecked);
            return Finish(
                assignment, target,
                Convert(Operator(method, assignment.ConstrainedToType, [left, right]), type, isChecked));
        }

        ITypeSymbol own = assignment.InConversion.MethodSymbol is { } into
            ? function.Types.Apply(into.ReturnType)
            : type;
        ITypeSymbol working = own.TypeKind == TypeKind.Enum ? own
            : !IsShift(assignment.OperatorKind) ? right.Type
            : Cpp(own) is NumberType { Size: < 4 } ? Int : own;
        Value result = Arithmetic(assignment.OperatorKind, Convert(old, working, isChecked), right, isChecked);
        return Finish(assignment, target, Convert(result, type, isChecked));
    }

    // Writes `x += y` or `x -= y` as it is. The tool then warns if several indices may update one element.
    private bool TryUpdate(IOperation assignment, Target target, BinaryOperatorKind kind, Value right, bool isChecked)
    {
        if (IsUsed(assignment) || kind is not (BinaryOperatorKind.Add or BinaryOperatorKind.Subtract) ||
            target.Storage is not { } storage || Cpp(storage.Type) is not NumberType number ||
            (isChecked && number.IsInteger) || (Cpp(right.Type) != number && number.Size >= 4) ||
            Cpp(right.Type) is not NumberType other ||
            other.IsInteger != number.IsInteger)
        {
            return false;
        }

        // With an unsigned right side, C++ wraps too.
        string amount = other.Kind != NumberKind.Signed || other.Size < 4 ? right.Text
            : right.Constant is int and >= 0 && other.Size == 4 ? right.Text + "U"
            : $"{other.UnsignedName}({right.Text})";
        EmitEffect($"{storage.Operand} {Operators[kind].Sign}= {amount}");
        return true;
    }

    private Value Increment(IIncrementOrDecrementOperation step)
    {
        if (step.OperatorMethod is { IsStatic: false } inPlace)
        {
            return InPlace(step, inPlace, step.Target, []);
        }

        var kind = step.Kind == OperationKind.Increment ? BinaryOperatorKind.Add : BinaryOperatorKind.Subtract;
        bool isChecked = Checks(step.IsChecked);
        Target target = TargetOf(step.Target, holds: step.OperatorMethod is not null);
        ITypeSymbol type = TypeOf(step.Target);
        if (step.OperatorMethod is null && Cpp(type) is not NumberType)
        {
            throw Unsupported("'++' or '--' through a conversion", "write 'x = x + 1'");
        }

        if (step.OperatorMethod is null && TryUpdate(step, target, kind, Literal(1, type), isChecked))
        {
            return Nothing;
        }

        Value old = step.IsPostfix && IsUsed(step) ? Hold(target.Read()) : target.Read();
        Value next = step.OperatorMethod is { } method
            ? Convert(Operator(method, step.ConstrainedToType, [old]), type)
            : Arithmetic(kind, old, Literal(1, type), isChecked);
        if (!step.IsPostfix)
        {
            return Finish(step, target, next);
        }

        target.Write(next);
        return IsUsed(step) ? old : Nothing;
    }

    // Calls one of C# 14's instance operators, such as `+=`, which change a struct where it is.
    private Value InPlace(IOperation assignment, IMethodSymbol method, IOperation target, IOperation[] operands)
    {
        if (IsUsed(assignment))
        {
            throw Unsupported("the result of an instance operator", "make it a statement of its own");
        }

        Value[] all =
            InOrder(
                [() =>
                    Evaluate(target) with { IsReference = true },
                    .. operands.Select(Func<Value> (each) => () => Evaluate(each))]);
        return Invoke(function.Types.Apply(method), null, all[0], [.. all.Skip(1)]);
    }

    private Value Deconstruction(IDeconstructionAssignmentOperation assignment)
    {
        if (IsUsed(assignment))
        {
            throw Unsupported("the result of a deconstruction", "make it a statement of its own");
        }

        // Roslyn shows the taking apart as a conversion, which Deconstruct does part by part.
        IOperation source = assignment.Value is IConversionOperation { IsImplicit: true, Operand.Type: not null } cast
            ? cast.Operand
            : assignment.Value;
        var syntax = (AssignmentExpressionSyntax)assignment.Syntax;
        bool declaresHere = assignment.Parent?.Parent is IBlockOperation;
        Deconstruct(assignment.Target, () =>
            Evaluate(source), translation.Sources.ModelOf(syntax).GetDeconstructionInfo(syntax), declaresHere);
        return Nothing;
    }

    private void Deconstruct(IOperation targets, Func<Value> evaluate, DeconstructionInfo how, bool declaresHere)
    {
        // C# first finds all targets, then makes all parts, and last stores them. So Prepare finds a target, and
        // returns a function that makes its parts, which in turn returns the actions that store them.
        Func<Value, DeconstructionInfo, List<Action>> Prepare(IOperation target)
        {
            CheckStack();
            switch (target)
            {
                case IDeclarationExpressionOperation declaration:
                    return Prepare(declaration.Expression);
                case IDiscardOperation:
                    return (_, _) => [];
                case ITupleOperation tuple:
                    var inner = tuple.Elements.Select(Prepare).ToList();
                    return (whole, info) =>
                    [
                        .. PartsOf(whole, info.Method)
                            .SelectMany((part, k) => inner[k](part, k < info.Nested.Length ? info.Nested[k] : default)),
                    ];
                default:
                    Action<Value> write =
                        target is ILocalReferenceOperation { IsDeclaration: true } local && declaresHere
                        ? value => Declare(local.Local, value)
                        : TargetOf(target, holds: true).Write;
                    return (part, _) =>
                    {
                        Value converted = Hold(Convert(part, TypeOf(target)));
                        return [() => write(converted)];
                    };
            }
        }

        var takeApart = Prepare(targets);
        takeApart(Hold(evaluate().Copy()), how).ForEach(store => store());
    }

    /// <summary>Takes a held value apart, by its Deconstruct method unless it is a tuple or an index.</summary>
    private Value[] PartsOf(Value whole, IMethodSymbol? deconstruct)
    {
        if (Cpp(whole.Type) is IndexType index && (deconstruct is null || !deconstruct.IsStatic))
        {
            return [.. Enumerable.Range(0, index.Rank).Select(axis => Coordinate(whole, axis))];
        }

        if (deconstruct is null)
        {
            return Fields(whole);
        }

        IMethodSymbol method = function.Types.Apply(
            deconstruct.ReducedFrom is null ? deconstruct : deconstruct.GetConstructedReducedFrom()!);
        Value[] parts =
            [.. method.Parameters.Skip(method.IsStatic ? 1 : 0).Select(each => Scratch(Default(each.Type)))];
        Invoke(method, null, method.IsStatic ? null : whole, method.IsStatic ? [whole, .. parts] : parts);
        return [.. parts.Select(part => part.Copy() with { IsStable = true })];
    }

    /// <summary>
    /// The left side of an assignment. <paramref name="Storage"/> is null if that is a property or a discard.
    /// </summary>
    private sealed record Target(Func<Value> Read, Action<Value> Write, Value? Storage);
}
