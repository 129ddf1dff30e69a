namespace KernelBind.Tests;

internal static class CaptureTests
{
    private static readonly int[] Table = [5, 6, 7];
    private static readonly (int Low, long High) Limits = (Environment.ProcessorCount * 0, 40);

    private enum Mode : byte
    {
        Plain,
        Doubled,
    }

    private static int Hundred { get; } = 100;

    [Test]
    public static void AStaticFieldIsNotFixedBeforeItIsSet() => Check.Equal((0, 7), (Late.Early, Late.Read()));

    [Test]
    public static void ValuesOfEveryKind()
    {
        (bool flag, sbyte tiny, char letter, ulong large, nint native) = (true, -3, 'é', ulong.MaxValue, -5);
        (Half half, Mode mode, (byte, double, short) tuple) = ((Half)1.5, Mode.Doubled, (1, 2.5, -3));
        double[] r = new double[9];
        Offload.For(1, _ => new Row<double>(r, 0, 9).Add(
            flag ? 1 : 0, tiny, letter, large >> 60, native, (double)half, (int)mode, tuple.Item2, tuple.Item3));
        Check.Elements([1, -3, 233, 15, -5, 1.5, 1, 2.5, -3], r);
    }

    [Test]
    public static void NestedScopes()
    {
        int[] r = new int[4];
        int outer = 1000;
        for (int round = 0; round < 2; round++)
        {
            int middle = 100 * round;
            foreach (int inner in (int[])[0, 1])
            {
                Action nested = () =>
                {
                    int own = 10;
                    Offload.For(1, _ => r[(2 * round) + inner] = outer + middle + own + inner);
                };
                nested();
                outer += 1000;
            }
        }

        Check.Elements([1010, 2011, 3110, 4111], r);
    }

    [Test]
    public static void ScopesThatShareAName()
    {
        int[] r = new int[3];
        int x = 1;
        Func<int> other = () => x;
        for (int k = 0; k < 1; k++)
        {
            int y = 2;
            Offload.For(1, _ => r[0] = y + x);
        }

        for (int k = 0; k < 1; k++)
        {
            long y = 3;
            Offload.For(1, _ => r[1] = (int)y);
        }

        void Hiding(int x) => Offload.For(1, _ => r[2] = x);
        Hiding(other() + 8);
        Check.Elements([3, 3, 9], r);
    }

    [Test]
    public static void VariablesOfPatternsInSwitches()
    {
        static long InCase(object item)
        {
            switch (item)
            {
                case int[] data:
                    return Offload.Sum(data.Length, i => (long)data[i]);
                default:
                    return 0;
            }
        }

        // The kernel's closure also leads to the outer n, which it must not take.
        int n = 100, scale = 2;
        Func<int> outer = () => n;
        long InArm(object item) => item switch { int n => Offload.Sum(1, _ => (long)n * scale), _ => outer() };
        Check.Equal(3, InCase((int[])[1, 2]));
        Check.Equal(14, InArm(7));
    }

    [Test]
    public static void AsyncMethods()
    {
        static async Task<int[]> Run(int first)
        {
            int[] r = new int[2];
            for (int k = 0; k < 2; k++)
            {
                int value = first + k;
                await Task.Yield();
                Offload.For(1, _ => r[k] = value * first);
            }

            return r;
        }

        Check.Elements([9, 12], Run(3).GetAwaiter().GetResult());
    }

    [Test]
    public static void Iterators()
    {
        static IEnumerable<long> Sums(int[] data)
        {
            for (int scale = 1; scale <= 3; scale++)
            {
                yield return Offload.Sum(data.Length, i => (long)data[i] * scale);
            }
        }

        Check.Elements([6L, 12, 18], Sums([1, 2, 3]).ToArray());
    }

    [Test]
    public static void GenericClassesAndMethods()
    {
        Check.Elements([7, 8], new Holder<string>("a", 7).Run(2.0));
        Check.Elements([3, 4], new Holder<decimal>(1, 3).Run("b"));
        Check.Elements([5, 6], new Holder<byte>(1, 5).Run(Guid.Empty));
    }

