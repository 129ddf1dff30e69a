namespace KernelBind.Tests;

/// <summary>The kernels of inference.cpp, at sizes and in places that take each path of the runtime.</summary>
/// <remarks>
/// On the CPU a wrong inference shows in misaligned memory, which passes through scratch tiles as a GPU's chunks do.
/// </remarks>
internal static class InferenceTests
{
    // One staging block with a ragged end and with whole packs; several chunks; packs with a tail in a second launch.
    private static readonly int[] s_lengths = [37, 1024, 200_000, (1 << 20) + 3];

    private delegate void Kernel(ReadOnlyView<int> a, View<int> o, DeviceStream? stream);

    private delegate int Reference(Block<int> a, int i, int old);

    [Test]
    public static IEnumerable<Case> UntouchedElementsSurvive() =>
    [
        Compare(Kernels.EarlyReturn, OneUnlessNegative),
        Compare(Kernels.BeforeBreak, OneUnlessNegative),
        Compare(Kernels.PastGoto, OneUnlessNegative),
        Compare(Kernels.ShortCircuit, OneUnlessNegative),
        Compare(Kernels.EitherTarget, OneUnlessNegative),
        Compare(Kernels.InHelper, OneUnlessNegative),
        Compare(Kernels.InLambda, OneUnlessNegative),
        Compare(Kernels.ThroughReference, (a, i, old) => old + a[i]),
        Compare(Kernels.InDeviceBranch, (a, i, old) => old + a[i]),
        Compare(Kernels.CaseInLoop, OneMoreIfNegative),
        Compare(Kernels.LabelInLoop, OneMoreIfNegative),
        Compare(Kernels.LabelInSwitch, OneMoreIfNegative),
        Compare(Kernels.ByCompilersConstant, (a, i, old) => old + a[i]),
        Compare(Kernels.ByCompilersType, (a, i, old) => old + a[i]),
        Compare(Kernels.ByCompilersSwitch, (a, i, old) => old + a[i]),
        Compare(Kernels.OverHalf, (a, i, old) => i < a.Shape.Size / 2 ? 0 : old),
        Compare(Kernels.InLoop, (a, i, old) => a[i] % 3 > 0 ? (a[i] % 3) - 1 : old),
        Compare(Kernels.InSwitch, (a, i, old) => (a[i] & 3) switch { 0 => 10, 1 => old, _ => 20 }),
    ];

    [Test]
    public static IEnumerable<Case> OtherElementsAreInReach() =>
    [
        Compare(Kernels.Previous, MinusPrevious),
        Compare(Kernels.ThroughAddress, MinusPrevious),
        Compare(Kernels.AddressInHelper, MinusPrevious),
        Compare(Kernels.MinusFirst, (a, i, _) => a[i] - a[0]),
        Compare(Kernels.StoredView, (a, i, _) => a[i] - a[0]),
        Compare(Kernels.AddressDistance, (_, i, _) => i),
        Compare(Kernels.ChangedIndex, (a, i, _) => a[i] < 0 ? a[i / 2] : a[i]),
    ];

    [Test]
    public static IEnumerable<Case> WritesThroughConstReferencesCount() =>
    [
        Compare(Kernels.PastConst, (a, i, old) => old + a[i]),
        Compare(Kernels.PastConstElsewhere, (a, i, old) => old + a[a.Shape.Columns - 1 - i]),
    ];

    [Test]
    public static void AConstViewThatIsWrittenComesBack()
    {
        Compare((a, o, _) => Kernels.ConstViewByCast(a, o), (a, i, old) => old + a[i]).Run();
        Compare((a, o, _) => Kernels.ConstViewByBits(a, o), (a, i, old) => old + a[i]).Run();
        Compare((a, o, _) => Kernels.ConstViewByUnion(a, o), (a, i, old) => old + a[i]).Run();
    }

    [Test]
    public static void EachIndexGetsTheCallersValue() =>
        Compare((a, o, _) => Kernels.ChangedValue(a, o, 77), (a, i, _) => a[i] ^ 77).Run();

