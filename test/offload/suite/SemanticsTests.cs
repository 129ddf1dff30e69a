using System.Numerics;

namespace KernelBind.Tests;

/// <summary>Where C++ that looks like the C# would give another answer. The expected values are written out.</summary>
internal static class SemanticsTests
{
    [Test]
    public static void AStencilsOffsetWrapsAsAnIntDoes()
    {
        using DeviceBuffer2D<int> image = Offload.Device.Upload<int>(new[,] { { 1, 2, 3 }, { 4, 5, 6 } });
        int far = int.MaxValue;
        int[,] r = new int[2, 3];
        Offload.For(2, 3, (y, x) => r[y, x] = image.Clamped(y + far, x - 1) + image.Clamped(y, x + int.MaxValue));
        Check.Elements([7, 5, 6, 7, 5, 6], r);
        Check.Throws<ArgumentException>(
            () => Offload.For(1, (1 << 30) + 1, (y, x) => r[0, 0] = image.Clamped(y, x + 1)), "columns <= 1073741824");
    }

    [Test]
    public static void ArgumentsAreEvaluatedFromLeftToRight()
    {
        int[] r = [1, 0];
        Offload.For(1, _ =>
        {
            int k = r[0];
            r[0] = Digits(k++, k++);
            r[1] = Digits(ones: k++, tens: k++);
        });
        Check.Elements([12, 43], r);

        static int Digits(int tens, int ones) => (10 * tens) + ones;
    }

    [Test]
    public static void TheTargetIsFoundBeforeTheValue()
    {
        int[] a = [0, 0, 0];
        Offload.For(1, _ =>
        {
            int k = a[0];
            a[k++] = k;
            a[k] = k = 2;
        });
        Check.Elements([1, 2, 0], a);
    }

    [Test]
    public static void ACompoundAssignmentReadsFirst()
    {
        int[] r = [1, 1];
        Offload.For(1, _ =>
        {
            int x = r[0];
            x += Set(ref x);
            r[0] = x;
            r[1] += Set(ref r[1]);
        });
        Check.Elements([11, 11], r);

        static int Set(ref int x) => (x = 100) / 10;
    }

    [Test]
    public static void IntegersWrap()
    {
        int[] x = [int.MaxValue, int.MinValue], r = new int[4];
        Offload.For(1, _ => (r[0], r[1], r[2], r[3]) = (x[0] + 1 > x[0] ? 1 : 0, -x[1], x[0] * 2 / 2, Steps(x[0])));
        Check.Elements([0, int.MinValue, -1, 3], r);

        static int Steps(int last)
        {
            int count = 0;
            for (int k = last - 2; k > 0; k++)
            {
                count++;
            }

            return count;
        }
    }

    [Test]
    public static void SignedAndUnsignedCompareByValue()
    {
        (int minus, uint one) = (-1, 1);
        bool[] r = [false];
        Offload.For(1, i => r[i] = minus < one);
        Check.That(r[0]);
    }

    [Test]
    public static void AShiftTakesTheLowBitsOfItsCount()
    {
        int count = 33;
        long[] r = new long[4];
        Offload.For(1, _ => (r[0], r[1], r[2], r[3]) = (1 << count, 1L << (count + 32), -8 >> count, -8 >>> count));
        Check.Elements([2, 2, -4, 2147483644], r.Select(x => (int)x).ToArray());
    }

    [Test]
    public static void CastsOfFloatsSaturate()
    {
        float[] x = [float.NaN, 1e20f, -1e20f, 300f];
        long[] r = new long[6];
        Offload.For(1, _ =>
            (r[0], r[1], r[2], r[3], r[4], r[5]) =
                ((int)x[0], (int)x[1], (int)x[2], (byte)x[3], (uint)x[2], (long)x[0]));
        Check.Elements([0L, int.MaxValue, int.MinValue, 44, 0, 0], r);
    }

    [Test]
    public static void RoundGoesToTheEvenNumber()
    {
        float[] x = [2.5f, 3.5f, -2.5f];
        Offload.For(x.Length, i => x[i] = MathF.Round(x[i]));
        Check.Elements([2f, 4f, -2f], x);
    }

    [Test]
    public static void MinAndMaxKeepANaN()
    {
        float[] x = [float.NaN, 1, 0, -0f], r = new float[4];
        Offload.For(1, _ => (r[0], r[1], r[2], r[3]) =
            (Math.Min(x[0], x[1]), Math.Max(x[1], x[0]), 1 / Math.Min(x[2], x[3]), 1 / Math.Max(x[3], x[2])));
        Check.Elements([float.NaN, float.NaN, float.NegativeInfinity, float.PositiveInfinity], r);
    }

    [Test]
    public static void TheLeastValueOverMinusOneNeverEndsTheProcess()
    {
        int[] x = [int.MinValue, -1, 0];
        void Divide() => Offload.For(1, _ => x[2] = (x[0] / x[1]) + 1);
#if DEBUG
        Check.Throws<KernelException>(Divide, "SemanticsTests.cs:", "arithmetic overflow");
#else
        Divide();
#endif
        Offload.For(1, _ => x[2] = 5);
        Check.Equal(5, x[2]);
    }

    [Test]
    public static void AVector4IsAlignedToFourBytes()
    {
        Tagged[] items = [new(1, new(2, 3, 4, 5)), new(6, new(7, 8, 9, 10))];
        Offload.For(items.Length, i => items[i] = new(items[i].Value.W, items[i].Value * items[i].Tag));
        Check.Elements([new Tagged(5, new(2, 3, 4, 5)), new(10, new(42, 48, 54, 60))], items);
    }

    private record struct Tagged(float Tag, Vector4 Value);
}
