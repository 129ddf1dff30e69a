using System.Globalization;

namespace KernelBind.Generator;

/// <summary>Makes a kernel of each instance of a [Kernel] method, and describes the overload that runs it.</summary>
internal static class MethodReader
{
    public const string Attribute = "KernelBind.KernelAttribute";

    public static IEnumerable<AttributeData> Marks(IMethodSymbol method) =>
        method.GetAttributes().Where(each => KnownNames.Of(each.AttributeClass) == Attribute);

    /// <summary>Tells whether the generator has given each instance of the method an overload that works.</summary>
    public static bool WasCompiled(IMethodSymbol method)
    {
        string id = IdOf(method);
        // Only an instance of a generic method may have a longer name.
        var overloads = method.Arity == 0
            ? method.ContainingType.GetMembers(method.Name)
            : method.ContainingType.GetMembers();
        return Marks(method).Count() == overloads.SelectMany(each => each.GetAttributes()).Count(each =>
            each.AttributeClass?.Name == BindingsWriter.RunsAttribute && id.Equals(each.ConstructorArguments[0].Value));
    }

    public static Reading Read(MethodDeclarationSyntax syntax, SourceSet sources, CancellationToken token) =>
        LargeStack.Run(() => ReadHere(syntax, sources, token));

    private static Reading ReadHere(MethodDeclarationSyntax syntax, SourceSet sources, CancellationToken token)
    {
        List<KernelModel> kernels = [];
        Refusal? first = null;
        try
        {
            IMethodSymbol method = sources.ModelOf(syntax).GetDeclaredSymbol(syntax, token) ??
                throw Refusal.OfBrokenCode;
            CheckDeclaration(method, syntax);
            int rank = KnownNames.RankOfIndex(method.Parameters[0].Type);
            KernelRange range = rank == 0 ? new KernelRange.Blocks() : new KernelRange.Counted(rank);
            foreach (AttributeData mark in Marks(method))
            {
                IMethodSymbol? instance = null;
                try
                {
                    instance = GenericInstance.Of(method, mark, sources);
                    var translation = new Translation(sources, instance, lambda: null, token);
                    NativeKernel native = translation.Run(instance.Name, range, reduction: null);
                    kernels.Add(new(Overload(instance, native.Range, translation.Captures.KeptTypes()), native));
                }
                catch (Refusal refusal)
                {
                    // The callers still find a method, whichever range they expect, so that the refusal is the one
                    // error.
                    first ??= refusal;
                    KernelRange[] ranges =
                        instance is null ? [] : rank == 0 ? [range] : [range, new KernelRange.OfViews()];
                    kernels.AddRange(ranges.Select(each => new KernelModel(Overload(instance!, each, new([])), null)));
                }
            }
        }
        catch (Refusal refusal)
        {
            first = refusal;
        }

        KernelModel[] distinct = [.. kernels.GroupBy(SignatureOf).Select(same => same.First())];
        if (distinct.Length < kernels.Count)
        {
            first ??= new Refusal(
                Rules.Declaration,
                "Two [Kernel] attributes would give the same overload; remove one, or give a type another name");
        }

        return new(distinct, first);
    }

    private static string SignatureOf(KernelModel kernel)
    {
        var site = (CallSite.Overload)kernel.Site;
        return string.Join(",", site.Range.Concat(site.Parameters).Select(each => each.Type).Prepend(site.Head));
    }

    private static string IdOf(IMethodSymbol method) => Names.Hash(method.OriginalDefinition.ToDisplayString());

    private static void CheckDeclaration(IMethodSymbol method, MethodDeclarationSyntax syntax)
    {
        bool isInPlainPartial = syntax.Ancestors().OfType<TypeDeclarationSyntax>().All(type =>
            type.Modifiers.Any(SyntaxKind.PartialKeyword) && !type.Modifiers.Any(SyntaxKind.FileKeyword) &&
                type.Arity == 0);
        ITypeSymbol? index = method.Parameters.FirstOrDefault()?.Type;
        string? problem =
            !method.IsStatic || !method.ReturnsVoid
                ? "A kernel must be static and return void; write its results to a view"
            : !isInPlainPartial ? "The types around a kernel must be partial, and neither generic nor file-local"
            : index is null || (KnownNames.RankOfIndex(index) == 0 && KnownNames.Of(index) != KnownNames.Thread)
                ? "A kernel's first parameter must be a KernelIndex, KernelIndex2D, KernelIndex3D or KernelThread"
            : method.Parameters.Any(each => each.RefKind is RefKind.Ref or RefKind.Out)
                ? "A kernel cannot have a 'ref' or 'out' parameter; write the result to a view"
            : null;
        if (problem is not null)
        {
            throw new Refusal(Rules.Declaration, problem);
        }
    }

