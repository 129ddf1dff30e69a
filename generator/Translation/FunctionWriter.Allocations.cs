// A kernel's own arrays: `stackalloc`, `new T[n]` and collection expressions. Each is an array of its function.
namespace KernelBind.Generator;

internal sealed partial class FunctionWriter
{
    private const int MostLocalBytes = 256 * 1024;

    // C# would let an array outlive its function, and give each round of a loop new memory. We reuse the function's
    // own, which is the same only if nothing that lives longer can refer to it. These two fields hold the first such
    // allocation, and whether the function may store or return a view.
    private SyntaxNode? _reusedMemory;
    private bool _mayKeepViews;

    private void CheckLifetimes()
    {
        if (_reusedMemory is not null && _mayKeepViews)
        {
            var refusal = new Refusal(
                Rules.Memory,
                "This memory could be used after its function or its round of the loop has ended, because the " +
                "function also assigns or returns an array, a span or a 'ref'; use 'stackalloc' outside all loops, " +
                "and pass the span on");
            refusal.OfferPlace(_reusedMemory, translation.Sources);
            throw refusal;
        }
    }

    private int LengthOf(IOperation length, string otherFix) =>
        Evaluate(length).Constant is { } constant &&
            System.Convert.ToDouble(constant, null) is >= 0 and <= int.MaxValue and var count
            ? (int)count
            : throw new Refusal(
                Rules.Memory, $"The length of a kernel's own memory must be a constant; make it one, {otherFix}");

    private Value StackAlloc(IOperation allocation) => Allocate(
        allocation, TypeOf(allocation),
        [LengthOf(allocation.ChildOperations.First(), "or pass an array as scratch space")],
        [.. allocation.ChildOperations.Skip(1)], isArray: false);

    private Value NewArray(IArrayCreationOperation creation, ITypeSymbol type)
    {
        static IEnumerable<IOperation> Flatten(IOperation item) =>
            item is IArrayInitializerOperation list ? list.ElementValues.SelectMany(Flatten) : [item];
        _ = Cpp(type);
        return Allocate(
            creation, type,
            [.. creation.DimensionSizes.Select(each => LengthOf(each, "or pass an array as scratch space"))],
            creation.Initializer is null ? [] : [.. Flatten(creation.Initializer)], isArray: true);
    }

    private Value Collection(ICollectionExpressionOperation collection) =>
        Cpp(TypeOf(collection)) is not ViewType || collection.Elements.Any(each => each is ISpreadOperation)
            ? throw Unsupported("a collection expression with '..', or for a struct", "fill a span in a loop")
            : Allocate(
                collection, TypeOf(collection), [collection.Elements.Length], [.. collection.Elements],
                TypeOf(collection) is IArrayTypeSymbol);

    private Value Allocate(IOperation operation, ITypeSymbol type, int[] extents, IOperation[] items, bool isArray)
    {
        var view = (ViewType)Cpp(type);
        double count = extents.Aggregate(1.0, (product, extent) => product * extent);
        Value ViewOf(string memory) =>
            new($"cs::view_of({memory}, {string.Join(", ", extents)})", type) { IsStable = true };
        if (view.IsReadOnly && items.Length > 0 && items.All(each => each.ConstantValue.HasValue))
        {
            return ViewOf(
                translation.Table(
                    function, operation.Syntax, view.Element, items.Select(each => Evaluate(each).Text), _place));
        }

        if (count * (view.Element.Layout?.Size ?? 8) > MostLocalBytes)
        {
            throw new Refusal(Rules.Memory, "A kernel's own array can have 256 KB; pass an array as scratch space");
        }

        bool isRepeated = _loopDepth > 0 || _hasLabels;
        // C# itself keeps the span of a collection expression inside its block.
        _reusedMemory ??= isArray || (isRepeated && operation is not ICollectionExpressionOperation)
            ? operation.Syntax
            : null;
        string name = _names.Claim("memory");
        Hoist($"{view.Element.Name} {name}[{Math.Max((int)count, 1)}]{{}};");
        if (isRepeated && items.Length == 0)
        {
            Emit($"for (auto& each : {name}) each = {view.Element.Default};");
        }

        for (int k = 0; k < items.Length; k++)
        {
            EmitEffect($"{name}[{k}] = {Evaluate(items[k]).Text}");
        }

        return ViewOf(name);
    }
}