    [Test]
    public static void AViewMayBeShorterThanTheRange() => Compare(
        (a, o, _) => Kernels.ShorterThanRange(a, o.Slice(0, o.Length / 3)),
        (a, i, old) => i < a.Shape.Size / 3 ? old ^ a[i] : old).Run();

    [Test]
    public static void OtherFieldsSurvive() => OnEachPath<Int2>(o =>
    {
        Kernels.OneField(o.View);
        o.Shape.ForEach((_, _, i) => o[i] = new Int2(1, o[i].Y));
    });

    [Test]
    public static void IndexAndSizeAreThoseOfTheWholeCall() => OnEachPath<float>(o =>
    {
        Kernels.Fraction(o.View);
        o.Shape.ForEach((_, _, i) => o[i] = i / (float)o.Shape.Size);
    });

    [Test]
    public static void AnAliasedInputSeesTheOutput() => OnEachPath<int>(x =>
    {
        Kernels.ZeroThenAdd(x.View, x.View);
        x.Shape.ForEach((_, _, i) => x[i] = 0);
    });

    [Test]
    public static void ACompilersConstantStillAllowsAnAlias() => OnEachPath<int>(x =>
    {
        Kernels.ByCompilersConstant(x.View, x.View);
        x.Shape.ForEach((_, _, i) => x[i] *= 2);
    });

    [Test]
    public static void AliasedOutputsSeeEachOther() => OnEachPath<int>(x =>
    {
        Kernels.TwoOutputs(x.View, x.View);
        x.Shape.ForEach((_, _, i) => x[i] = 21);
    });

    [Test]
    public static void AnAliasCancelsADiscard() => OnEachPath<int>(x =>
    {
        Kernels.NegateInto(x.View, x.View);
        x.Shape.ForEach((_, _, i) => x[i] = -x[i]);
    });

    [Test]
    public static void ShapesAreCheckedThroughHelpersAndMacros()
    {
        foreach (Kernel kernel in new Kernel[] { Kernels.ShapeInHelper, Kernels.ShapeInMacro })
        {
            int[] three = [1, 2, 3], o = new int[3];
            Check.Rejects("o", () => kernel(three, new int[4], null), "'b'");
            Check.Rejects("o", () => kernel(three, new int[2], null), "'b'");
            kernel(three, o, null);
            Check.Elements(three, o);
        }
    }

    [Test]
    public static void AHistogramRunsOverItsData() => OnEachPath<byte>(data =>
    {
        int[] bins = Data.Numbers(256), expected = [.. bins];
        Kernels.Histogram(data.View, bins);
        data.Shape.ForEach((_, _, i) => expected[data[i]]++);
        Check.Elements(expected, bins);
    });

    private static int OneUnlessNegative(Block<int> a, int i, int old) => a[i] < 0 ? old : 1;

    private static int OneMoreIfNegative(Block<int> a, int i, int old) => a[i] < 0 ? old + 1 : 1;

    private static int MinusPrevious(Block<int> a, int i, int old) => i > 0 ? a[i] - a[i - 1] : a[i];

    private static Case Compare(Kernel kernel, Reference reference) => new(kernel.Method.Name, () =>
        OnEachPath((shape, place, random) =>
        {
            using Block<int> a = new(shape, place, random), o = new(shape, place, random);
            kernel(a.View, o.View, null);
            shape.ForEach((_, _, i) => o[i] = reference(a, i, o[i]));
            o.Verify();
            a.Verify();
        }));

    private static void OnEachPath<T>(Action<Block<T>> runBoth) where T : unmanaged =>
        OnEachPath((shape, place, random) =>
        {
            using var block = new Block<T>(shape, place, random);
            runBoth(block);
            block.Verify();
        });

    private static void OnEachPath(Action<Shape, Place, Random> test)
    {
        var random = new Random(2);
        foreach (int length in s_lengths)
        {
            // The longest adds a path for aligned buffers alone.
            foreach (Place place in length == s_lengths[^1] ? [Place.Device] : Place.Kinds)
            {
                Check.With($"{length} elements in {place}", () => test(Shape.Of(length), place, random));
            }
        }
    }
}
