namespace KernelBind.Generator;

/// <summary>Finds the calls of Offload, and makes a kernel of each one's lambda.</summary>
internal static class LambdaReader
{
    /// <summary>A quick test by spelling, which spares the compiler from binding nearly every call.</summary>
    public static bool MayBeCall(SyntaxNode node) =>
        node is InvocationExpressionSyntax { ArgumentList.Arguments.Count: >= 2 } call &&
        ((call.Expression as MemberAccessExpressionSyntax)?.Name ?? call.Expression as SimpleNameSyntax)
            ?.Identifier.ValueText is var name && KnownNames.RunsKernel(name) &&
        MayBeOffload((call.Expression as MemberAccessExpressionSyntax)?.Expression);

    /// <summary>Tells whether a call is of Offload, even if an error in its lambda leaves it unresolved.</summary>
    public static bool IsCall(SemanticModel model, SyntaxNode call, CancellationToken token)
    {
        SymbolInfo found = model.GetSymbolInfo(call, token);
        return (found.Symbol ?? found.CandidateSymbols.FirstOrDefault()) is IMethodSymbol method &&
            KnownNames.Of(method.ContainingType) == KnownNames.Offload;
    }

    public static Reading Read(InvocationExpressionSyntax syntax, SourceSet sources, CancellationToken token) =>
        LargeStack.Run(() => ReadHere(syntax, sources, token));

    private static Reading ReadHere(InvocationExpressionSyntax syntax, SourceSet sources, CancellationToken token)
    {
        try
        {
            SemanticModel model = sources.ModelOf(syntax);
            var call = model.GetOperation(syntax, token) as IInvocationOperation ?? throw Refusal.OfBrokenCode;
            IMethodSymbol method = call.TargetMethod;
            IAnonymousFunctionOperation lambda = LambdaOf(call, sources);
            var translation = new Translation(sources, lambda.Symbol, lambda, token);
            KernelRange range = method.Name == "Launch"
                ? new KernelRange.Blocks()
                : new KernelRange.Counted(lambda.Symbol.Parameters.Length);
            NativeKernel native =
                translation.Run(NameFor(lambda.Symbol), range, method.ReturnsVoid ? null : method.Name);

#pragma warning disable RSEXPERIMENTAL002 // Stable from the SDK 9.0.200 on, and the same before.
            InterceptableLocation where = model.GetInterceptableLocation(syntax, token) ?? throw Refusal.OfBrokenCode;
            string location = $"{where.Version}, \"{where.Data}\"";
#pragma warning restore RSEXPERIMENTAL002
            var parameters = method.Parameters.Take(method.Parameters.Length - 1)
                .Select(each => new Parameter(KnownNames.InCSharp(each.Type), each.Name));
            var site = new CallSite.Lambda(
                location, OwnerOf(lambda.Symbol), method.Name, KnownNames.InCSharp(method.ReturnType), new(parameters),
                translation.Captures.KeptTypes())
            {
                IndexedNumber =
                    method.Name is "ArgMin" or "ArgMax" ? KnownNames.InCSharp(method.TypeArguments[0]) : null,
            };
            return new([new KernelModel(site, native)]);
        }
        catch (Refusal refusal)
        {
            return new([], refusal);
        }
    }

    // A type, or an alias of one, is a plain or a dotted name. Nothing at all stands before a method of `using static`.
    private static bool MayBeOffload(ExpressionSyntax? receiver) =>
        receiver is null or IdentifierNameSyntax or MemberAccessExpressionSyntax or AliasQualifiedNameSyntax;

    public static IAnonymousFunctionOperation LambdaOf(IInvocationOperation call, SourceSet sources)
    {
        IArgumentOperation body = call.Arguments.First(each => each.Parameter?.Type.TypeKind == TypeKind.Delegate);
        if (body.Value is IDelegateCreationOperation { Target: IAnonymousFunctionOperation lambda })
        {
            return lambda;
        }

        var refusal = new Refusal(
            Rules.Delegate,
            "A kernel is compiled with the project, so its lambda must be written at the call; " +
            "write one here, which may call a static method, as in 'i => Work(i, data)'");
        refusal.OfferPlace(body.Value.Syntax, sources);
        throw refusal;
    }

    private static string OwnerOf(ISymbol symbol) => symbol switch
    {
        IMethodSymbol { MethodKind: MethodKind.AnonymousFunction } => OwnerOf(symbol.ContainingSymbol),
        IMethodSymbol { MethodKind: MethodKind.LocalFunction } =>
            $"{symbol.Name} of {OwnerOf(symbol.ContainingSymbol)}",
        _ => symbol.ToDisplayString(),
    };

    private static string NameFor(ISymbol symbol) => symbol switch
    {
        IMethodSymbol { MethodKind: MethodKind.AnonymousFunction } => NameFor(symbol.ContainingSymbol),
        IMethodSymbol { MethodKind: MethodKind.Constructor or MethodKind.StaticConstructor } =>
            symbol.ContainingType.Name,
        _ => symbol.Name,
    };
}
