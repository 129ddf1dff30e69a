// The kernel's own function: a KB_KERNEL, or a __global__ function for a launch of blocks.
namespace KernelBind.Generator;

internal sealed partial class FunctionWriter
{
    // The value of KB_NARROW_LIMIT. The code spells it out, because a failed kb::require shows its text.
    private const int NarrowLimit = 1 << 30;

    // The coordinates of the kernel's index, and whether a parameter was subscripted by exactly those.
    private string[] _coordinates = [];
    private bool _hasRangeView;
    private bool _needsNarrowRange;

    public (KernelRange Range, List<Argument> Arguments) WriteKernel(
        IAnonymousFunctionOperation? lambda, KernelRange range, string? reduction)
    {
        SyntaxNode syntax = lambda?.Syntax ?? function.Definition.DeclaringSyntaxReferences[0].GetSyntax();
        SyntaxNode head = (syntax as MethodDeclarationSyntax)?.ReturnType ?? syntax;
        try
        {
            MoveTo(head);
            Place start = _place;
            Variable[] own = [.. function.Definition.Parameters.Select(VariableOf)];
            Variable[] given = lambda is null ? [.. own.Skip(1)] : [];
            bool hasBlocks = range is KernelRange.Blocks;
            // These come first, so that they keep their names for messages and debuggers.
            Array.ForEach([.. own, .. function.Lifted], each => NameOf(each));
            List<string> opening = hasBlocks ? [] : [OpenIndex(own, lambda is not null)];
            List<string> closing = hasBlocks ? [OpenThread(own[0])] : reduction is null
                ? []
                : [OpenReduction(reduction)];

            WriteBody(lambda?.Body ?? BodyOf(syntax) ?? throw NoSource(function.Symbol));

            _place = start;
            range = hasBlocks ? range : lambda is null && _hasRangeView
                ? new KernelRange.OfViews()
                : new KernelRange.Counted(_coordinates.Length);
            if (range is KernelRange.Counted counted)
            {
                string[] counts = [.. Names.Counts(counted.Rank).Select(_names.Claim)];
                opening.AddRange(counts.Select(count => "std::int64_t " + count));
                _hoisted.Insert(0, new Line($"kb::over({string.Join(", ", counts)});", start));
                _hoisted.InsertRange(1, counts.Where(_ => _needsNarrowRange)
                    .Select(count => new Line($"kb::require({count} <= {NarrowLimit});", start)));
            }

            Variable[] passed = [.. given, .. function.Lifted];
            List<Argument> arguments = [.. passed.Select(AsArgument)];
            List<string> parameters =
                [.. opening, .. passed.Select(each => AsKernelParameter(each, hasBlocks)), .. closing];
            string kind = hasBlocks ? "__global__" : "KB_KERNEL";
            Finish($"KB_FROM_CSHARP {kind} void {NativeKernel.NameMark}({string.Join(", ", parameters)})", start);
            return (range, arguments);
        }
        catch (Refusal refusal) when (refusal.OfferPlace(
            lambda?.Syntax ?? ((MethodDeclarationSyntax)syntax).ParameterList, translation.Sources))
        {
            throw;
        }
    }

    private string OpenIndex(Variable[] own, bool isLambda)
    {
        int rank = isLambda ? own.Length : ((IndexType)Cpp(own[0].Type)).Rank;
        string index = isLambda ? _names.Claim("index") : NameOf(own[0]);
        _coordinates = [.. Enumerable.Range(0, rank).Select(axis => $"{index}[{axis}]")];
        for (int axis = 0; isLambda && axis < rank; axis++)
        {
            own[axis].Coordinate = _coordinates[axis];
            Hoist(
                $"{DeclaredType(own[axis])} {NameOf(own[axis])} = " +
                $"{Convert(new Value(_coordinates[axis], Long), own[axis].Type).Text};");
        }

        return $"kb::index<{rank}> {index}";
    }

    // Returns a coordinate plus an offset, as a long. A kernel over rows and columns then limits its counts, which
    // saves the CPU from testing whether each such int has wrapped.
    private string Beside(Value coordinate, string offset)
    {
        _needsNarrowRange |= _coordinates.Length > 1;
        return $"cs::{(_coordinates.Length > 1 ? "beside_narrow" : "beside")}({coordinate.Coordinate}, {offset})";
    }

    private string OpenThread(Variable thread)
    {
        string bytes = _names.Claim("shared_bytes");
        Hoist($"cs::thread {NameOf(thread)}{{{bytes}}};");
        return "int " + bytes;
    }

    // A __global__ function takes a view as a pointer and its extents.
    private string AsKernelParameter(Variable variable, bool hasBlocks)
    {
        string name = NameOf(variable);
        if (hasBlocks && Cpp(variable.Type) is BinsType)
        {
            throw Unsupported("bins in a launch of blocks", "use Offload.For, or Interlocked.Add on a view");
        }

        if (!hasBlocks || Cpp(variable.Type) is not ViewType view)
        {
            return $"{DeclaredType(variable)} {name}";
        }

        string data = _names.Claim(name + "_data");
        string[] extents = [.. Names.Counts(view.Rank).Select(axis => _names.Claim($"{name}_{axis}"))];
        Hoist($"{DeclaredType(variable)} {name} = cs::view_of({data}, {string.Join(", ", extents)});");
        string constant = view.IsReadOnly || !variable.ElementsAreWritten ? "const " : "";
        return $"{constant}{view.Element.Name}* {data}, std::int64_t {string.Join(", std::int64_t ", extents)}";
    }

    private Argument AsArgument(Variable variable)
    {
        CheckThatItCrosses(variable);
        string? capture = variable.Function is null ? translation.Captures.SourceOf(variable) : null;
        return Cpp(variable.Type) switch
        {
            NumberType number => new Argument.Number(variable.Name, capture, number.Blittable),
            ViewType view => new Argument.View(variable.Name, capture, view.Rank, view.Element.Layout!.Size),
            BinsType bins => new Argument.View(variable.Name, capture, Rank: 1, bins.Element.Size),
            _ => new Argument.Struct(variable.Name, capture),
        };
    }

    private void CheckThatItCrosses(Variable variable)
    {
        CppType type = (Cpp(variable.Type) as ViewType)?.Element ?? Cpp(variable.Type);
        if (type is not BinsType && type.Layout is null)
        {
            string why = type.HoldsView ? "it holds an array or a span; pass that by itself"
                : type is StructType ? ".NET chooses its layout; use a struct with no tuple in it, or pass the parts"
                : "it exists only inside a kernel; make it there";
            throw new Refusal(Rules.Capture, $"'{variable.Name}' cannot be passed to a kernel, because {why}");
        }
    }
}
