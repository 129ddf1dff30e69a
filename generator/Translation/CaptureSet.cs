namespace KernelBind.Generator;

/// <summary>
/// What a kernel uses from outside itself: variables, fields of <c>this</c> and static read-only fields.
/// </summary>
/// <remarks>Each is read at every call, and passed as an argument.</remarks>
internal sealed class CaptureSet(SourceSet sources, IAnonymousFunctionOperation? lambda)
{
    private const string Members = "global::System.Diagnostics.CodeAnalysis.DynamicallyAccessedMemberTypes";

    private readonly Dictionary<ISymbol, Variable> _variables = new(SymbolEqualityComparer.Default);
    private readonly Dictionary<Variable, string> _arguments = [];
    private readonly SortedSet<string> _kept = new(StringComparer.Ordinal);

    /// <summary>Returns the expression that makes a variable's Capture object in the generated C#.</summary>
    public string SourceOf(Variable capture) => $"new({_arguments[capture]})";

    public EquatableArray<string> KeptTypes() => new(_kept);

    /// <summary>Captures a local variable or a parameter of the code around the lambda.</summary>
    public Variable Local(ISymbol symbol, ITypeSymbol type)
    {
        if (!_variables.TryGetValue(symbol, out Variable? variable))
        {
            CheckThatNameIsClear(symbol);
            variable = Add(symbol, symbol.Name, type, Quote(symbol.Name), isReadOnly: false);
        }

        return variable;
    }

    /// <summary>Captures a field of <c>this</c>, or a static one.</summary>
    public Variable Field(IFieldSymbol field, ITypeSymbol type)
    {
        if (_variables.TryGetValue(field.OriginalDefinition, out Variable? known))
        {
            return known;
        }

        INamedTypeSymbol owner = field.ContainingType;
        string name = field.Name.StartsWith("<", StringComparison.Ordinal) ? field.Name.Split('<', '>')[1] : field.Name;
        if (!field.IsStatic)
        {
            Keep(owner, $"{Members}.PublicFields | {Members}.NonPublicFields");
            return Add(
                field.OriginalDefinition, name, type, $"{Quote(field.Name)}, {Quote(KnownNames.InReflection(owner))}",
                field.IsReadOnly);
        }

        if (!field.IsReadOnly || owner.IsGenericType)
        {
            throw new Refusal(
                Rules.Capture,
                $"A kernel can use the static '{name}' only if it is read-only and in a type that is not generic; " +
                "copy it to a local variable, or pass it as a parameter");
        }

        // A trimmer understands this chain of calls, and keeps the field.
        const string Flags = "global::System.Reflection.BindingFlags";
        string typeName = Quote($"{KnownNames.InReflection(owner)}, {owner.ContainingAssembly.Name}");
        string found = $"global::System.Type.GetType({typeName})!" +
            $".GetField({Quote(field.Name)}, {Flags}.Static | {Flags}.Public | {Flags}.NonPublic)";
        return Add(field, name, type, found, isReadOnly: true);
    }

    private static string Quote(string text) => SymbolDisplay.FormatLiteral(text, quote: true);

    // The statement or function whose captured variables the compiler keeps in one class, or one around that.
    private static SyntaxNode? ScopeOf(ISymbol variable) =>
        variable.DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax() switch
        {
            null => null,
            CommonForEachStatementSyntax loop => loop,
            var declaration => declaration.Ancestors().FirstOrDefault(node =>
                node is BlockSyntax or SwitchStatementSyntax or ForStatementSyntax or WhileStatementSyntax
                    or CommonForEachStatementSyntax or UsingStatementSyntax or CatchClauseSyntax
                    or AnonymousFunctionExpressionSyntax or LocalFunctionStatementSyntax or CompilationUnitSyntax
                    or (MemberDeclarationSyntax and not GlobalStatementSyntax)),
        };

    private Variable Add(ISymbol symbol, string name, ITypeSymbol type, string arguments, bool isReadOnly)
    {
        var variable = new Variable(name, type, function: null) { IsReadOnly = isReadOnly };
        _arguments[variable] = arguments;
        if (!symbol.IsStatic)
        {
            // The compiler's classes for closures are nested in the type that has the lambda.
            Keep(lambda?.Symbol.ContainingType ?? throw Refusal.OfBrokenCode, $"{Members}.NonPublicNestedTypes");
        }

        return _variables[symbol] = variable;
    }

    private void Keep(INamedTypeSymbol type, string members) =>
        _kept.Add($"{members}, {Quote(KnownNames.InReflection(type, '.'))}, {Quote(type.ContainingAssembly.Name)}");

    // Refuses a variable that could be mistaken for another, as at run time the nearest captured variable of a name
    // is taken. Another of that name is harmless if the lambda is outside its scope, or if this one hides it.
    private void CheckThatNameIsClear(ISymbol variable)
    {
        SyntaxNode syntax = lambda?.Syntax ?? throw Refusal.OfBrokenCode;
        SyntaxNode? own = ScopeOf(variable);
        IOperation root = lambda;
        while (root.Parent is { } parent)
        {
            root = parent;
        }

        bool Clashes(ISymbol other) =>
            other.Name == variable.Name && !SymbolEqualityComparer.Default.Equals(other, variable) &&
            ScopeOf(other) is { } scope && scope.Contains(syntax) && !syntax.Contains(scope) &&
            (scope == own || !scope.Contains(own) || _variables.ContainsKey(other));
        var others = root.Descendants().Select(ISymbol? (each) =>
            (each as ILocalReferenceOperation)?.Local ?? (ISymbol?)(each as IParameterReferenceOperation)?.Parameter);
        if (others.OfType<ISymbol>().Any(Clashes) &&
            sources.ModelOf(syntax).AnalyzeDataFlow(syntax).Captured.Any(Clashes))
        {
            throw new Refusal(
                Rules.Capture,
                $"Two captured variables are named '{variable.Name}', and cannot be told apart; rename one");
        }
    }
}
