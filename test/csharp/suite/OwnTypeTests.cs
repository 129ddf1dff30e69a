using System.Numerics;
using System.Reflection;
using System.Runtime.InteropServices;
using Acme;
using Own = Acme.Kernels;

namespace KernelBind.Tests;

/// <summary>Mapped types, constants and <c>Default</c>, from own_types.cpp.</summary>
internal static class OwnTypeTests
{
    [Test]
    public static void ComplexStandsForAStructAndAVector()
    {
        Complex by = new(2, -3);
        Complex[] z = [.. Enumerable.Range(0, 1000).Select(k => new Complex(k, 7 - k))];
        Complex[] expected = [.. z.Select(each => each * by)];
        using DeviceBuffer<Complex> w = Own.Device.Upload(z);
        Own.Turn(by, z, w);
        Check.Elements(expected, z);
        Check.Elements(expected, w.ToArray());
        Check.Equal(Complex.Conjugate(by), Own.Conjugate(by));
    }

    [Test]
    public static void OwnStructsAndEnumsCross()
    {
        Trade kept = new() { Id = 1, Price = 2, IsOpen = true, Side = Acme.Side.Buy, Weights = new(3, 4, 5) };
        Trade[] trades = [kept, kept with { Side = Acme.Side.Sell }];
        Own.CloseTrades(trades);
        Check.Elements([kept, new() { Id = 2, Price = 10, Side = Acme.Side.Sell, Venue = Venue.Dark }], trades);
        Check.Equal(new Complex(5, 13), Own.AddPrices(new Complex(5, 1), trades, trades.Length));

        Own.SecondLegs(new Order[] { new() { Legs = [default, kept], Phase = new(0, 9) } }, trades.AsSpan(1));
        Check.Equal(kept with { Price = 9 }, trades[1]);
    }

    [Test]
    public static void AnotherLayoutFailsEveryUse()
    {
        const string Message = "'Vector4' cannot stand for 'complex': it has 'X' (float at offset 0) where C++ has " +
            "'first' (double at offset 0).";
        Check.Throws<KernelException>(() => _ = Mismatched.Kernels.Unit, Message);
        Check.Throws<KernelException>(() => Mismatched.Kernels.Conjugate(default), Message);
        Check.Throws<KernelException>(() => Mismatched.Kernels.Conjugate(default), Message);
    }

    [Test]
    public static void DefaultIsWhatCppMakes()
    {
        static object[] Parts(Settings s) =>
        [
            BitConverter.SingleToInt32Bits(s.Low), s.High, s.Steps, s.IsOn, s.Direction, s.Gravity, s.Taps, s.Grid,
            s.Inner, s.Most, s.Unset, s.Number.Bits,
        ];
        var made = new Settings[1];
        Own.MakeSettings(made, default, default, default);
        Check.Elements(Parts(made[0]), Parts(Settings.Default));
        Check.Equal((42, 0), (Settings.Default.Steps, new Settings().Steps));
        Check.Elements([int.MinValue, 0x7F800000], MemoryMarshal.Cast<LimitsOf, int>([LimitsOf.Default]).ToArray());
        Check.Equal(3, Constructed.Default_.Default);

        Order order = Order.Default;
        Trade leg = new()
        {
            Id = 7,
            Price = 0.5,
            IsOpen = true,
            Side = Acme.Side.Sell,
            Venue = Venue.Dark,
            Weights = new(1, 2, 3),
        };
        Check.Equal(('x', -Complex.ImaginaryOne), ((char)order.Tag, order.Phase));
        Check.Elements([leg, default], order.Legs.ToArray());
        Check.That(typeof(AtRunTime).GetProperty("Default") is null);
        Check.That(typeof(NeverMadeInt).GetProperty("Default") is null);
    }

    [Test]
    public static void NumbersAndTextsAreConst()
    {
        string[] expected =
        [
            "BlockRows Int32 8", "FromCommandLine Double 2.5", "IntMax Int32 2147483647", "Lanes Int32 32",
            "Letters String abc", "Middle String b", "NotANumber Double NaN", "Rounds UInt32 3", "SmallSize UIntPtr 5",
            "Tile Int32 16", "TileArea Int32 256", "TileLast Int64 -9223372036854775808",
            "TileName String a \"b\" \\ \n \u2028 \U0001F642", "TileScale Single 0.0625", "TileSide Side 5",
            "ToString Boolean True",
        ];
        string[] actual =
        [
            .. typeof(Own).GetFields(BindingFlags.Public | BindingFlags.Static)
                .Select(each => FormattableString.Invariant(
                    $"{each.Name} {each.FieldType.Name} {each.GetRawConstantValue()}"))
                .Order(StringComparer.Ordinal),
        ];
        Check.Elements(expected, actual);
    }

    [Test]
    public static void OtherConstantsAreProperties()
    {
        Check.Elements([0.25f, 0.5f, 0.25f], Own.Weights.ToArray());
        Check.Elements([-1, 0, 1, -2, 0, 2], Own.Sobel);
        Check.Equal((2, nuint.MaxValue), (Own.Sobel.GetLength(0), Own.HugeSize));
        Check.Equal((new Int2(-4, 9), Complex.ImaginaryOne, -2f), (Own.Origin, Own.Unit, Own.Wide.Low));
        Check.Equal((-1, 9), ((int)Quality.Draft, (int)Quality.Best));
    }
}
