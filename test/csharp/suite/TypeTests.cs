using System.Numerics;
using System.Reflection;
using System.Runtime.InteropServices;

namespace KernelBind.Tests;

/// <summary>The type table, and what the mirrored types are like to use.</summary>
internal static unsafe class TypeTests
{
    [Test]
    public static void IntegersAndEnumsHaveOneTypeOnEveryHost()
    {
        Check.Elements(
            [typeof(ulong), typeof(nuint), typeof(nint), typeof(sbyte), typeof(byte), typeof(byte)],
            ParametersOf("Widths")[..6].Select(each => each.ParameterType).ToArray());
        Check.Elements(
            [typeof(int), typeof(uint), typeof(byte), typeof(long)],
            Array.ConvertAll([typeof(Color), typeof(WideMask), typeof(Level), typeof(Huge)], Enum.GetUnderlyingType));

        long[] seen = new long[11];
        Kernels.Widths(
            ulong.MaxValue - 1, nuint.MaxValue, -3, -128, 200, 255, Color.Blue, WideMask.TopBit, Level.High, Huge.Least,
            true, seen);
        Check.Elements([-2, -1, -3, -128, 200, 255, -2, 0x80000000, 255, long.MinValue, 1], seen);
    }

    [Test]
    public static void BoolsAreOneByte()
    {
        Check.Equal(4, sizeof(Flags));
        Flags[] flags = [new() { A = true, C = 7 }, new() { B = true, C = -300 }];
        Kernels.SwapFlags(flags);
        Check.Elements([new Flags { B = true, C = -7 }, new Flags { A = true, C = 300 }], flags);

        bool[] bits = [true, false, false];
        Kernels.Invert(true, bits);
        Kernels.Invert(false, bits);
        Check.Elements([false, true, true], bits);
    }

    [Test]
    public static void PackedStructsHaveNoPadding()
    {
        Check.Equal(11, sizeof(Packed));
        Packed[] data = [new() { Tag = 1, Value = 0.5, Count = 2 }, new() { Tag = 3, Value = -4, Count = 60000 }];
        Kernels.Bump(new Packed { Tag = 10, Value = 0.25, Count = 100 }, data);
        Check.Elements(
            [(11, 0.75, 102), (13, -3.75, 60100)], Array.ConvertAll(data, p => ((int)p.Tag, p.Value, (int)p.Count)));
    }

    [Test]
    public static void ArraysInStructsAreIndexedAndInitialised()
    {
        var by = new Polygon { Matrix = new float[,] { { 0, -1, 10 }, { 1, 0, 20 } }, Levels = { [0] = Level.High } };
        var polygons = new Polygon[2];
        polygons[1] = new() { Visible = [true, false, true], Corners = { [1] = new Point { X = 1, Y = 2 } } };
        polygons[1].Corners[2] = polygons[1].Corners[2] with { X = 5 };
        polygons[1].Normals[0] = new Vector3(0, 0, 9);
        polygons[1].Matrix[1, 2] += 3;

        Kernels.Transform(by, polygons);
        Polygon result = polygons[1];
        Check.Elements([(10f, 20f), (8, 21), (10, 25)], result.Corners.ToArray().Select(p => (p.X, p.Y)).ToArray());
        Check.Elements([false, true, false], (bool[])[.. result.Visible]);
        Check.Elements([0f, 0, 0, 0, 0, 3], result.Matrix.ToArray());
        Check.Equal(new Vector3(0, 0, 9), result.Normals[1]);
        Check.Equal(Level.High, result.Levels[1]);
        Check.Equal(6, result.Matrix.Length);
    }

    [Test]
    public static void ArraysInStructsCheckEachAxis()
    {
        Polygon polygon = default;
        Check.Throws<IndexOutOfRangeException>(() => polygon.Visible[3] = true);
        Check.Throws<IndexOutOfRangeException>(() => polygon.Corners[-1] = default);
        Check.Throws<IndexOutOfRangeException>(() => _ = polygon.Matrix[0, 3]);
        Check.Throws<ArgumentException>(() => polygon.Visible = [true], "[3]");
        Check.Throws<ArgumentException>(() => polygon.Matrix = new float[3, 2], "[2, 3]");
        Check.Equal(default, polygon);
    }