    private static CallSite.Overload Overload(IMethodSymbol method, KernelRange range, EquatableArray<string> keptTypes)
    {
        IParameterSymbol[] own = [.. method.Parameters.Skip(1)];
        string Free(string name) => own.Any(each => each.Name == name) ? Free(name + "_") : name;
        IEnumerable<Parameter> opening = range switch
        {
            KernelRange.Counted counted => Names.Counts(counted.Rank).Select(name => new Parameter("long", Free(name))),
            KernelRange.Blocks => [new Parameter("global::KernelBind.LaunchConfig", Free("config"))],
            _ => [],
        };

        // C# tells instances apart by their parameters, so the types that those do not show go into the name.
        string name = method.Name + string.Concat(method.TypeParameters
            .Where(type => !GenericInstance.ShowsInSignature(type))
            .Select(type => method.TypeArguments[type.Ordinal].Name));
        Accessibility least = own.SelectMany(each => GenericInstance.Parts(each.Type)).OfType<INamedTypeSymbol>()
            .Select(type => type.DeclaredAccessibility is Accessibility.Public or Accessibility.Internal
                ? type.DeclaredAccessibility
                : Accessibility.Private)
            .DefaultIfEmpty(Accessibility.Public).Min();
        return new(
            new(Containers(method.ContainingType)), $"{SyntaxFacts.GetText(least)} static unsafe void @{name}",
            IdOf(method),
            new(opening), new(own.Select(each => new Parameter(TypeInOverload(each.Type), each.Name, DefaultOf(each)))),
            keptTypes);
    }

    private static IEnumerable<string> Containers(ISymbol symbol) => symbol switch
    {
        INamedTypeSymbol type =>
        [
            .. Containers(type.ContainingSymbol),
            $"partial {(type.IsRecord ? "record " : "")}" +
                $"{(type.IsValueType ? "struct" : type.TypeKind == TypeKind.Interface ? "interface" : "class")} " +
                $"@{type.Name}",
        ],
        INamespaceSymbol { IsGlobalNamespace: false } => [$"namespace {symbol.ToDisplayString()}"],
        _ => [],
    };

    // An array or a span becomes a view, to which all kinds of memory convert.
    private static string TypeInOverload(ITypeSymbol type)
    {
        if (KnownNames.Of(type) == KnownNames.Bins)
        {
            return $"global::KernelBind.View<{KnownNames.InCSharp(((INamedTypeSymbol)type).TypeArguments[0])}>";
        }

        if (KnownNames.AsView(type) is not var (element, rank, isReadOnly) || !element.IsUnmanagedType || rank > 3)
        {
            return KnownNames.InCSharp(type);
        }

        string name = $"{(isReadOnly ? "ReadOnly" : "")}View{(rank > 1 ? rank + "D" : "")}";
        return $"global::KernelBind.{name}<{KnownNames.InCSharp(element)}>";
    }

    private static string? DefaultOf(IParameterSymbol parameter)
    {
        static string Real(double value) =>
            double.IsNaN(value) ? "0d / 0"
            : double.IsInfinity(value) ? $"{Math.Sign(value)}d / 0"
            : Literals.Digits(value) + "d";
        string? text = !parameter.HasExplicitDefaultValue ? null : parameter.ExplicitDefaultValue switch
        {
            null or string => "default",
            // A cast to a nullable type is no constant. Such a kernel is refused, so the value does not matter.
            _ when KnownNames.IsNullable(parameter.Type) => "default",
            bool value => value ? "true" : "false",
            char value => Convert.ToString((int)value, CultureInfo.InvariantCulture),
            float value => Real(value),
            double value => Real(value),
            var value => Convert.ToString(value, CultureInfo.InvariantCulture),
        };
        return text is null or "default" ? text : $"({KnownNames.InCSharp(parameter.Type)})({text})";
    }
}
