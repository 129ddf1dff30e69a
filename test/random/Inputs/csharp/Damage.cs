using Microsoft.CodeAnalysis.Text;

namespace KernelBind.Tests;

/// <summary>Makes one random change to a kernel or to what it uses. Most leave it valid C#.</summary>
internal sealed class Damage(SemanticModel model, Random chance)
{
    private readonly SyntaxNode _root = model.SyntaxTree.GetRoot();
    private readonly SyntaxNode[] _nodes = [.. Reached(model).SelectMany(each => each.DescendantNodesAndSelf())];

    /// <summary>Returns the changed text, or the same if earlier damage has left no kernel.</summary>
    public string Apply()
    {
        SourceText before = model.SyntaxTree.GetText(), after = before;
        while (_nodes.Length > 0 && after.ContentEquals(before))
        {
            after = before.WithChanges(Draw());
        }

        return after.ToString();
    }

    // Empty if the kind of change that was drawn has no place.
    private IEnumerable<TextChange> Draw() => chance.Next(20) switch
    {
        < 6 => ChangeExpression(),
        < 10 => Change(Nodes<StatementSyntax>().Where(CanBeWrapped), Forms.Statements),
        < 12 => AddUse(),
        < 14 => ChangeToken(),
        14 => Rename(),
        15 => Change(Nodes<LiteralExpressionSyntax>().Where(each => each.Token.Value is int), Forms.Numbers),
        16 => Insert(Nodes<TypeDeclarationSyntax>().Select(each => each.CloseBraceToken.SpanStart), Forms.Members),
        17 => Insert(
            Nodes<MethodDeclarationSyntax>().Where(each => each.ParameterList.Parameters.Any())
                .Select(each => each.ParameterList.CloseParenToken.SpanStart),
            [.. Forms.Parameters.Select(each => ", " + each)]),
        18 => Insert(Nodes<MemberDeclarationSyntax>().Select(each => each.SpanStart), Forms.Attributes),
        _ => Some(Tokens()).Select(token => new TextChange(token.Span, OneOf(Forms.Strays))),
    };

    // The kernels, and the declarations in this file that they name, directly or not.
    private static HashSet<SyntaxNode> Reached(SemanticModel model)
    {
        var reached = new HashSet<SyntaxNode>();
        var waiting = new Queue<SyntaxNode>(model.SyntaxTree.GetRoot().DescendantNodes().Where(node =>
            (node is InvocationExpressionSyntax call && Build.RunsKernel(model, call)) || Seeds.IsKernelMethod(node)));
        while (waiting.TryDequeue(out SyntaxNode? node))
        {
            if (node.SyntaxTree == model.SyntaxTree && reached.Add(node))
            {
                node.DescendantNodes().OfType<SimpleNameSyntax>().Select(name => model.GetSymbolInfo(name).Symbol)
                    .Where(symbol => symbol is IMethodSymbol or ITypeSymbol { IsValueType: true })
                    .SelectMany(symbol => symbol!.DeclaringSyntaxReferences).ToList()
                    .ForEach(reference => waiting.Enqueue(reference.GetSyntax()));
            }
        }

        return reached;
    }

    private static bool CanBeWrapped(StatementSyntax statement) =>
        statement is not (LocalDeclarationStatementSyntax or LocalFunctionStatementSyntax or BlockSyntax
            or ReturnStatementSyntax or LabeledStatementSyntax);

    private IEnumerable<T> Nodes<T>() => _nodes.OfType<T>();

    private IEnumerable<SyntaxToken> Tokens() => _nodes.SelectMany(each => each.ChildTokens());

    private T OneOf<T>(T[] all) => all[chance.Next(all.Length)];

    // One at random, or none if there is none.
    private T[] Some<T>(IEnumerable<T> all) => all.ToArray() is { Length: > 0 } array ? [OneOf(array)] : [];

    private string Fill(string form, SyntaxNode node) => form
        .Replace("¤", model.GetTypeInfo(node).Type?.ToDisplayString()).Replace("§", node.ToString());

    private IEnumerable<TextChange> Change(IEnumerable<SyntaxNode> nodes, string[] forms) =>
        Some(nodes).Select(node => new TextChange(node.Span, Fill(OneOf(forms), node)));

    private IEnumerable<TextChange> Insert(IEnumerable<int> places, string[] forms) =>
        Some(places).Select(place => new TextChange(new(place, 0), OneOf(forms)));

    private IEnumerable<TextChange> ChangeExpression() => Change(
        Nodes<ExpressionSyntax>().Where(node =>
            (node.Parent is ArgumentSyntax { RefKindKeyword.RawKind: 0 } or BinaryExpressionSyntax
                or EqualsValueClauseSyntax or ReturnStatementSyntax or ArrowExpressionClauseSyntax
                or ConditionalExpressionSyntax || (node.Parent as AssignmentExpressionSyntax)?.Right == node) &&
            model.GetTypeInfo(node).Type is { SpecialType: not SpecialType.System_Void, IsRefLikeType: false }),
        Forms.Expressions);

    private IEnumerable<TextChange> AddUse() =>
        from statement in Some(Nodes<StatementSyntax>().Where(each => each.Parent is BlockSyntax))
        from name in Some(statement.DescendantNodes().OfType<IdentifierNameSyntax>().Where(each =>
            model.GetSymbolInfo(each).Symbol is ILocalSymbol or IParameterSymbol))
        select new TextChange(new(statement.Span.End, 0), Fill(OneOf(Forms.Uses), name));

    private IEnumerable<TextChange> ChangeToken() =>
        from token in Some(Tokens().Where(token =>
            token.Parent is not TypeArgumentListSyntax and not EqualsValueClauseSyntax &&
            Forms.Alike.Any(each => each.Contains(token.Text))))
        select new TextChange(token.Span, OneOf(Forms.Alike.First(each => each.Contains(token.Text))));

    private IEnumerable<TextChange> Rename() =>
        from old in Some(Tokens().Where(token =>
            token.IsKind(SyntaxKind.IdentifierToken) && token.Parent is not ExpressionSyntax))
        let name = OneOf(Forms.Names)
        from token in _root.DescendantTokens()
        where token.Text == old.Text
        select new TextChange(token.Span, name);
}
