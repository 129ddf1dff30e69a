// C#'s own operators on numbers, bools and enums.
using Kind = Microsoft.CodeAnalysis.Operations.BinaryOperatorKind;

namespace KernelBind.Generator;

internal sealed partial class FunctionWriter
{
    // Each operator's sign, and the name of its method less "op_", by which generic maths calls it.
    private static readonly Dictionary<Kind, (string Sign, string Method)> Operators = new()
    {
        [Kind.Add] = ("+", "Addition"),
        [Kind.Subtract] = ("-", "Subtraction"),
        [Kind.Multiply] = ("*", "Multiply"),
        [Kind.Divide] = ("/", "Division"),
        [Kind.Remainder] = ("%", "Modulus"),
        [Kind.LeftShift] = ("<<", "LeftShift"),
        [Kind.RightShift] = (">>", "RightShift"),
        [Kind.UnsignedRightShift] = (">>", "UnsignedRightShift"),
        [Kind.And] = ("&", "BitwiseAnd"),
        [Kind.Or] = ("|", "BitwiseOr"),
        [Kind.ExclusiveOr] = ("^", "ExclusiveOr"),
        [Kind.Equals] = ("==", "Equality"),
        [Kind.NotEquals] = ("!=", "Inequality"),
        [Kind.LessThan] = ("<", "LessThan"),
        [Kind.LessThanOrEqual] = ("<=", "LessThanOrEqual"),
        [Kind.GreaterThan] = (">", "GreaterThan"),
        [Kind.GreaterThanOrEqual] = (">=", "GreaterThanOrEqual"),
    };

    private static bool IsShift(Kind kind) => kind is Kind.LeftShift or Kind.RightShift or Kind.UnsignedRightShift;

    // Whether an overflow is to fail. Our library's own code is unchecked, whatever the project's setting.
    private bool Checks(bool isChecked) => isChecked && function.CalledAt is null;

    // Roslyn's IsChecked misses some conversions that .NET checks: those of enums and tuples, that of a foreach
    // variable, and that of the result of `<<=`. So for those this asks what C# does, which is the text around them.
    private bool ChecksAt(SyntaxNode node) => Checks(
        node.FirstAncestorOrSelf<SyntaxNode>(each => each is CheckedExpressionSyntax or CheckedStatementSyntax)
            is { } context
            ? context.Kind() is SyntaxKind.CheckedExpression or SyntaxKind.CheckedStatement
            : translation.Sources.ModelOf(node).Compilation.Options.CheckOverflow);

    private NumberType NumberOf(Value operand) =>
        Cpp(operand.Type) as NumberType ??
            throw Unsupported("this operator on an array", "compare its elements or its length");

    private Value Unary(IUnaryOperation unary)
    {
        if (unary.OperatorMethod is { } method)
        {
            return Operator(method, unary.ConstrainedToType, [Evaluate(unary.Operand)]);
        }

        _ = Cpp(TypeOf(unary));
        Value operand = Evaluate(unary.Operand);
        return unary.OperatorKind switch
        {
            UnaryOperatorKind.Not => Not(operand),
            UnaryOperatorKind.Minus => Negate(operand, Checks(unary.IsChecked)),
            UnaryOperatorKind.BitwiseNegation => Complement(operand),
            _ => operand.Copy(),
        };
    }

    private Value Negate(Value operand, bool isChecked) => NumberOf(operand).Kind == NumberKind.Real
        ? new($"-{operand.Operand}", operand.Type) { IsCompound = true }
        : Arithmetic(Kind.Subtract, Literal(0, operand.Type), operand, isChecked);

    private Value Complement(Value operand) => NumberOf(operand).IsInteger
        ? Narrowed($"~{operand.Operand}", operand.Type)
        : throw Unsupported("bitwise operators on floating point", "use BitConverter");

    // C++ makes an int of a narrower operand. C# does too, but for enums, bools and generic maths.
    private Value Narrowed(string text, ITypeSymbol type) =>
        Cpp(type) is NumberType { Size: < 4 } narrow
            ? new($"{narrow.Name}({text})", type)
            : new(text, type) { IsCompound = true };

    private Value Binary(IBinaryOperation binary)
    {
        if (binary is { LeftOperand: ITypeOfOperation a, RightOperand: ITypeOfOperation b })
        {
            (ITypeSymbol x, ITypeSymbol y) = (function.Types.Apply(a.TypeOperand), function.Types.Apply(b.TypeOperand));
            _ = Cpp(a.TypeOperand is ITypeParameterSymbol ? x : b.TypeOperand is ITypeParameterSymbol ? y : Int);
            return Literal(AreSame(x, y) == (binary.OperatorKind == Kind.Equals), Bool);
        }

        if (binary.OperatorKind is Kind.ConditionalAnd or Kind.ConditionalOr)
        {
            bool isAnd = binary.OperatorKind == Kind.ConditionalAnd;
            return binary.OperatorMethod is null
                ? ShortCircuit(Evaluate(binary.LeftOperand), () => Evaluate(binary.RightOperand), isAnd)
                : throw Unsupported("'&&' or '||' on a struct", "write '&' or '|'");
        }

        Value[] operands = InOrder([binary.LeftOperand, binary.RightOperand]);
        bool isChecked = Checks(binary.IsChecked);
        return binary.OperatorMethod is { } method
            ? Operator(method, binary.ConstrainedToType, operands)
            : Arithmetic(binary.OperatorKind, operands[0], operands[1], isChecked) with { Type = TypeOf(binary) };
    }

