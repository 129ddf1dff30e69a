// Loops. `break` and `continue` stay as they are, because the tool's fast paths stop at a goto.
namespace KernelBind.Generator;

internal sealed partial class FunctionWriter
{
    private int _loopDepth;

    private void Loop(ILoopOperation loop)
    {
        _loopDepth++;
        switch (loop)
        {
            case IForLoopOperation counted:
                For(counted);
                break;
            case IWhileLoopOperation { ConditionIsTop: true } plain:
                Repeat("", Test(plain.Condition), [], Block(plain.Body));
                break;
            case IWhileLoopOperation plain:
                Do(plain);
                break;
            default:
                ForEach((IForEachLoopOperation)loop);
                break;
        }

        _loopDepth--;
    }

    private (List<Line> Code, Value Value) Test(IOperation? condition) => Aside(() =>
    {
        if (condition is null)
        {
            return Literal(true, Bool);
        }

        MoveTo(condition.Syntax);
        return Evaluate(condition);
    });

    private List<Line> BreakUnless((List<Line> Code, Value Value) test) =>
        [.. test.Code, .. Aside(() => Emit($"if (!{test.Value.Operand}) break;"))];

    // Writes a loop whose test or step may need statements of their own.
    private void Repeat(string start, (List<Line> Code, Value Value) test, List<Line> step, List<Line> body)
    {
        string condition = test.Code.Count == 0 ? test.Value.Text : "true";
        body = test.Code.Count == 0 ? body : [.. BreakUnless(test), .. body];
        if (!step.All(line => line.IsExpression))
        {
            string again = _names.Claim("again");
            List<Line> opening = Aside(() => EmitBlock($"if ({again})", step));
            List<Line> inner = [.. opening, .. test.Code.Count == 0 ? BreakUnless(test) : [], .. body];
            if (start.Length > 0)
            {
                Emit(start);
            }

            EmitBlock($"for (bool {again} = false;; {again} = true)", inner);
        }
        else if (start.Length == 0 && step.Count == 0)
        {
            EmitBlock($"while ({condition})", body);
        }
        else
        {
            string steps = string.Join(", ", step.Select(line => line.Text.TrimEnd(';')));
            EmitBlock($"for ({(start.Length == 0 ? ";" : start)} {condition}; {steps})", body);
        }
    }

    private void Do(IWhileLoopOperation loop)
    {
        List<Line> body = Block(loop.Body);
        var test = Test(loop.Condition);
        if (test.Code.Count > 0)
        {
            Repeat("", Test(null), BreakUnless(test), body);
            return;
        }

        Emit("do {");
        _code.AddRange(body);
        MoveTo(loop.Condition!.Syntax);
        Emit($"}} while ({test.Value.Text});");
    }

    private void For(IForLoopOperation loop)
    {
        ILocalSymbol? counter = CounterOf(loop);
        int assignments = counter is null ? 0 : VariableOf(counter).Assignments;
        List<Line> start = Aside(() => loop.Before.ToList().ForEach(Statement));
        var test = Test(loop.Condition);
        List<Line> body = Block(loop.Body);
        bool cannotWrap = counter is not null && VariableOf(counter) is var variable &&
            variable.Assignments == assignments && !variable.IsLifted;
        List<Line> step = Aside(() => loop.AtLoopBottom.ToList().ForEach(Statement));
        if (cannotWrap)
        {
            // Compilers, and the tool, know more about a loop whose counter is plain.
            step = [new Line($"++{NameOf(VariableOf(counter!))};", IsExpression: true)];
        }

        _code.AddRange(start.Count == 1 ? [] : start);
        Repeat(start.Count == 1 ? start[0].Text : "", test, step, body);
    }

    // Finds k in `for (var k = ...; k < end; k++)`. Unless the body changes k, its step cannot overflow.
    private static ILocalSymbol? CounterOf(IForLoopOperation loop)
    {
        if (loop.AtLoopBottom.Length != 1 || loop.Condition is not IBinaryOperation { OperatorMethod: null } test ||
            test.LeftOperand is not ILocalReferenceOperation { Local: { IsRef: false } counter } ||
            counter.Type.SpecialType is not (SpecialType.System_Int32 or SpecialType.System_Int64))
        {
            return null;
        }

        bool isBelowEnd = test.OperatorKind == BinaryOperatorKind.LessThan ||
            (test.OperatorKind == BinaryOperatorKind.LessThanOrEqual &&
                test.RightOperand.ConstantValue.Value is int and < int.MaxValue);
        IOperation? step = (loop.AtLoopBottom[0] as IExpressionStatementOperation)?.Operation;
        bool isIncremented = step is IIncrementOrDecrementOperation { Target: ILocalReferenceOperation stepped } &&
            step.Kind == OperationKind.Increment && SymbolEqualityComparer.Default.Equals(stepped.Local, counter);
        bool isOwn = loop.Locals.Contains(counter, SymbolEqualityComparer.Default);
        return isBelowEnd && isIncremented && isOwn ? counter : null;
    }

    private void ForEach(IForEachLoopOperation loop)
    {
        IOperation collection = loop.Collection is IConversionOperation { IsImplicit: true } cast
            ? cast.Operand
            : loop.Collection;
        Value given = Evaluate(collection);
        Value items = Hold(Cpp(given.Type) is StructType { Repeats: > 0 }
            ? AsSpan(given, loop.Locals.Any(each => each.RefKind == RefKind.Ref))
            : given);
        if (Cpp(items.Type) is not ViewType { Rank: 1 })
        {
            throw Unsupported("'foreach' on anything but an array or a span of rank 1", "write a 'for' loop");
        }

        string position = _names.Claim("k");
        Value element = Element(items, [new Value(position, Long)]);
        List<Line> body = Aside(() =>
        {
            if (loop.LoopControlVariable is IVariableDeclaratorOperation { Symbol: var local })
            {
                ITypeSymbol type = function.Types.Apply(local.Type);
                Declare(local, local.IsRef ? element : Convert(element.Copy(), type, ChecksAt(loop.Syntax)));
            }
            else
            {
                var syntax = (ForEachVariableStatementSyntax)loop.Syntax;
                Deconstruct(loop.LoopControlVariable, () =>
                    element, translation.Sources.ModelOf(syntax).GetDeconstructionInfo(syntax), declaresHere: true);
            }

            Statement(loop.Body);
        });
        EmitBlock($"for (std::int64_t {position} = 0; {position} < {items.Operand}.size(); ++{position})", body);
    }
}
