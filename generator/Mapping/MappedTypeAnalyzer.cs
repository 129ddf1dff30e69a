using System.Collections.Immutable;
using KernelBind.Interop;
using Microsoft.CodeAnalysis.Diagnostics;

namespace KernelBind.Generator;

/// <summary>Makes at build time the checks of mapped types that the bindings would make at their first use.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class MappedTypeAnalyzer : DiagnosticAnalyzer
{
    /// <inheritdoc/>
    public override ImmutableArray<DiagnosticDescriptor> SupportedDiagnostics { get; } = [Rules.MappedLayout];

    /// <inheritdoc/>
    public override void Initialize(AnalysisContext context)
    {
        context.EnableConcurrentExecution();
        context.ConfigureGeneratedCodeAnalysis(
            GeneratedCodeAnalysisFlags.Analyze | GeneratedCodeAnalysisFlags.ReportDiagnostics);
        context.RegisterSyntaxNodeAction(CheckCall, SyntaxKind.InvocationExpression);
    }

    private static object? ValueOf(ArgumentSyntax argument) =>
        (argument.Expression as LiteralExpressionSyntax)?.Token.Value;

    private static void CheckCall(SyntaxNodeAnalysisContext context)
    {
        // The test by spelling spares the compiler from binding nearly every call.
        var syntax = (InvocationExpressionSyntax)context.Node;
        if ((syntax.Expression as MemberAccessExpressionSyntax)?.Name is not { Identifier.Text: "Check", Arity: 1 } ||
            context.SemanticModel.GetSymbolInfo(syntax, context.CancellationToken).Symbol is not IMethodSymbol method ||
            KnownNames.Of(method.ContainingType) != "KernelBind.Interop.MappedType")
        {
            return;
        }

        object?[] arguments = [.. syntax.ArgumentList.Arguments.Select(ValueOf)];
        ITypeSymbol type = method.TypeArguments[0];
        int pointerSize = context.Compilation.Options.Platform is Platform.X86 or Platform.AnyCpu32BitPreferred ? 4 : 8;
        if (arguments.Length < 2 || arguments[0] is not string name || arguments[1] is not int size ||
            !type.IsUnmanagedType || DeclaredLayout.Of(type, pointerSize) is not { } layout)
        {
            return;
        }

        FlatField[] native = [.. arguments.Skip(2).OfType<string>().SelectMany(FlatField.Parse)];
        if (new LayoutComparison(native, layout.Fields).Find(name, size, type.Name, layout.Size) is var (message, path))
        {
            // A field that the compiler made is at its property or parameter.
            string outermost = path.Split('.', '[')[0];
            Location place = type.GetMembers().OfType<IFieldSymbol>()
                .Where(field => FlatField.Join("", field.Name) == outermost)
                .SelectMany(field => field.Locations).Concat(type.Locations)
                .FirstOrDefault(each => each.SourceTree is { } tree && context.Compilation.ContainsSyntaxTree(tree))
                ?? syntax.Expression.GetLocation();
            context.ReportDiagnostic(Diagnostic.Create(Rules.MappedLayout, place, message));
        }
    }
}
