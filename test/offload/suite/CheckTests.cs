using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace KernelBind.Tests;

/// <summary>What C# would throw is a KernelException with the C# line, in a build with checks.</summary>
internal static class CheckTests
{
    [Test]
    public static void EachFailureNamesItsLine()
    {
#if !DEBUG
        Check.SkipUnless(false, "a build with checks");
#endif
        int[] x = [0, int.MinValue, 5], r = [0];
        Fails("index [5] is outside the shape [3]", () => Offload.For(1, i => r[i] = x[x[2]]));
        Fails("integer division by zero", () => Offload.For(1, i => r[i] = 1 % x[0]));
        Fails("arithmetic overflow", () => Offload.For(1, i => r[i] = checked(x[1] - 1)));
        Fails("arithmetic overflow", () => Offload.For(1, i => r[i] = checked((byte)(x[2] * 60f))));
        Fails("arithmetic overflow", () => Offload.For(1, i => r[i] = Math.Abs(x[1])));
        Fails("an argument is out of range", () => Offload.For(1, i => r[i] = Math.Clamp(1, x[2], x[0])));
        Fails("an argument is out of range", () => Offload.For(1, i => r[i] = x.AsSpan(x[2]).Length));
        Fails("an assertion failed", () => Offload.For(1, i => Debug.Assert(x[i] > 0, "positive")));
        Fails("index [5] is outside the shape [2]", () => Offload.For(1, i => r[i] = (stackalloc int[2])[x[2]]));
        Fails("index [3] is outside the shape [3]", () => Offload.Launch(new(1, 4), t => x[t.Local.X] += 0));
#pragma warning disable CS8509
        Fails("no arm of the switch matches", () => Offload.For(1, i => r[i] = x[2] switch { 1 => 2 }));
#pragma warning restore CS8509
    }

    [Test]
    public static void CheckedArithmeticFailsExactlyWhereDotNetDoes()
    {
#if !DEBUG
        Check.SkipUnless(false, "a build with checks");
#endif
        long[] edges = [0, 1, -1, 2, int.MaxValue, int.MinValue, uint.MaxValue, 1L << 32, long.MaxValue, long.MinValue];
        var cases = from a in edges from b in edges from k in Enumerable.Range(0, 13) select (a, b, k);
        foreach ((long a, long b, int kind) in cases)
        {
            Check.With($"{a}, {b}, {kind}", () => Check.Equal(
                Outcome<OverflowException>(() => Checked(a, b, kind)),
                Outcome<KernelException>(() => Offload.Sum(1, _ => Checked(a, b, kind)))));
        }

        static long Checked(long a, long b, int kind) => kind switch
        {
            0 => checked(a + b),
            1 => checked(a - b),
            2 => checked(a * b),
            3 => checked(-a),
            4 => checked(unchecked((uint)a) - unchecked((uint)b)),
            5 => checked(unchecked((int)a) * unchecked((int)b)),
            6 => checked((int)a + (uint)b),
            7 => checked((int)(a - 0.5)),
            8 => checked((long)(ulong)(float)a),
            9 => (long)checked((DayOfWeek)a),
            10 => checked(((int, uint))Pair(a, b)).Item2,
            11 => Shifted(unchecked((byte)a), unchecked((int)b)),
            _ => Narrowed([a, b]),
        };

        static (long, long) Pair(long a, long b) => (a, b);
        static long Shifted(byte value, int count) => checked(value <<= count);

        static long Narrowed(ReadOnlySpan<long> items)
        {
            long sum = 0;
            checked
            {
                foreach (int item in items)
                {
                    sum += item;
                }
            }

            return sum;
        }
    }

    private static long? Outcome<T>(Func<long> run) where T : Exception
    {
        try
        {
            return run();
        }
        catch (T)
        {
            return null;
        }
    }

    private static void Fails(string what, Action call, [CallerLineNumber] int line = 0) =>
        Check.That(
            Check.Throws<KernelException>(call, what).Message
                .StartsWith($"CheckTests.cs:{line}: ", StringComparison.Ordinal), $"line {line}");
}
