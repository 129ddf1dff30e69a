using Names = Awkward.@event;

namespace KernelBind.Tests;

/// <summary>The user's names win, and each argument still reaches its parameter.</summary>
internal static class NameTests
{
    [Test]
    public static void KeywordsAreEscapedAtEveryUse() => Gives(1234567, result => Names.Kernels.Keywords(
        @default: 1, @base: 2, @in: 3, stream: 4, nameof: 5, var: 6, global: 7, @out: result,
        stream_: ComputeDevice.Cpu.DefaultStream));

    [Test]
    public static void ErrorsNameAKeywordWithoutItsEscape() =>
        Check.Rejects("out", () => Names.Kernels.Keywords(1, 2, 3, 4, 5, 6, 7, (int[])null!));

    [Test]
    public static void LocalsYieldToParameters() => Gives(123456, result =>
        Names.Kernels.Locals(call: 1, status: 2, xPin: 3, xView: 4, library: 5, native: 6, x: result));

    [Test]
    public static void TypesMayBeNamedLikeWhatTheBindingsUse() => Gives(123456, result => Names.Kernels.Types(
        new Names.Native { Value = 1 }, new Names.Half { Inner = (Half)2 }, new Names.System { Value = 3 },
        new Names.KernelBind { Value = 4 }, new Names.Winapi { Value = 5 }, (Half)6, result));

    [Test]
    public static void FieldsMayBeNamedLikeOtherMembers() => Gives(123456, result => Names.Kernels.Fields(
        new Names.Members
        {
            Equals = 1,
            Finalize = 2,
            To = [0, 3],
            Weights = [0, 4],
            More = [default, new Names.WeightsArray { Value = 5 }],
            MoreArray = 6,
        },
        result));

    [Test]
    public static void KernelsMayBeNamedLikeOtherMembers()
    {
        Gives(1, result => Names.Kernels.Mode(result));
        Gives(2, result => Names.Kernels.Library(result));
        Gives(3, result => Names.Kernels.Check(result));
        Gives(4, result => Names.Kernels.CheckLayouts(result));
        Gives(5, result => Names.Kernels.Equals(result));
        Gives(6, result => Names.Kernels.Finalize(result));
        Gives(7, result => Names.Kernels.Main(result));
    }

    private static void Gives(int expected, Action<int[]> call)
    {
        int[] result = [0];
        call(result);
        Check.Equal(expected, result[0]);
    }
}
