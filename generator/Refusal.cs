namespace KernelBind.Generator;

/// <summary>Ends the translation of a kernel at the first thing that cannot be translated.</summary>
/// <param name="rule">The error to report, or null where the C# compiler reports one of its own.</param>
/// <param name="message">What is wrong, and the fix.</param>
internal sealed class Refusal(DiagnosticDescriptor? rule, string message) : Exception(message)
{
    private Location? _location;
    private string _elsewhere = "";

    /// <summary>Gets a refusal of code that does not compile as C#.</summary>
    public static Refusal OfBrokenCode => new(null, "");

    /// <summary>
    /// Offers a place for the error, from the innermost outwards. The first in the project itself is kept. This always
    /// returns false, so that it can be an exception filter.
    /// </summary>
    public bool OfferPlace(SyntaxNode node, SourceSet sources)
    {
        if (_location is null && sources.IsInProject(node.SyntaxTree))
        {
            _location = node.GetLocation();
        }
        else if (_location is null && _elsewhere.Length == 0 && !sources.Library.Contains(node.SyntaxTree))
        {
            Place place = sources.PlaceOf(node);
            _elsewhere = $" (at {place.File}, line {place.Number})";
        }

        return false;
    }

    public Diagnostic? ToDiagnostic(Location otherwise) =>
        rule is null ? null : Diagnostic.Create(rule, _location ?? otherwise, Message + _elsewhere);

    /// <summary>Returns this refusal's error, or for code that does not compile as C#, the compiler's own.</summary>
    public Diagnostic ToOwnOrCompilers(SyntaxNode kernel, SourceSet sources)
    {
        // The innermost place may be a part of the expression or the statement that has the error.
        SyntaxNode place = _location?.SourceTree?.GetRoot().FindNode(_location.SourceSpan) ?? kernel;
        place = place.FirstAncestorOrSelf<SyntaxNode>(each => each is StatementSyntax or MemberDeclarationSyntax) ??
            place;
        return ToDiagnostic(kernel.GetLocation()) ??
            sources.ModelOf(place).GetDiagnostics(place.Span)
                .FirstOrDefault(each => each.Severity == DiagnosticSeverity.Error) ??
            Diagnostic.Create(Rules.NotCompiled, kernel.GetLocation(), "This kernel uses code that does not compile");
    }
}
