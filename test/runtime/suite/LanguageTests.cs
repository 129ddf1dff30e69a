using System.Numerics;

namespace KernelBind.Tests;

/// <summary>The kernels of language.cpp, constants.cpp, preprocessor.cpp and standard_library.cpp.</summary>
internal static class LanguageTests
{
    // Long enough for vector loops and their remainders.
    private const int Length = 1003;

    [Test]
    public static void Namespaces() => Maps(data => Kernels.InNamespace(data), x => (2 * x) + 1000);

    [Test]
    public static void TemplatesBecomeOverloads()
    {
        Maps(data => Kernels.Cubes(data, 1), x => (x * x * x) + 1);
        double[] doubles = [0.5, -2];
        Kernels.Cubes(doubles, 0.25);
        Check.Elements([0.375, -7.75], doubles);
        short[] specialised = [2, 3];
        Kernels.Cubes(specialised, 5);
        Check.Elements<short>([4, 4], specialised);
        Check.Rejects("addend", () => Kernels.Cubes(doubles, -0.5));
    }

    [Test]
    public static void Overloads()
    {
        int[] ints = [0];
        float[] floats = [0];
        int[,] grid = new int[1, 1];
        Kernels.Overloaded(ints);
        Kernels.Overloaded(floats);
        Kernels.Overloaded(grid);
        Check.Equal((1, 2f, 3), (ints[0], floats[0], grid[0, 0]));
    }

    [Test]
    public static void DefaultArguments()
    {
        float[] data = [10];
        Kernels.WithDefaults(data);
        Check.Equal(5 - 3 + 7 + 200, data[0]);
        Kernels.WithDefaults(data, 2, advanced: false, rounding: Rounding.Down);
        Check.Equal((2 * 209) - 3, data[0]);
    }

    [Test]
    public static void Operators()
    {
        Complex[] z = [new() { Re = 1, Im = 1 }, new() { Re = 2, Im = 5 }];
        int[] norms = new int[2];
        Kernels.ComplexStep(z, z[1], norms);
        Check.Elements([(6, -1), (2, 5)], z.Select(value => (value.Re, value.Im)).ToArray());
        Check.Elements([37, 29], norms);
    }

    [Test]
    public static void ConstructorsAndDestructors() => Maps(data => Kernels.WithObjects(data), x => x + 14);

    [Test]
    public static void Lambdas() => Maps(data => Kernels.WithLambdas(data, 4), x => ((x + 2 + 'A') * 4) + 3);

    [Test]
    public static void ALambdaAtNamespaceScope() => Maps(data => Kernels.WithGlobalLambda(data), x => 5 * x);

    [Test]
    public static void Recursion()
    {
        int[] data = Data.Make(Length, k => k);
        Kernels.WithRecursion(data, 360);
        Check.Elements(Data.Make(Length, k => (int)BigInteger.GreatestCommonDivisor(k, 360)), data);
    }

    [Test]
    public static void EachIndexHasItsOwnArrays() => Maps(data => Kernels.WithArrays(data), x =>
    {
        int[] counts = Data.Make(4, digit => Enumerable.Range(0, 8).Count(k => ((x >> (2 * k)) & 3) == digit));
        return (100 * counts.Max()) + (10 * counts.Min()) + counts[3];
    });

    [Test]
    public static void EachIndexHasItsOwnLocals() =>
        Maps(data => Kernels.WithPointers(data), x => (2 * x) + (x % 2 != 0 ? 13 : 10));

    [Test]
    public static void FunctionPointers() =>
        Maps(data => Kernels.WithFunctionPointers(data), x => x % 2 != 0 ? -x : x * x * x);

    [Test]
    public static void Macros() => Maps(data => Kernels.WithMacros(data), x => (x + 11) * 3);