    [Test]
    public static void FieldsPropertiesAndMethodsOfThis()
    {
        var scaler = new Scaler(3) { Offset = 10 };
        Check.Elements([114, 117], scaler.Run());
        scaler.Offset = 20;
        Check.Elements([463, 472], scaler.Run());
    }

    [Test]
    public static void StaticFieldsAreReadAtEachCall()
    {
        long[] r = new long[3];
        void Run() => Offload.For(3, i => r[i] = Look(i));
        static long Look(int k) => Table[k] + Limits.High + Hundred;
        Run();
        Check.Elements([145L, 146, 147], r);
        Table[1] = 0;
        Run();
        Check.Elements([145L, 140, 147], r);
    }

    [Test]
    public static void LocalFunctionsAroundTheLambda()
    {
        int[] data = [1, 2, 3], r = new int[3];
        int bias = 10;
        int Biased(int k) => k == 0 ? bias : data[k] + Biased(k - 1);
        Offload.For(3, i => r[i] = Biased(i));
        Check.Elements([10, 12, 15], r);
    }

    [Test]
    public static void OneArrayUnderTwoNames()
    {
        static void Spread(int[] from, int[] to) => Offload.For(from.Length / 2, i => to[2 * i] = from[(2 * i) + 1]);
        static void Mixed(int[] from, int[] to) => Offload.For(to.Length, i =>
        {
            to[i] = i;
            to[i] += from[i + from.Length - to.Length];
        });
        int[] data = [.. Enumerable.Range(0, 1 << 21)];
        Spread(data, data);
        Check.Elements(Enumerable.Range(0, data.Length).Select(k => k | 1), data);
        Mixed(data, data);
        Check.Elements(Enumerable.Range(0, data.Length).Select(k => 2 * k), data);
    }

    [Test]
    public static void NamesThatCppReserves()
    {
        int[] register = [1], größe = [2], NAN = [3], _ = [0];
        (int index, int count, int errno, int Errno, int cs) = (4, 5, 6, 7, 8);
        Offload.For(1, template => _[template] = register[0] + größe[0] + NAN[0] + index + count + errno + Errno + cs);
        Check.Equal(36, _[0]);
    }

    [Test]
    public static void BadCallsThrowAndWriteNothing()
    {
        int[]? missing = null;
        int[] small = [1];
        Check.Equal(
            "missing", Check.Throws<ArgumentNullException>(() => Offload.For(1, i => missing![i] = 1)).ParamName);
        void Fill(int count) => Offload.For(count, i => small[i] = 2);
        Check.Rejects("small", () => Fill(2), "must cover");
        Check.Throws<ArgumentOutOfRangeException>(() => Fill(-1));
        Fill(0);
        Check.Equal(1, small[0]);
    }

    private sealed class Holder<T>(T label, int start)
    {
        private readonly T _label = label;
        private readonly int _start = start;

        public int[] Run<TOther>(TOther other)
        {
            int step = 1;
            int[] r = new int[2];
            Func<string> describe = () => $"{_label} {other} {step}";
            Offload.For(2, i => r[i] = _start + (step * i));
            return describe().Length > 0 ? r : [];
        }
    }

    private class Shifter
    {
        private readonly int _shift = 1;

        protected int Shift(int x) => x + _shift;
    }

    private sealed class Scaler(int factor) : Shifter
    {
        private readonly int[] _data = [1, 2];
        private readonly int _shift = 100;

        public int Offset { get; set; }

        private int Total => Offset + _shift;

        public int[] Run()
        {
            Offload.For(_data.Length, i => _data[i] = Shift(_data[i] * factor) + Total);
            return [.. _data];
        }
    }

    private static class Late
    {
        public static readonly int Early = Read();
        private static readonly int Value = Environment.ProcessorCount > 0 ? 7 : 0;

        public static int Read()
        {
            int[] result = [-1];
            Offload.For(1, i => result[i] = Value);
            return result[0];
        }
    }
}
