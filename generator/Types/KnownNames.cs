using System.Runtime.CompilerServices;

namespace KernelBind.Generator;

/// <summary>
/// Recognises the types of .NET and of KernelBind.Runtime. A user's type of the same name is not one.
/// </summary>
internal static class KnownNames
{
    public const string Offload = "KernelBind.Offload";
    public const string Thread = "KernelBind.KernelThread";
    public const string Random = "KernelBind.KernelRandom";
    public const string Bins = "KernelBind.KernelBins";
    public const string Half = "System.Half";

    // The translation asks at nearly every operation.
    private static readonly ConditionalWeakTable<ITypeSymbol, string> FullNames = new();

    /// <summary>Returns the full name, without type arguments, of such a type. For any other it returns null.</summary>
    public static string? Of(ITypeSymbol? type) => type is INamedTypeSymbol { ContainingType: null }
        ? FullNames.GetValue(type.OriginalDefinition, FullName) is { Length: > 0 } name ? name : null
        : null;

    /// <summary>Tells whether Offload's method of this name runs its lambda as a kernel.</summary>
    public static bool RunsKernel(string? method) =>
        method is "For" or "Sum" or "Min" or "Max" or "ArgMin" or "ArgMax" or "Launch";

    /// <summary>Returns the rank of a KernelIndex or its like, and otherwise 0.</summary>
    public static int RankOfIndex(ITypeSymbol type) => Of(type) switch
    {
        "KernelBind.KernelIndex" => 1,
        "KernelBind.KernelIndex2D" => 2,
        "KernelBind.KernelIndex3D" => 3,
        _ => 0,
    };

    /// <summary>Describes an array, a span, a view or a buffer, all of which are views in a kernel.</summary>
    public static (ITypeSymbol Element, int Rank, bool IsReadOnly)? AsView(ITypeSymbol? type)
    {
        if (type is IArrayTypeSymbol array)
        {
            return (array.ElementType, array.Rank, false);
        }

        int rank = Of(type) switch
        {
            "System.Span" or "System.ReadOnlySpan" or "KernelBind.View" or "KernelBind.ReadOnlyView" => 1,
            "KernelBind.DeviceBuffer" or "KernelBind.SyncedArray" or "KernelBind.PinnedBuffer" => 1,
            "KernelBind.View2D" or "KernelBind.ReadOnlyView2D" or "KernelBind.DeviceBuffer2D" => 2,
            "KernelBind.View3D" or "KernelBind.ReadOnlyView3D" or "KernelBind.DeviceBuffer3D" => 3,
            _ => 0,
        };
        return rank > 0 && type is INamedTypeSymbol { Arity: 1 } named
            ? (named.TypeArguments[0], rank, named.Name.StartsWith("ReadOnly", StringComparison.Ordinal))
            : null;
    }

    public static AttributeData? Attribute(ISymbol symbol, string name) =>
        symbol.GetAttributes().FirstOrDefault(each => Of(each.AttributeClass) == name);

    /// <summary>Returns a text that is the same for two types exactly if .NET takes them for one at run time.</summary>
    public static string Identity(ITypeSymbol type) => type switch
    {
        IArrayTypeSymbol array => $"{Identity(array.ElementType)}[{array.Rank}]",
        INamedTypeSymbol { SpecialType: SpecialType.None } named =>
            (named.ContainingType is { } outer ? Identity(outer) : named.ContainingAssembly?.Name) +
            $":{named.ContainingNamespace}.{named.MetadataName}" +
            $"<{string.Join(",", named.TypeArguments.Select(Identity))}>",
        _ => type.Name,
    };

    public static bool AreSame(ITypeSymbol a, ITypeSymbol b) =>
        SymbolEqualityComparer.Default.Equals(a, b) || (a.Name == b.Name && Identity(a) == Identity(b));

    /// <summary>Returns the name by which reflection knows a type's definition.</summary>
    public static string InReflection(INamedTypeSymbol type, char nesting = '+') =>
        type.ContainingType is { } outer ? InReflection(outer, nesting) + nesting + type.MetadataName
        : type.ContainingNamespace.IsGlobalNamespace ? type.MetadataName
        : $"{type.ContainingNamespace.ToDisplayString().Replace("@", "")}.{type.MetadataName}";

    public static bool IsNullable(ITypeSymbol type) =>
        type.OriginalDefinition.SpecialType == SpecialType.System_Nullable_T;

    public static string InCSharp(ITypeSymbol type) => type.ToDisplayString(SymbolDisplayFormat.FullyQualifiedFormat);

    /// <summary>Returns a symbol's name as a message gives it.</summary>
    public static string Shown(ISymbol symbol) =>
        symbol is ITypeSymbol type
            ? type.ToDisplayString(SymbolDisplayFormat.MinimallyQualifiedFormat).TrimEnd('?') +
                (IsNullable(type) ? "?" : "")
            : $"{symbol.ContainingType?.Name}.{((symbol as IMethodSymbol)?.AssociatedSymbol ?? symbol).Name}";

    private static string FullName(ITypeSymbol type)
    {
        string assembly = type.ContainingAssembly?.Name ?? "";
        bool isKnown = assembly == "KernelBind.Runtime" ||
            (assembly.StartsWith("System.", StringComparison.Ordinal) && type.DeclaringSyntaxReferences.IsEmpty);
        return isKnown ? $"{type.ContainingNamespace.ToDisplayString()}.{type.Name}" : "";
    }
}
