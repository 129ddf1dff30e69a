// What combines many numbers: a lambda's results, bins, and the sums inside one index.
namespace KernelBind.Generator;

internal sealed partial class FunctionWriter
{
    // In a reduction, makes the statement that takes the place of `return value`. Otherwise null.
    private Func<Value, string>? _addToResult;

    /// <summary>Returns the kernel's parameter for a method of Offload such as Sum.</summary>
    private string OpenReduction(string reduction)
    {
        string result = _names.Claim("result");
        ITypeSymbol symbol = function.Symbol.ReturnType;
        bool isVector = KnownNames.Of(symbol) is "System.Numerics.Vector2" or "System.Numerics.Vector3"
            or "System.Numerics.Vector4" or "System.Numerics.Complex";
        if (reduction == "Sum" && isVector && Cpp(symbol) is StructType { Fields: var fields })
        {
            string vector = $"{fields[0].Type.Name}{fields.Count}";
            string Components(Value whole) => string.Join(", ", fields.Select(each => $"{whole.Operand}.{each.Name}"));
            _addToResult = value => $"{result} += {vector}{{{Components(Hold(value))}}};";
            return $"kb::sum<{vector}>& {result}";
        }

        if (Cpp(symbol) is not NumberType { Kind: not NumberKind.Boolean } number || symbol.TypeKind == TypeKind.Enum)
        {
            string others = reduction == "Sum" ? ", a Vector2, Vector3, Vector4 or Complex" : "";
            throw new Refusal(
                Rules.Type, $"Offload.{reduction} takes an integer, a float or a double{others}; convert the result");
        }

        _addToResult = value => reduction == "Sum" ? $"{result} += {value.Text};" : $"{result}.include({value.Text});";
        string reducer = reduction switch
        {
            "Sum" => "sum",
            "Min" => "minimum",
            "Max" => "maximum",
            "ArgMin" => "arg_minimum",
            _ => "arg_maximum",
        };
        return $"kb::{reducer}<{number.Name}>& {result}";
    }

    private Value BinsMember(IMethodSymbol method, Value bins, Value[] arguments) => method.Name switch
    {
        "Add" => Result($"{bins.Operand}.add({List(arguments)})", method, hasEffects: true),
        "get_Length" => new($"{bins.Operand}.size()", Long) { IsStable = bins.IsStable },
        _ => throw NoSource(method),
    };

    // Translates Offload.SumOf. Its lambda becomes a function, as a local function does.
    private Value SumOf(IInvocationOperation call, IMethodSymbol method)
    {
        if (Cpp(method.ReturnType) is not NumberType number)
        {
            throw new Refusal(Rules.Type, "Offload.SumOf takes an integer, a float or a double; convert the term");
        }

        IMethodSymbol lambda = LambdaReader.LambdaOf(call, translation.Sources).Symbol;
        Value count = Evaluate(call.Arguments.First(each => each.Parameter?.Ordinal == 0).Value);
        Function term = translation.FunctionFor(lambda, function, _place);
        _mayKeepViews |= term.Lifted.Any(each => each.IsAssigned && Cpp(each.Type).HoldsView);
        string k = _names.Claim("k");
        Value[] operands =
            [Convert(new Value(k, Long), lambda.Parameters[0].Type), .. term.Lifted.ToList().Select(Reference)];
        string each = $"[&](std::int64_t {k}) {{ return {term.Name}({List(operands)}); }}";
        return Result($"{number.Name}(kb::sum_of({count.Text}, {each}))", method, term.HasEffects);
    }
}
