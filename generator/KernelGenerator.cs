// C# -> Reading -> Translation (with Types and Library) -> Model -> Output -> C++ sources, and the C# that calls them
using System.Collections.Immutable;

namespace KernelBind.Generator;

/// <summary>Translates a project's kernels to C++, and writes the C# that runs them.</summary>
/// <remarks>It leaves out a kernel that it cannot translate. <see cref="KernelAnalyzer"/> says why.</remarks>
[Generator(LanguageNames.CSharp)]
public sealed class KernelGenerator : IIncrementalGenerator
{
    /// <inheritdoc/>
    public void Initialize(IncrementalGeneratorInitializationContext context)
    {
        var settings = context.AnalyzerConfigOptionsProvider.Select((all, _) => Settings.From(all.GlobalOptions));
        var project = StructDefaults.Add(context).Combine(context.AdditionalTextsProvider.Collect()).Combine(settings);

        // A kernel depends on helpers in any file, so each is read again after any edit. Only models that have changed
        // lead to new output.
        var lambdas = context.SyntaxProvider.CreateSyntaxProvider(
            (node, _) => LambdaReader.MayBeCall(node),
            (found, token) => LambdaReader.IsCall(found.SemanticModel, found.Node, token) ? found.Node : null);
        var methods = context.SyntaxProvider.ForAttributeWithMetadataName(
            MethodReader.Attribute, (node, _) => node is MethodDeclarationSyntax, SyntaxNode? (found, _) =>
                found.TargetNode);
        IncrementalValuesProvider<Reading> ReadAll(IncrementalValuesProvider<SyntaxNode?> nodes) =>
            nodes.Where(node => node is not null).Combine(project).Select((each, token) =>
                Read(each.Left!, each.Right.Left.Left, each.Right.Left.Right, each.Right.Right, token));

        var readings = ReadAll(lambdas).Collect().Combine(ReadAll(methods).Collect())
            .Select((both, _) => both.Left.AddRange(both.Right));
        var kernels = readings.Select(
            (all, _) => new EquatableArray<KernelModel>(WithDistinctNames(all.SelectMany(each => each.Kernels))));
        var natives = kernels.Select(
            (all, _) => new EquatableArray<NativeKernel>(all.Select(kernel => kernel.Native).OfType<NativeKernel>()));

        context.RegisterSourceOutput(kernels.Combine(settings), (output, input) =>
        {
            if (input.Left.Count > 0)
            {
                output.AddSource("Bindings.g.cs", BindingsWriter.Write(input.Left, input.Right));
            }
        });
        context.RegisterSourceOutput(
            readings.Combine(settings),
            (output, input) => StopHotReload(output, input.Right.IsInWatch ? input.Left : []));
        context.RegisterImplementationSourceOutput(natives.Combine(settings), (output, input) =>
        {
            foreach ((string name, string text) in SourcesWriter.Write(input.Left, input.Right))
            {
                output.AddSource(name, text);
            }
        });
    }

    // A kernel that is left out changes the bindings, so dotnet watch would end the program for a build that must fail.
    // Only a syntax error prevents that. Hot Reload runs no analyzer, so the kernel's own error is reported here too.
    private static void StopHotReload(SourceProductionContext output, ImmutableArray<Reading> readings)
    {
        Diagnostic[] errors = [.. readings.Select(each => each.Error).OfType<Diagnostic>()];
        Array.ForEach(errors, output.ReportDiagnostic);
        if (errors.Length > 0)
        {
            output.AddSource("Errors.g.cs", "#error A kernel has an error, so the old code is still running.\n");
        }
    }

    private static Reading Read(
        SyntaxNode node, Compilation compilation, ImmutableArray<AdditionalText> files, Settings settings,
        CancellationToken token)
    {
        if (settings.Library.Length == 0)
        {
            return new([]);
        }

        SourceSet sources = SourceSet.Of(compilation, files, settings);
        Reading reading = node is MethodDeclarationSyntax method
            ? MethodReader.Read(method, sources, token)
            : LambdaReader.Read((InvocationExpressionSyntax)node, sources, token);
        return settings.IsInWatch ? reading with { Error = reading.Refusal?.ToOwnOrCompilers(node, sources) } : reading;
    }

    // Two lambdas of one method may be the same to the letter, and still need their own lines in messages.
    private static IEnumerable<KernelModel> WithDistinctNames(IEnumerable<KernelModel> kernels)
    {
        var names = new NameScope();
        return kernels.Select(kernel =>
            kernel.Native is { } native
                ? kernel with { Native = native with { Name = names.Claim(native.Name) } }
                : kernel);
    }
}
