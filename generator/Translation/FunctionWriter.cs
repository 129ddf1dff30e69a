namespace KernelBind.Generator;

/// <summary>Writes one function as C++, from the operations that Roslyn has bound.</summary>
/// <remarks>
/// C# evaluates operands from left to right, and C++ in any order. So every effect becomes a statement, and what is
/// left of an expression (a <see cref="Value"/>) has none. Where a later operand needs statements, the earlier ones are
/// first held in temporaries. Code without such operands keeps its shape.
/// <para>
/// The class has a file for each part of C#. Start at Statements or Expressions, which choose among the others.
/// </para>
/// </remarks>
internal sealed partial class FunctionWriter(Translation translation, Function function)
{
    private readonly NameScope _names = new(translation.Names);

    // Declarations for the top of the function, where no jump can pass them and no block can end their life.
    private readonly List<Line> _hoisted = [];
    private List<Line> _code = [];
    private Place _place = function.CalledAt ?? new("", 0);

    private Compilation Compilation => translation.Sources.Compilation;

    private ITypeSymbol Bool => Compilation.GetSpecialType(SpecialType.System_Boolean);

    private ITypeSymbol Int => Compilation.GetSpecialType(SpecialType.System_Int32);

    private ITypeSymbol Long => Compilation.GetSpecialType(SpecialType.System_Int64);

    private Value Nothing => new("", Compilation.GetSpecialType(SpecialType.System_Void)) { IsStable = true };

    private static string List(IEnumerable<Value> values) => string.Join(", ", values.Select(each => each.Text));

    private static bool AreSame(ITypeSymbol a, ITypeSymbol b) => KnownNames.AreSame(a, b);

    private static Refusal Unsupported(string what, string fix) =>
        new(Rules.Construct, $"A kernel cannot use {what}; {fix}");

    private CppType Cpp(ITypeSymbol type) => translation.Types.Of(type);

    private ITypeSymbol TypeOf(IOperation operation) => function.Types.Apply(operation.Type);

    private Value Literal(object constant, ITypeSymbol type)
    {
        string text = Literals.Of(constant, (NumberType)Cpp(type));
        return new(text, type) { Constant = constant, IsStable = true, IsCompound = text[0] == '-' };
    }

    private Value Default(ITypeSymbol type) =>
        Cpp(type) is NumberType
            ? Literal(0, type) with { Constant = null }
            : new(Cpp(type).Default, type) { IsStable = true };

    private void Emit(string text) => _code.Add(new Line(text, text == "}" ? null : _place));

    private void EmitEffect(string expression) => _code.Add(new Line(expression + ";", _place, IsExpression: true));

    private void Hoist(string text) => _hoisted.Add(new Line(text, _place));

    private void EmitBlock(string head, IEnumerable<Line> body)
    {
        Emit((head + " {").TrimStart());
        _code.AddRange(body);
        Emit("}");
    }

    private void EmitIf(Value condition, List<Line> then, List<Line> otherwise)
    {
        EmitBlock($"if ({condition.Text})", then);
        if (otherwise.Count > 0)
        {
            _code[_code.Count - 1] = new Line("} else {");
            _code.AddRange(otherwise);
            Emit("}");
        }
    }

    /// <summary>Returns the statements that an action writes, and does not add them to the function.</summary>
    private List<Line> Aside(Action write)
    {
        (List<Line> outer, Place place) = (_code, _place);
        _code = [];
        write();
        (List<Line> written, _code, _place) = (_code, outer, place);
        return written;
    }

    private (List<Line> Code, Value Value) Aside(Func<Value> evaluate)
    {
        Value value = Nothing;
        return (Aside(() => { value = evaluate(); }), value);
    }

    /// <summary>Evaluates operands in C#'s order.</summary>
    private Value[] InOrder(params Func<Value>[] operands)
    {
        var parts = operands.Select(operand => Aside(operand)).ToList();
        int lastWithCode = parts.FindLastIndex(part => part.Code.Count > 0);
        var values = new Value[parts.Count];
        for (int k = 0; k < parts.Count; k++)
        {
            _code.AddRange(parts[k].Code);
            values[k] = k < lastWithCode ? Hold(parts[k].Value) : parts[k].Value;
        }

        return values;
    }

    private Value[] InOrder(IEnumerable<IOperation> operands) =>
        InOrder([.. operands.Select(Func<Value> (operand) => () => Evaluate(operand))]);

    /// <summary>Returns an operand in a form that later statements cannot change.</summary>
    private Value Hold(Value value)
    {
        if (!value.IsReference)
        {
            return value.IsStable ? value.Copy() : Temporary(value);
        }

        if (value.Storage is not { IsFixed: false } storage)
        {
            return value;
        }

        string name = _names.Claim("t");
        Emit($"auto& {name} = {value.Text};");
        return value with { Text = name, IsCompound = false, Storage = storage with { IsFixed = true } };
    }

    private Value Temporary(Value value)
    {
        string name = _names.Claim("t");
        Emit($"{(Cpp(value.Type) is ViewType ? "auto" : Cpp(value.Type).Name)} {name} = {value.Text};");
        return value.Copy() with { Text = name, IsCompound = false, IsStable = true, AsLong = null };
    }

    /// <summary>Returns a copy that can be changed, as a struct is while its initialiser or its method runs.</summary>
    private Value Scratch(Value value)
    {
        string name = _names.Claim("t");
        Emit($"{Cpp(value.Type).Name} {name} = {Escape(value).Text};");
        var variable = new Variable(name, value.Type, function) { IsAssigned = { Holds = true } };
        return new(name, value.Type) { IsReference = true, Storage = new Storage(variable) };
    }

    private void MoveTo(SyntaxNode node) => _place = function.CalledAt ?? translation.Sources.PlaceOf(node);
}
