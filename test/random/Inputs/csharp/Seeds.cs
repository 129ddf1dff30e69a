namespace KernelBind.Tests;

/// <summary>The programs that are damaged: each test of test/offload/suite, with all that it may use.</summary>
internal sealed class Seeds
{
    // The harness is compiled once. It names a class that the tool would generate.
    private const string ForHarness = """
        [assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Damaged")]
        namespace KernelBind.Tests;
        static class Kernels { public static ComputeDevice Device => Offload.Device; }
        """;

    private readonly Compilation _shared;
    private readonly MethodDeclarationSyntax[] _methods;

    public Seeds(string tests)
    {
        SyntaxTree Read(string path) =>
            Build.Parse(File.ReadAllText(Path.Combine(tests, path)), Path.GetFileName(path));
        string[] harness = ["Check.cs", "Data.cs", "Runner.cs"];
        using var compiled = new MemoryStream();
        var result = Build.Empty.WithAssemblyName("Harness")
            .AddSyntaxTrees(harness.Select(name => Read("runtime/suite/Harness/" + name)))
            .AddSyntaxTrees(Build.Parse(ForHarness, "ForHarness.cs")).Emit(compiled);
        if (!result.Success)
        {
            throw new InvalidOperationException(string.Join('\n', result.Diagnostics));
        }

        _shared = Build.Empty.AddReferences(MetadataReference.CreateFromImage(compiled.ToArray())).AddSyntaxTrees(
            Build.Parse(Forms.Helpers, "Odd.cs"), Read("offload/suite/Twice.cs"),
            Without(Read("offload/helpers/Helpers.cs"), CallsOffload));
        _methods =
        [
            .. Directory.GetFiles(Path.Combine(tests, "offload/suite"), "*Tests.cs").Order(StringComparer.Ordinal)
                .SelectMany(path => Read(path).GetRoot().DescendantNodes().OfType<MethodDeclarationSyntax>())
                .Where(each => IsKernelMethod(each) || (Has(each, "Test") && CallsOffload(each))),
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
        for (int changes = 1 + (chance.Next(5) / 2); changes > 0; changes--)
        {
            var damage = new Damage(_shared.AddSyntaxTrees(tree).GetSemanticModel(tree), chance);
            tree = Build.Parse(damage.Apply(), "Damaged.cs");
        }

        return _shared.AddSyntaxTrees(tree);
    }

    private static bool Has(SyntaxNode node, string attribute) => node is MethodDeclarationSyntax method &&
        method.AttributeLists.SelectMany(each => each.Attributes).Any(each => each.Name.ToString() == attribute);

    private static bool CallsOffload(MethodDeclarationSyntax method) =>
        method.DescendantNodes().OfType<InvocationExpressionSyntax>().Any(call =>
            call.Expression.ToString().StartsWith("Offload.") &&
            call.ArgumentList.Arguments.Any(each => each.Expression is LambdaExpressionSyntax));

    private static SyntaxTree Without(SyntaxTree tree, Func<MethodDeclarationSyntax, bool> isLeftOut) => Build.Parse(
        tree.GetRoot().RemoveNodes(
            tree.GetRoot().DescendantNodes().OfType<MethodDeclarationSyntax>().Where(isLeftOut),
            SyntaxRemoveOptions.KeepNoTrivia)!.ToFullString(),
        Path.GetFileName(tree.FilePath));
}
