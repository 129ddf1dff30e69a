// Statements other than loops.
namespace KernelBind.Generator;

internal sealed partial class FunctionWriter
{
    private readonly Dictionary<ILabelSymbol, string> _labels = new(SymbolEqualityComparer.Default);

    private static Refusal NoExceptions => new(
        Rules.Exceptions, "A kernel cannot throw or catch; use Debug.Assert, or write a status to an array");

    private List<Line> Block(IOperation? statement) => statement is null ? [] : Aside(() => Statement(statement));

    private void Statement(IOperation operation)
    {
        try
        {
            CheckStack();
            if (operation is not IBlockOperation)
            {
                MoveTo(operation.Syntax);
            }

            if (_hasLabels && operation is not (IBlockOperation or ILabeledOperation))
            {
                // Keeps the statement's temporaries from being in the way of a goto.
                List<Line> code = Aside(() => WriteStatement(operation));
                _code.AddRange(code.All(line => line.IsExpression) ? code : [new Line("{"), .. code, new Line("}")]);
            }
            else
            {
                WriteStatement(operation);
            }
        }
        catch (Refusal refusal) when (refusal.OfferPlace(operation.Syntax, translation.Sources))
        {
            throw;
        }
    }

    private void WriteStatement(IOperation operation)
    {
        switch (operation)
        {
            // Each variable has a name of its own, so a block needs no braces.
            case IBlockOperation or IVariableDeclarationGroupOperation or IVariableDeclarationOperation:
                operation.ChildOperations.ToList().ForEach(Statement);
                break;
            case IVariableDeclaratorOperation { Symbol.IsConst: false } declarator:
                IOperation? initial = declarator.GetVariableInitializer()?.Value;
                bool isInSection = declarator.Parent?.Parent?.Parent is ISwitchCaseOperation;
                Declare(declarator.Symbol, initial is null ? null : Evaluate(initial), isInSection);
                break;
            case IVariableDeclaratorOperation or ILocalFunctionOperation or IEmptyOperation:
                break;
            case IExpressionStatementOperation statement:
                Discard(Evaluate(statement.Operation));
                break;
            case IConditionalOperation branch:
                If(branch);
                break;
            case ISwitchOperation choice:
                Switch(choice);
                break;
            case ILoopOperation loop:
                Loop(loop);
                break;
            case IReturnOperation { Kind: OperationKind.Return } exit:
                Return(exit.ReturnedValue);
                break;
            case IBranchOperation jump:
                Emit(jump.BranchKind == BranchKind.GoTo
                    ? $"goto {LabelOf(jump.Target)};"
                    : jump.BranchKind == BranchKind.Break ? "break;" : "continue;");
                break;
            case ILabeledOperation labeled:
                Emit($"{LabelOf(labeled.Label)}:;");
                _code.AddRange(Block(labeled.Operation));
                break;
            default:
                throw operation switch
                {
                    IInvalidOperation => Refusal.OfBrokenCode,
                    ITryOperation or IThrowOperation => NoExceptions,
                    ILockOperation => Unsupported("'lock'", "use Interlocked"),
                    IUsingOperation or IUsingDeclarationOperation => Unsupported("'using'", "call Dispose yourself"),
                    _ => Unsupported($"'{operation.Syntax.GetFirstToken().Text}'", "use arrays, spans and plain loops"),
                };
        }
    }

    // A value that nothing uses may still fail a check.
    private void Discard(Value value)
    {
        if (!value.IsStable)
        {
            Emit($"static_cast<void>({value.Text});");
        }
    }

    private string LabelOf(ILabelSymbol label) => _labels.TryGetValue(label, out string? name)
        ? name
        : _labels[label] = _names.Claim(Names.InCpp(label.Name));

    private void If(IConditionalOperation branch)
    {
        Value condition = Evaluate(branch.Condition);
        // A test of a type argument may guard code that only the other types can run.
        if (condition.Constant is bool isTaken)
        {
            _code.AddRange(Block(isTaken ? branch.WhenTrue : branch.WhenFalse));
            return;
        }

        EmitIf(condition, Block(branch.WhenTrue), Block(branch.WhenFalse));
    }

    private void Return(IOperation? result)
    {
        if (result is null)
        {
            Emit(IsConstructor ? $"return {NameOf(function.Self!)};" : "return;");
            return;
        }

        Value value = Escape(Evaluate(result));
        if (_addToResult is not null)
        {
            Emit(_addToResult(value));
            Emit("return;");
            return;
        }

        bool isByReference = function.Symbol.RefKind != RefKind.None;
        _mayKeepViews |= isByReference || Cpp(value.Type).HoldsView;
        Emit($"return {(isByReference ? Referred(value, function.Symbol.ReturnsByRefReadonly) : value).Text};");
    }

    private void Switch(ISwitchOperation choice)
    {
        Value value = Evaluate(choice.Value);
        ICaseClauseOperation[] clauses = [.. choice.Cases.SelectMany(section => section.Clauses)];
        bool isPlain = Cpp(value.Type) is NumberType { IsInteger: true } && clauses.All(each =>
            each is IDefaultCaseClauseOperation
                or ISingleValueCaseClauseOperation { Value.ConstantValue.Value: not null });
        Value held = isPlain ? value : Hold(value);

        // With patterns, the C++ switches on the number of the first clause that matches.
        Value Find(int k)
        {
            CheckStack();
            return k == clauses.Length ? Literal(-1, Int)
                : clauses[k] is IDefaultCaseClauseOperation ? Find(k + 1)
                : Choose(Matches(held, clauses[k]), () => Literal(k, Int), () => Find(k + 1), Int);
        }

        string Case(ICaseClauseOperation clause) => clause switch
        {
            IDefaultCaseClauseOperation => "default:",
            ISingleValueCaseClauseOperation one when isPlain => $"case {Evaluate(one.Value).Text}:",
            _ => $"case {Array.IndexOf(clauses, clause)}:",
        };

        var targets = new HashSet<ILabelSymbol>(
            choice.Descendants().OfType<IBranchOperation>().Select(jump => jump.Target),
            SymbolEqualityComparer.Default);
        Emit($"switch ({(isPlain ? value : Find(0)).Text}) {{");
        foreach (ISwitchCaseOperation section in choice.Cases)
        {
            MoveTo(section.Syntax);
            var labels = section.Clauses.Select(each => each.Label).OfType<ILabelSymbol>().Where(targets.Contains);
            EmitBlock(
                string.Join(" ", section.Clauses.Select(Case).Concat(labels.Select(label => LabelOf(label) + ":"))),
                Aside(() => section.Body.ToList().ForEach(Statement)));
        }

        Emit("}");
    }

    private Value Matches(Value value, ICaseClauseOperation clause) => clause switch
    {
        ISingleValueCaseClauseOperation single => IsConstant(value, Evaluate(single.Value)),
        IPatternCaseClauseOperation pattern => Matches(value, pattern.Pattern, pattern.Guard),
        _ => throw Refusal.OfBrokenCode,
    };
}
