namespace KernelBind.Tests;

/// <summary>The programs that are damaged: each test of test/offload/suite, with all that it may use.</summary>
internal sealed class Seeds
{
    private readonly Compilation _shared;
    private readonly MethodDeclarationSyntax[] _methods;

    public Seeds(string tests)
    {
        SyntaxTree Read(string path) => Build.Parse(File.ReadAllText(Path.Combine(tests, path)), Path.GetFileName(path));
        string[] harness = ["Check.cs", "Data.cs", "Runner.cs"];
        _shared = Build.Empty.AddSyntaxTrees([
            Build.Parse(Forms.Helpers, "Odd.cs"), Read("offload/suite/Twice.cs"),
            Read("offload/helpers/Helpers.cs"),
            .. harness.Select(name => Read("runtime/suite/Harness/" + name))]);
        _methods =
        [
            .. Directory.GetFiles(Path.Combine(tests, "offload/suite"), "*Tests.cs").Order(StringComparer.Ordinal)
                .SelectMany(path => Read(path).GetRoot().DescendantNodes().OfType<MethodDeclarationSyntax>())
                .Where(HasKernel),
        ];
    }

    public static bool IsKernelMethod(SyntaxNode node) => Has(node, "Kernel");

    /// <summary>Returns a project whose last file is the damaged one.</summary>
    public Compilation Damaged(int seed)
    {
        var chance = new Random(seed);
        MethodDeclarationSyntax method = _methods[chance.Next(_methods.Length)];
        string[] named = [.. method.DescendantTokens().Select(each => each.Text)];
        SyntaxTree tree = Without(method.SyntaxTree, each =>
            each != method && (Has(each, "Test") || (IsKernelMethod(each) && !named.Contains(each.Identifier.Text))));
        for (int changes = 1 + (chance.Next(5) / 2); changes > 0;)
        {
            string text = new Damage(_shared.AddSyntaxTrees(tree).GetSemanticModel(tree), chance).Apply();
            changes = text != tree.ToString() ? changes - 1 : tree.GetDiagnostics().Any() ? 0 : changes;
            tree = Build.Parse(text, "Damaged.cs");
        }

        return _shared.AddSyntaxTrees(tree);
    }

    private static bool Has(SyntaxNode node, string attribute) => node is MethodDeclarationSyntax method &&
        method.AttributeLists.SelectMany(each => each.Attributes).Any(each => each.Name.ToString() == attribute);

    private static bool HasKernel(MethodDeclarationSyntax method) => IsKernelMethod(method) ||
        (Has(method, "Test") && method.DescendantNodes().OfType<InvocationExpressionSyntax>().Any(call =>
            call.Expression.ToString().StartsWith("Offload.") &&
            call.ArgumentList.Arguments.Any(each => each.Expression is LambdaExpressionSyntax)));

    private static SyntaxTree Without(SyntaxTree tree, Func<MethodDeclarationSyntax, bool> isLeftOut) => Build.Parse(
        tree.GetRoot().RemoveNodes(
            tree.GetRoot().DescendantNodes().OfType<MethodDeclarationSyntax>().Where(isLeftOut),
            SyntaxRemoveOptions.KeepNoTrivia)!.ToFullString(),
        Path.GetFileName(tree.FilePath));
}
