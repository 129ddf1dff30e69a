// A function as a whole: its head, its parameters, and what a constructor does before its body.
namespace KernelBind.Generator;

internal sealed partial class FunctionWriter
{
    private bool IsConstructor => function.Symbol.MethodKind == MethodKind.Constructor;

    public void WriteFunction()
    {
        IMethodSymbol method = function.Symbol;
        SyntaxNode syntax = function.Definition.DeclaringSyntaxReferences[0].GetSyntax();
        MoveTo(syntax is MethodDeclarationSyntax declaration ? declaration.ReturnType : syntax);
        Place start = _place;
        if (!method.IsStatic && method.MethodKind is not (MethodKind.LocalFunction or MethodKind.AnonymousFunction) &&
            method.ContainingType.IsValueType)
        {
            function.Self ??=
                new Variable("self", method.ContainingType, function, IsConstructor ? RefKind.None : RefKind.Ref)
                {
                    IsReadOnly = method.IsReadOnly && !IsConstructor && !method.IsInitOnly,
                };
        }

        Variable[] parameters = [.. function.Definition.Parameters.Select(VariableOf)];
        Variable[] all =
            [.. function.Self is { } self && !IsConstructor ? [self] : Array.Empty<Variable>(), .. parameters];
        Array.ForEach(all, each => NameOf(each));
        IOperation? body = syntax is TypeDeclarationSyntax ? null : BodyOf(syntax);
        if (IsConstructor)
        {
            WriteConstructor(body, parameters);
        }
        else
        {
            WriteBody(body ?? throw NoSource(method));
        }

        // A lambda's symbol still has the type parameters of the method around it.
        ITypeSymbol returned = method.MethodKind == MethodKind.AnonymousFunction
            ? function.Types.Apply(method.ReturnType)
            : method.ReturnType;
        string result = IsConstructor ? Cpp(method.ContainingType).Name
            : method.ReturnsVoid ? "void"
            : (method.ReturnsByRefReadonly ? "const " : "") + Cpp(returned).Name +
                (method.RefKind != RefKind.None ? "&" : "");
        Finish(
            $"{result} {function.Name}({string.Join(", ", all.Concat(function.Lifted).Select(AsParameter))})", start);
    }

    private static Refusal NoSource(IMethodSymbol method) => new(
        Rules.NoSource,
        $"A kernel cannot call '{KnownNames.Shown(method)}', whose source it cannot see; call it before the kernel " +
        "and pass the result, or write it in this project or in a referenced one that uses the package KernelBind");

    private IOperation? BodyOf(SyntaxNode syntax) =>
        function.Symbol.IsAsync
            ? throw Unsupported("'async'", "await outside the kernel")
            : translation.Sources.ModelOf(syntax).GetOperation(syntax) switch
            {
                ILocalFunctionOperation local => local.Body,
                IAnonymousFunctionOperation lambda => lambda.Body,
                IMethodBodyOperation method => method.BlockBody ?? method.ExpressionBody,
                var other => other,
            };

    private void WriteBody(IOperation body)
    {
        _hasLabels = body.Descendants().Any(each => each is ILabeledOperation);
        Statement(body);
        if (_code.Count > 0 && _code[_code.Count - 1].Text == "return;")
        {
            _code.RemoveAt(_code.Count - 1);
        }
    }

    private void Finish(string head, Place start)
    {
        CheckLifetimes();
        function.Code = [new Line(head + " {", start), .. _hoisted, .. _code, new Line("}")];
    }

    private string AsParameter(Variable variable)
    {
        bool isLifted = variable.Function != function;
        string form = isLifted && variable.IsAssigned ? "{0}&"
            : variable == function.Self ? (variable.IsAssigned ? "{0}&" : "const {0}&")
            : variable.IsReference && !isLifted ? (variable.IsReadOnly ? "const {0}&" : "{0}&")
            : "{0}";
        return $"{form.Replace("{0}", DeclaredType(variable))} {NameOf(variable)}";
    }

    private void WriteConstructor(IOperation? operation, Variable[] parameters)
    {
        var body = operation as IConstructorBodyOperation;
        Value self = Reference(function.Self!);
        NoteWrite(self);
        Hoist($"{Cpp(self.Type).Name} {self.Text}{{}};");
        // Unless the struct declares a constructor without parameters, `this()` only runs the fields' initialisers.
        if (body?.Initializer is IExpressionStatementOperation
            {
                Operation: IInvocationOperation { TargetMethod.IsImplicitlyDeclared: false } chained,
            })
        {
            Store(self, Construct(function.Types.Apply(chained.TargetMethod), chained.Arguments));
        }
        else
        {
            InitialiseFields(self, parameters);
        }

        if ((body?.BlockBody ?? body?.ExpressionBody) is { } block)
        {
            WriteBody(block);
        }

        if (_code.Count == 0 || _code[_code.Count - 1].Text != $"return {self.Text};")
        {
            Emit($"return {self.Text};");
        }
    }

    private void InitialiseFields(Value self, Variable[] parameters)
    {
        var type = (StructType)Cpp(self.Type);
        foreach (Variable parameter in parameters)
        {
            if (IsPrimary(function.Definition) && type.Find(TypeTable.CaptureField(parameter.Name)) is { } field)
            {
                Store(Member(self, field), Reference(parameter));
            }
        }

        foreach (IFieldSymbol field in self.Type.OriginalDefinition.GetMembers().OfType<IFieldSymbol>()
            .Where(each => !each.IsStatic))
        {
            SyntaxNode? syntax = (field.AssociatedSymbol ?? field).DeclaringSyntaxReferences
                .FirstOrDefault()?.GetSyntax();
            SyntaxNode? otherPart = (field.AssociatedSymbol as IPropertySymbol)?.PartialImplementationPart
                ?.DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax();
            var clause = (syntax as VariableDeclaratorSyntax)?.Initializer ??
                (syntax as PropertyDeclarationSyntax)?.Initializer ??
                (otherPart as PropertyDeclarationSyntax)?.Initializer;
            if (clause is not null &&
                translation.Sources.ModelOf(clause).GetOperation(clause) is ISymbolInitializerOperation given)
            {
                MoveTo(clause);
                Store(Member(self, type.Find(field.Name)!), Evaluate(given.Value));
            }
            else if (syntax is ParameterSyntax && field.AssociatedSymbol is { } positional)
            {
                // A record's other constructors must call the primary one, so only broken code lacks the parameter.
                Variable parameter =
                    parameters.FirstOrDefault(each => each.Name == positional.Name) ?? throw Refusal.OfBrokenCode;
                Store(Member(self, type.Find(field.Name)!), Reference(parameter));
            }
        }
    }

    private static bool IsPrimary(ISymbol method) =>
        method is IMethodSymbol { MethodKind: MethodKind.Constructor } &&
        method.DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax() is TypeDeclarationSyntax;
}