    [Test]
    public static void EqualityLooksAtEveryElement()
    {
        Polygon a = new() { Matrix = { [1, 2] = 1 } }, b = a;
        Check.That(a.Equals(b) && a.GetHashCode() == b.GetHashCode());
        b.Corners[2] = new Point { Y = 1 };
        Check.That(!a.Equals(b));
    }

    [Test]
    public static void BasesUnionsTemplatesAndEmptyStructs()
    {
        var result = new Variant[1];
        Kernels.Mix(
            new Variant { Id = 1, Bits = 0x40000000 }, default, new TupleOfShort3 { Items = [0, 0, 20] },
            new ArrayInt2 { Items = [0, 300] }, new Half2 { Y = (Half)1000 }, new UInt3(1, 1, 50000), result);
        Check.Equal((51321, -2f, 0xC0000000), (result[0].Id, result[0].Real, result[0].Bits));
    }

    [Test]
    public static void VectorsWorkAtAnyAddress()
    {
        foreach (int length in new[] { 3, 100_003 })
        {
            for (int start = 0; start < 16; start++)
            {
                Span<Vector4> data = MemoryMarshal.Cast<byte, Vector4>(new byte[16 * length + start].AsSpan(start));
                data.Fill(new Vector4(1, 2, 3, 4));
                Kernels.Scale(new Vector4(2, 3, 4, 5), data[1..]);
                Check.Equal(new Vector4(1, 2, 3, 4), data[0]);
                Check.Elements(Enumerable.Repeat(new Vector4(2, 6, 12, 20), length - 1), data[1..].ToArray());
            }
        }
    }

    [Test]
    public static void DefaultArgumentsKeepTheirValues()
    {
        double[] reals = new double[6];
        Kernels.RealDefaults(reals);
        Check.Elements([0.1f, -0.0, 1e30f, double.NegativeInfinity, double.NaN, 3], reals);
        Check.That(double.IsNegative(reals[1]));

        long[] integers = new long[7];
        Kernels.IntegerDefaults(integers, size: 8);
        Check.Elements([long.MinValue, -1, 8, 'a', 1, -2, -3], integers);
    }

    [Test]
    public static void ADefaultWithNoConstantIsRequired() => Check.Elements(
        ["last", "stream"], ParametersOf("LostDefaults").Where(p => p.IsOptional).Select(p => p.Name).ToArray());

    [Test]
    public static void AWrongLayoutIsRefusedAtEveryCall()
    {
        bool[] bits = [true];
        Check.Throws<KernelException>(() => Askew.Kernels.Invert(true, bits), "'Packed.Count'", "8", "9");
        Check.Throws<KernelException>(() => Askew.Kernels.Invert(true, bits), "'Packed.Count'");
        Check.That(bits[0]);
    }

    [Test]
    public static void RawImportsTakePrimitivesAndPointers()
    {
        Packed step = new() { Value = 2 }, element = new() { Value = 3 };
        Check.Equal(0, Kernels.Native.surface_bump(&step, &element, 1));
        Check.Equal(5, element.Value);

        byte bit = 0;
        var view = new Interop.NativeView { Data = &bit, Rank = 1 };
        view.Extents[0] = view.Strides[0] = 1;
        Check.Equal(0, Kernels.Native.surface_invert_on(IntPtr.Zero, 1, &view));
        Check.Equal(1, bit);

        Check.Equal(1, Kernels.Native.surface_invert(1, null, 1));
        Check.Contains("'data' is null", Marshal.PtrToStringUTF8((IntPtr)Kernels.Native.kb_last_error())!);
    }

    private static ParameterInfo[] ParametersOf(string method) => typeof(Kernels).GetMethod(method)!.GetParameters();
}
