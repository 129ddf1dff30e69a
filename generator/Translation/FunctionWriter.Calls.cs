// Calls of methods, accessors and operators, and the order of their operands.
namespace KernelBind.Generator;

internal sealed partial class FunctionWriter
{
    private static Refusal Virtual(ISymbol member) => new(
        Rules.VirtualCall,
        $"A kernel cannot make the virtual call '{KnownNames.Shown(member)}'; switch on an enum, or pass a struct " +
        "to a generic method whose type parameter has the interface as its constraint");

    private Value Invocation(IInvocationOperation call)
    {
        IMethodSymbol method = function.Types.Apply(call.TargetMethod);
        if (IsLeftOut(method, call.Syntax))
        {
            return Nothing;
        }

        switch (KnownNames.Of(method.ContainingType), method.Name)
        {
            case ("System.Diagnostics.Debug" or "System.Diagnostics.Trace", "Assert"):
                Value holds = Evaluate(call.Arguments.First(each => each.Parameter?.Ordinal == 0).Value);
                EmitEffect($"cs::fail_if({Not(holds).Text}, KB_FAULT_ASSERTION)");
                return Nothing;
            case (KnownNames.Thread, "Shared"):
                return Shared(call, method);
            case (KnownNames.Offload, "SumOf"):
                return SumOf(call, method);
            case (KnownNames.Offload, "Dot"):
                break;
            case (KnownNames.Offload, _) when KnownNames.RunsKernel(method.Name):
                throw Unsupported(
                    $"'Offload.{method.Name}'", "use Offload.SumOf or a loop, or give the outer call one more axis");
            case ("System.Threading.Interlocked" or KnownNames.Offload, _) when IsUsed(call) &&
                call.Parent is not ISimpleAssignmentOperation { Target: IDiscardOperation }:
            case ("System.Threading.Volatile", _):
                translation.Learn(translation.ObservesAtomics);
                break;
        }

        (Value? receiver, Value[] arguments) = Operands(method, call.Instance, call.Arguments, holds: false);
        return Invoke(method, call.ConstrainedToType, receiver, arguments);
    }

    // C# drops the call of a [Conditional] method whose symbols are not defined. It also drops that of a partial method
    // with no body, but we refuse those, because another generator may be about to write the body.
    private static bool IsLeftOut(IMethodSymbol method, SyntaxNode call)
    {
        var conditions = method.GetAttributes()
            .Where(each => KnownNames.Of(each.AttributeClass) == "System.Diagnostics.ConditionalAttribute")
            .Select(each => each.ConstructorArguments[0].Value as string).ToList();
        bool IsDefined(string? symbol)
        {
            bool isDefined = call.SyntaxTree.Options.PreprocessorSymbolNames.Contains(symbol);
            foreach (SyntaxTrivia trivia in call.SyntaxTree.GetRoot().GetLeadingTrivia())
            {
                isDefined = trivia.GetStructure() switch
                {
                    DefineDirectiveTriviaSyntax { IsActive: true } define when define.Name.Text == symbol => true,
                    UndefDirectiveTriviaSyntax { IsActive: true } undefine when undefine.Name.Text == symbol => false,
                    _ => isDefined,
                };
            }

            return isDefined;
        }

        return conditions.Count > 0 && !conditions.Any(IsDefined);
    }

    private Value Property(IPropertyReferenceOperation reference)
    {
        if (reference.Property.IsIndexer && KnownNames.AsView(TypeOf(reference.Instance!)) is not null)
        {
            return Subscript(
                reference.Instance!,
                [.. reference.Arguments.OrderBy(each => each.Parameter!.Ordinal).Select(each => each.Value)]);
        }

        if (reference.Instance is IPropertyReferenceOperation { Instance: { } thread } axes &&
            KnownNames.Of(axes.Property.ContainingType) == KnownNames.Thread)
        {
            Discard(Evaluate(thread));
            return ThreadAxis(axes.Property.Name, reference.Property.Name);
        }

        IMethodSymbol getter = function.Types.Apply(reference.Property.GetMethod ?? throw Refusal.OfBrokenCode);
        (Value? receiver, Value[] arguments) = Operands(getter, reference.Instance, reference.Arguments, holds: false);
        return Invoke(getter, reference.ConstrainedToType, receiver, arguments);
    }

    private Value Operator(IMethodSymbol method, ITypeSymbol? constrained, Value[] operands) =>
        Invoke(function.Types.Apply(method), constrained, receiver: null, operands);

    /// <summary>
    /// Evaluates a call's receiver and arguments as they are written, and puts those in the parameters' order.
    /// </summary>
    private (Value? Receiver, Value[] Arguments) Operands(
        IMethodSymbol method, IOperation? instance, IReadOnlyList<IArgumentOperation> arguments, bool holds)
    {
        CheckCallee(method, instance);

        // A method that may change its struct gets a copy of one that is read-only.
        Value Receiver()
        {
            Value value = Evaluate(instance!);
            bool isInPlace = value.Storage is { } storage && (!storage.IsReadOnly || method.IsReadOnly);
            return isInPlace && Cpp(value.Type) is not ViewType ? value with { IsReference = true } : value.Copy();
        }

        Value Argument(IArgumentOperation argument) => (argument.Parameter!.RefKind, Evaluate(argument.Value)) switch
        {
            (RefKind.None, var value) => value.Copy(),
            (RefKind.Ref or RefKind.Out, var value) => Referred(value, isReadOnly: false),
            (_, var value) => value with { IsReference = value.Storage is not null },
        };

        bool hasReceiver = instance is not null && !IsThisObject(instance);
        Func<Value>[] operands = [.. arguments.Select(Func<Value> (each) => () => Argument(each))];
        Value[] values = InOrder(hasReceiver ? [Receiver, .. operands] : operands);
        values = holds ? [.. values.Select(Hold)] : values;
        var given = values.Skip(hasReceiver ? 1 : 0).Select((value, k) => (value, arguments[k].Parameter!.Ordinal));
        return (hasReceiver ? values[0] : null, [.. given.OrderBy(each => each.Ordinal).Select(each => each.value)]);
    }

    // Refuses a call before any operand is refused, as the string in Console.WriteLine("text") would be.
    private void CheckCallee(IMethodSymbol method, IOperation? instance)
    {
        if (instance is null)
        {
            bool mayHave = method.MethodKind == MethodKind.Constructor || !method.DeclaringSyntaxReferences.IsEmpty ||
                translation.Sources.Library.MayHave(method.ContainingType);
            if (!mayHave)
            {
                throw NoSource(method);
            }

            return;
        }

        ITypeSymbol type = TypeOf(instance);
        bool isOverridable = method.IsVirtual || method.IsAbstract || (method.IsOverride && !method.IsSealed);
        bool hasOwnError = type.TypeKind == TypeKind.Delegate || type.SpecialType == SpecialType.System_String;
        if (isOverridable && type.IsReferenceType && !hasOwnError && instance.Syntax is not BaseExpressionSyntax)
        {
            throw Virtual(method);
        }
    }
}