    /// <summary>Applies an operator to operands of one type, but for a shift's count.</summary>
    private Value Arithmetic(Kind kind, Value a, Value b, bool isChecked = false)
    {
        NumberType number = NumberOf(a);
        // Roslyn gives no kind to an operator that does not apply to its operands.
        string sign = Operators.TryGetValue(kind, out var known) ? known.Sign : throw Refusal.OfBrokenCode;
        string plain = $"{a.Operand} {sign} {b.Operand}";
        Value Call(string name) => new($"{name}({a.Text}, {b.Text})", a.Type);
        string? wrapping = kind switch { Kind.Add => "add", Kind.Subtract => "sub", Kind.Multiply => "mul", _ => null };
        return kind switch
        {
            >= Kind.Equals and <= Kind.GreaterThan => new(plain, Bool) { IsCompound = true },
            Kind.And or Kind.Or or Kind.ExclusiveOr when number.Kind == NumberKind.Real =>
                throw Unsupported("bitwise operators on floating point", "use BitConverter"),
            Kind.Remainder when number.Kind == NumberKind.Real => Call("std::fmod"),
            _ when number.Kind == NumberKind.Real => Narrowed(plain, a.Type),
            _ when IsShift(kind) => Shift(kind, a, b),
            _ when wrapping is not null && isChecked => Call("cs::checked_" + wrapping),
            Kind.Add or Kind.Subtract when a.Coordinate is not null && number == NumberType.Int =>
                Call("cs::" + wrapping) with
                {
                    AsLong = Beside(a, kind == Kind.Add ? b.Text : $"-std::int64_t({b.Text})"),
                },
            _ when wrapping is not null && (number.Kind == NumberKind.Signed || number.Size < 4) =>
                Call("cs::" + wrapping),
            Kind.Divide or Kind.Remainder when b.Constant is null ||
                System.Convert.ToDecimal(b.Constant is char c ? (int)c : b.Constant, null) is 0 or -1 =>
                Call(kind == Kind.Divide ? "cs::div" : "cs::rem"),
            _ => Narrowed(plain, a.Type),
        };
    }

    // C# takes only the low bits of the count.
    private Value Shift(Kind kind, Value a, Value count)
    {
        NumberType number = NumberOf(a);
        int mask = (8 * number.Size) - 1;
        string bits = count.Constant is int known ? $"{known & mask}" : $"({count.Operand} & {mask})";
        return kind == Kind.UnsignedRightShift && number.Kind == NumberKind.Signed
            ? new($"{number.Name}({number.UnsignedName}({a.Text}) >> {bits})", a.Type)
            : Narrowed($"{a.Operand} {Operators[kind].Sign} {bits}", a.Type);
    }

    /// <summary>
    /// Applies an operator that generic maths has called on a number, or returns null for any other name.
    /// </summary>
    private Value? NumberOperator(string method, Value[] operands)
    {
        bool isChecked = Checks(method.StartsWith("op_Checked", StringComparison.Ordinal));
        string name = method.Replace("op_Checked", "").Replace("op_", "");
        Value a = operands[0];
        return name switch
        {
            "UnaryNegation" => Negate(a, isChecked),
            "UnaryPlus" => a.Copy(),
            "OnesComplement" => Complement(a),
            "Increment" or "Decrement" =>
                Arithmetic(name == "Increment" ? Kind.Add : Kind.Subtract, a, Literal(1, a.Type), isChecked),
            _ => Operators.Where(each => each.Value.Method == name)
                .Select(each => Arithmetic(each.Key, a, operands[1], isChecked)).FirstOrDefault(),
        };
    }

    private Value TupleComparison(ITupleBinaryOperation comparison)
    {
        Value[] tuples = [.. InOrder([comparison.LeftOperand, comparison.RightOperand]).Select(Hold)];
        return Compare(tuples[0], tuples[1], comparison.OperatorKind);
    }

    private Value Compare(Value a, Value b, Kind kind)
    {
        if (a.Type.IsTupleType && b.Type.IsTupleType)
        {
            Value[] left = Fields(a), right = Fields(b);
            return Enumerable.Range(0, left.Length).Aggregate(
                Literal(kind == Kind.Equals, Bool),
                (soFar, k) => ShortCircuit(soFar, () => Compare(left[k], right[k], kind), kind == Kind.Equals));
        }

        if (!AreSame(a.Type, b.Type))
        {
            throw Unsupported("'==' on tuples whose elements differ in type", "compare the elements");
        }

        return Cpp(a.Type) is NumberType ? Arithmetic(kind, a, b)
            : MethodOf(a.Type, "op_" + Operators[kind].Method, 2) is { } method ? Operator(method, null, [a, b])
            : throw Unsupported("'==' on this tuple", "compare the elements");
    }

    // Finds a method all of whose parameters have the type that declares it.
    private static IMethodSymbol? MethodOf(ITypeSymbol type, string name, int parameters) =>
        type.GetMembers(name).OfType<IMethodSymbol>().FirstOrDefault(each =>
            each.Parameters.Length == parameters && each.Parameters.All(parameter => AreSame(parameter.Type, type)));
}