    [Test]
    public static void TwoSourcesShareAHeader()
    {
        int[] primes = [2, 3, 5, 7, 11, 13, 17, 19];
        var interval = new Interval { Low = -3, High = 500 };
        Maps(data => Kernels.ClampTo(data, interval), x => Math.Clamp(x, -3, 500) * primes[x & 7]);

        int[] middles = new int[2];
        Kernels.Middles(new[] { interval, new() { Low = 2, High = 4 } }, Rounding.Up, middles);
        Check.Elements([249 + 13 + 2000, 3 + 5 + 2000], middles);
    }

    [Test]
    public static void StructsAndEnums()
    {
        Phase[] phases = [Phase.Solid, Phase.Liquid, Phase.Gas], before = new Phase[Length];
        Check.Elements([-1, 0, 70_000], Array.ConvertAll(phases, phase => (int)phase));
        Particle[] particles = Data.Make(Length, k => new Particle
        {
            Alive = k % 2 == 0,
            Mass = k,
            Range = new() { Low = -k, High = k },
            Phase = phases[k % 3],
            Position = new(1, 2, 3),
        });
        Particle[] expected = Array.ConvertAll(particles, particle => !particle.Alive ? particle : particle with
        {
            Phase = particle.Phase == Phase.Solid ? Phase.Liquid : Phase.Gas,
            Mass = particle.Mass / 2,
            Position = new(1, 2, 3 + particle.Range.High),
        });

        Kernels.Heat(particles, before);
        Check.Elements(expected, particles);
        Check.Elements(Data.Make(Length, k => phases[k % 3]), before);
    }

    [Test]
    public static void ConstantTables()
    {
        int[,] table = new int[19, 4];
        Kernels.ReadTables(table);
        Check.Elements(Data.Make(table.Length, k => (10 * ((k / 4) + 1)) + (k % 4)), table);
    }

    [Test]
    public static void HeadersIncludedTwiceOrUnderConditions()
    {
        Maps(data => Kernels.WithIncludes(data), x => x + 113);
        Maps(data => Kernels.IncludedBackEnd(data), _ => Kernels.Device.Kind == DeviceKind.Cuda ? 1 : 2);
    }

    [Test]
    public static void LaterMacrosChangeNothing() => Maps(data => Kernels.BeforeMacros(data, 5), x => x + 5 + 47);

    [Test]
    public static void DefaultedComparisons() =>
        Maps(data => Kernels.CompareVersions(data), x => x switch { < 34 => 1, 34 => 6, _ => 2 });

    [Test]
    public static void ConstantsMayBeComputedFromOthers() =>
        Maps(data => Kernels.WithDerivedConstants(data), x => ((x & 1) == 0 ? 44 : 404) + (8 * x));

    [Test]
    public static void BitFunctions() => Maps(data => Kernels.WithBit(data), x =>
    {
        int bits = BitConverter.SingleToInt32Bits(x);
        return int.RotateLeft(bits, 5) ^ (int.PopCount(bits) + (64 * int.LeadingZeroCount(bits)));
    });

    [Test]
    public static void OptionalTupleAndSpan() =>
        Maps(data => Kernels.WithContainers(data), x => (x > 0 ? (x / 7) + (x % 7) : -3) + 12);

    [Test]
    public static void SpecialisedLimits() => Maps(data => Kernels.WithLimits(data), x => Math.Clamp(x, -5, 100));

    [Test]
    public static void OverloadsOfSystemFunctions()
    {
        Maps(data => Kernels.WithSharedNames(data), x => (int)Math.Sqrt(Math.Abs(x)) + (x >> 2) + 4 + 20);
        Maps(data => Kernels.WithOwnLerp(data), x => x + 7);
        Maps(data => Kernels.WithUsingDirective(data), x => Math.Max(x, 3) + Math.Abs(x) + (x >> 2));
    }

    private static void Maps(Action<int[]> kernel, Func<int, int> reference)
    {
        int[] data = Data.Make(Length, k => k - (Length / 2)), expected = [.. data.Select(reference)];
        kernel(data);
        Check.Elements(expected, data);
    }
}
