using System.Collections.Immutable;
using System.Diagnostics.CodeAnalysis;
using KernelBind.Generator;
using Microsoft.CodeAnalysis.Diagnostics;

namespace KernelBind.Tests;

/// <summary>What the generator or an analyzer must never do.</summary>
internal sealed class Failure(string message) : Exception(message);

/// <summary>Runs the generator, the analyzers and the compiler on a project, as a build would.</summary>
internal static class Build
{
    public const string Translated = "translated";

    private const string Usings = "global using System; global using System.Collections.Generic; " +
        "global using System.IO; global using System.Linq; global using System.Threading; " +
        "global using System.Threading.Tasks; global using KernelBind;";

    // Each further one would make every compilation slower.
    private const string Assemblies = "System.Runtime System.Collections System.Console System.Linq System.Memory " +
        "System.Numerics.Vectors System.Runtime.Numerics System.Runtime.InteropServices System.Threading " +
        "System.Threading.Thread System.Threading.Tasks.Parallel System.Diagnostics.TraceSource " +
        "System.Linq.Expressions Microsoft.CSharp";

    private static readonly CSharpParseOptions Language =
        CSharpParseOptions.Default.WithFeatures([new("InterceptorsNamespaces", "KernelBind.Generated")]);

    public static CSharpCompilation Empty { get; } = CSharpCompilation.Create(
        "Damaged", [Parse(Usings, "Usings.cs")],
        Assemblies.Split(' ').Select(name => Path.Combine(ReferencePack(), name + ".dll"))
            .Append(typeof(Offload).Assembly.Location).Select(path => MetadataReference.CreateFromFile(path)),
        new(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true, concurrentBuild: false));

    public static SyntaxTree Parse(string text, string name) =>
        CSharpSyntaxTree.ParseText(text, Language, "/project/" + name, System.Text.Encoding.UTF8);

    public static GeneratorDriver Generate(Compilation project) => CSharpGeneratorDriver
        .Create([new KernelGenerator().AsSourceGenerator()], [], Language, new Properties()).RunGenerators(project);

    public static bool RunsKernel(SemanticModel model, InvocationExpressionSyntax call) =>
        (call.Expression as MemberAccessExpressionSyntax)?.Expression is IdentifierNameSyntax receiver &&
        receiver.Identifier.Text == "Offload" &&
        model.GetSymbolInfo(call).Symbol is IMethodSymbol { Name: not "SumOf" } method &&
        method.Parameters.Any(each => each.Type.TypeKind == TypeKind.Delegate);

    /// <summary>Returns what became of the project, and the C++ sources by name.</summary>
    public static (string Outcome, Dictionary<string, string> Sources) Check(Compilation project)
    {
        GeneratorRunResult run = Generate(project).GetRunResult().Results.Single();
        if (run.Exception is not null)
        {
            return RoslynThrows(project)
                ? ("makes Roslyn itself throw", [])
                : throw new Failure($"the generator threw {run.Exception}");
        }

        Compilation whole = project.AddSyntaxTrees(run.GeneratedSources.Select(each => each.SyntaxTree));
        ImmutableArray<Diagnostic> refusals = Analyze(whole);
        Diagnostic[] errors =
            [.. whole.Emit(Stream.Null).Diagnostics.Where(each => each.Severity == DiagnosticSeverity.Error)];
        if (errors.Any(each => each.Location.SourceTree is not { } tree || project.ContainsSyntaxTree(tree)))
        {
            return ("refused by the C# compiler", []);
        }

        if (errors.Length > 0)
        {
            throw new Failure($"the generated C# does not compile: {errors[0]}");
        }

        if (refusals.IsEmpty && FindLeftOut(whole.GetSemanticModel(project.SyntaxTrees.Last())) is { } call)
        {
            throw new Failure($"a kernel was left out with no error, at {call.GetLocation().GetLineSpan()}");
        }

        return !refusals.IsEmpty ? ("refused by an analyzer", []) : (Translated, run.GeneratedSources
            .Where(each => Path.HasExtension(each.HintName[..^3]) && !each.HintName.EndsWith(".g.cs"))
            .ToDictionary(each => each.HintName[..^3], each => each.SourceText.ToString()));
    }

    // Roslyn cannot bind some broken code even with no generator, and then whoever asks it about that code fails too.
    private static bool RoslynThrows(Compilation project)
    {
        try
        {
            project.GetDiagnostics();
            return false;
        }
        catch (InvalidOperationException)
        {
            return true;
        }
    }

    private static InvocationExpressionSyntax? FindLeftOut(SemanticModel model) =>
        model.SyntaxTree.GetRoot().DescendantNodes().OfType<InvocationExpressionSyntax>()
            .FirstOrDefault(call => RunsKernel(model, call) && model.GetInterceptorMethod(call) is null);

    private static ImmutableArray<Diagnostic> Analyze(Compilation whole)
    {
        Exception? thrown = null;
        var options = new CompilationWithAnalyzersOptions(
            new AnalyzerOptions([], new Properties()), (exception, _, _) => thrown = exception,
            concurrentAnalysis: false, logAnalyzerExecutionTime: false);
        ImmutableArray<Diagnostic> found = whole
            .WithAnalyzers([new KernelAnalyzer(), new MappedTypeAnalyzer()], options)
            .GetAnalyzerDiagnosticsAsync().Result;
        return thrown is null ? found : throw new Failure($"an analyzer threw {thrown}");
    }

    private static string ReferencePack()
    {
        int major = Environment.Version.Major;
        string[] packs = Directory.GetDirectories((string)AppContext.GetData("ReferencePacks")!, $"{major}.*");
        return Path.Combine(packs.Max()!, "ref", $"net{major}.0");
    }

    // What KernelBind.CSharp.targets would tell the compiler.
    private sealed class Properties : AnalyzerConfigOptionsProvider
    {
        public override AnalyzerConfigOptions GlobalOptions { get; } = new Values();

        public override AnalyzerConfigOptions GetOptions(SyntaxTree tree) => GlobalOptions;

        public override AnalyzerConfigOptions GetOptions(AdditionalText textFile) => GlobalOptions;

        private sealed class Values : AnalyzerConfigOptions
        {
            public override bool TryGetValue(string key, [NotNullWhen(true)] out string? value) => (value = key switch
            {
                "build_property._OffloadName" => "damaged_cs",
                "build_property._OffloadFolder" => "/project",
                _ => null,
            }) is not null;
        }
    }
}
