namespace KernelBind.Generator;

/// <summary>Translates one kernel, and all that it calls, to C++.</summary>
/// <remarks>
/// How a variable is declared and a function is called depends on their later uses, and functions may call each other.
/// So the whole kernel is written again until a pass learns no new <see cref="Fact"/>. The second seldom does.
/// </remarks>
/// <param name="sources">Where the code is.</param>
/// <param name="kernel">The lambda's symbol, or the instance of a [Kernel] method.</param>
/// <param name="lambda">The lambda, if it is one.</param>
/// <param name="token">Ends the work.</param>
internal sealed class Translation(
    SourceSet sources, IMethodSymbol kernel, IAnonymousFunctionOperation? lambda, CancellationToken token)
{
    private const int DeepestCalls = 200;

    private readonly Dictionary<FunctionKey, Function> _functions = [];
    private readonly Dictionary<(Function, SyntaxNode), string> _tableNames = [];
    private readonly List<Function> _written = [];
    private readonly List<Line> _tables = [];

    // The functions that are being written, each called by the one below it, and those that a recursion comes back to.
    private readonly Stack<Function> _unfinished = new();
    private readonly HashSet<Function> _reentered = [];
    private int _pass;
    private bool _hasLearnt;

    public SourceSet Sources => sources;

    public TypeTable Types { get; } = new();

    public CaptureSet Captures { get; } = new(sources, lambda);

    /// <summary>Gets the names of the kernel's namespace, which no variable may hide.</summary>
    public NameScope Names { get; } = new();

    /// <summary>
    /// Gets the fact that some thread looks at what an atomic operation did, so that their order matters.
    /// </summary>
    public Fact ObservesAtomics { get; } = new();

    /// <param name="stem">What the kernel is named after.</param>
    /// <param name="range">What it runs over. A method's range may turn out to be that of its views.</param>
    /// <param name="reduction">The method of Offload, if the lambda has a result.</param>
    public NativeKernel Run(string stem, KernelRange range, string? reduction)
    {
        var entry = new Function("", kernel, parent: null, new Substitution(sources.Compilation, kernel, parent: null));
        List<Argument> arguments;
        do
        {
            (_hasLearnt, _pass) = (false, _pass + 1);
            _written.Clear();
            _tables.Clear();
            (range, arguments) = new FunctionWriter(this, entry).WriteKernel(lambda, range, reduction);
        }
        while (_hasLearnt);

        List<Line> code =
            [.. _tables, .. ForwardDeclarations(), .. _written.SelectMany(each => each.Code), .. entry.Code];
        string text = string.Join("\n", [.. Types.Definitions, .. code.Select(line => line.Text)]);
        return new(
            $"{Generator.Names.InCpp(stem.Trim('<', '>', '$')).TrimEnd('_')}_{Generator.Names.Hash(text)}",
            entry.Code[0].From!.File, range, new(arguments), new(Types.Definitions), new(code));
    }

    public void Learn(Fact fact)
    {
        _hasLearnt |= !fact.Holds;
        fact.Holds = true;
    }

    /// <summary>Makes a function take a variable that it does not declare.</summary>
    public void Lift(Variable variable, Function into)
    {
        Learn(variable.IsLifted);
        if (!into.Lifted.Contains(variable))
        {
            into.Lifted.Add(variable);
            _hasLearnt = true;
        }
    }

    /// <summary>Returns the function for a method, written unless the caller is itself part of it.</summary>
    public Function FunctionFor(IMethodSymbol method, Function? parent, Place at)
    {
        token.ThrowIfCancellationRequested();
        bool isLibrary = sources.Library.Contains(method);
        // A function of the library that can fail has a copy for each line that calls it, to name that line.
        var key = new FunctionKey(method, parent, isLibrary && BaseLibrary.CanFail(method) ? at : null);
        if (!_functions.TryGetValue(key, out Function? function))
        {
            string name = method.MethodKind switch
            {
                MethodKind.Constructor => "New" + method.ContainingType.Name,
                MethodKind.AnonymousFunction => "Term",
                _ => method.Name,
            };
            // C has lower-case functions that a call might find too.
            name = Generator.Names.InCpp(name);
            name = Names.Claim(name.All(char.IsLower) ? name + "_" : name);
            var types = new Substitution(sources.Compilation, method, parent?.Types);
            _functions[key] = function = new Function(name, method, parent, types) { CalledAt = isLibrary ? at : null };
            _hasLearnt = true;
        }

        if (function.Pass != _pass)
        {
            function.Pass = _pass;
            _unfinished.Push(function);
            if (_unfinished.Count > DeepestCalls)
            {
                throw new Refusal(
                    Rules.Construct, "Calls nest too deeply here, or make ever new generic types; use a loop");
            }

            new FunctionWriter(this, function).WriteFunction();
            _written.Add(_unfinished.Pop());
        }
        else if (_unfinished.Skip(1).Contains(function))
        {
            _reentered.Add(function);
        }

        return function;
    }

    /// <summary>Defines a constant array, and returns its name.</summary>
    public string Table(Function function, SyntaxNode node, CppType element, IEnumerable<string> items, Place at)
    {
        if (!_tableNames.TryGetValue((function, node), out string? name))
        {
            _tableNames[(function, node)] = name = Names.Claim("table");
            _hasLearnt = true;
        }

        _tables.Add(new Line($"constexpr {element.Name} {name}[] = {{{string.Join(", ", items)}}};", at));
        return name;
    }

    // A function is written before its callers, so only one that is part of a recursion needs a declaration.
    private IEnumerable<Line> ForwardDeclarations() => _written.Where(_reentered.Contains)
        .Select(function => function.Code[0] with { Text = function.Code[0].Text.TrimEnd('{', ' ') + ";" });

    private sealed record FunctionKey(IMethodSymbol Method, Function? Parent, Place? At)
    {
        public bool Equals(FunctionKey? other) =>
            SymbolEqualityComparer.Default.Equals(Method, other?.Method) && Parent == other?.Parent && At == other?.At;

        public override int GetHashCode() => SymbolEqualityComparer.Default.GetHashCode(Method);
    }
}
