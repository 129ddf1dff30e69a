namespace KernelBind.Tests;

/// <summary>What <see cref="Damage"/> writes. § stands for the code that is replaced, and ¤ for its type.</summary>
internal static class Forms
{
    /// <summary>Declarations that the forms use.</summary>
    public const string Helpers = """
        public record struct Kept<T>(T Held);
        public enum Tint : byte { None, Red }
        public static class Odd
        {
            public static T Same<T>(T each) => each;
            public static T Itself<T>(this T each) => each;
            public static T First<T>(params ReadOnlySpan<T> all) => all[0];
            public static T Pass<T>(in T each, out T copy, int turns = 2) =>
                copy = turns > 0 ? Pass(each, out _, turns - 1) : each;
            extension<T>(T each) { public T Again => each; }
        }
        """;

    public static string[] Expressions { get; } = Lines("""
        checked(§)
        unchecked(§)
        (§)!
        default(¤)
        (true ? § : default)
        (sizeof(int) > Odd.Same(2) ? § : throw null)
        (§, 0).Item1
        (first: 1, second: (§, 2.0)).second.Item1
        (Odd.Same(0) switch { > 0 and < 9 => default, _ => § })
        ((§) is var bound ? bound : default)
        (new Kept<¤>(§) is { Held: var inner } ? inner : default)
        (new Kept<¤>(§) is (var part) { } ? part : default)
        (default(Kept<¤>) with { Held = § }).Held
        new Kept<¤> { Held = § }.Held
        new[] { § }[0]
        new { Held = § }.Held
        ((ReadOnlySpan<¤>)[§])[^1]
        ((Span<¤>)[§, default])[..1][0]
        (stackalloc[] { § })[0]
        ((¤)(object)(§))
        ((¤)(dynamic)(§))
        ((¤?)(§) ?? default)
        ((Func<¤>)(() => §))()
        Odd.Same(§)
        Odd.First(§)
        Odd.Pass(turns: 1, each: §, copy: out _)
        (§).Itself()
        (§).Again
        System.Runtime.CompilerServices.Unsafe.BitCast<¤, ¤>(§)
        """);

    public static string[] Statements { get; } = Lines("""
        ;
        { § } { § }
        checked { § }
        unsafe { § }
        do { § } while (false);
        while (true) { § break; }
        for (int turn = 0, other = 9; turn < other; turn++, other--) { § }
        foreach (var turn in (ReadOnlySpan<int>)[1, 2]) { if (turn == 2) continue; § }
        foreach (ref int turn in stackalloc int[2]) { § }
        foreach (var (one, _) in new[] { (1, 2) }) { § }
        foreach (char letter in "ab") { § }
        foreach (byte letter in "ab"u8) { § }
        if (false) { § }
        if (typeof(int) == typeof(long)) { } else { § }
        switch (Odd.Same(1)) { case 0: goto default; case 2: goto case 0; default: § break; }
        switch ((1, Tint.Red)) { case (> 0, not Tint.None) when Odd.Same(true): § break; }
        { again: § if (Odd.Same(false)) goto again; }
        { goto over; § over: ; }
        { Inner(); void Inner() { § } }
        { Inner<int>(2); void Inner<TAny>(int left) { § if (left > 0) Inner<TAny>(left - 1); } }
        { Inner<int>(); void Inner<TAny>() { § Inner<Kept<TAny>>(); } }
        { Action later = () => { § }; later(); }
        try { § } finally { }
        using (null as IDisposable) { § }
        lock ("") { § }
        { § System.Diagnostics.Debug.Assert(Odd.Same(true), $"a {1} */"); }
        { § _ = nameof(Odd).Length; }
        { const string text = null; § _ = text is null; }
        """);

    /// <summary>Gets statements about a variable.</summary>
    public static string[] Uses { get; } = Lines("""
        § = §;
        § = default;
        _ = §;
        { var copy = §; copy = §; }
        { ref readonly var alias = ref §; _ = alias; }
        { ref var alias = ref §; alias = ref §; }
        { var (left, right) = (§, §); (left, right) = (right, left); }
        { Odd.Pass(in §, out var copy); }
        _ = §.Equals(§);
        _ = §.GetHashCode();
        _ = § is { } or ¤;
        _ = § is [_, ..];
        unsafe { _ = sizeof(¤); }
        """);

    public static string[] Members { get; } = Lines("""
        public bool Added;
        public decimal Added;
        public string Added;
        public int[] Added;
        public (byte, long) Added;
        public Kept<Tint> Added;
        public nint Added { get; init; }
        public int Added { get => field; set => field = value + 1; }
        public static int Added = 1;
        public event Action Added;
        public unsafe fixed int Added[3];
        public unsafe int* Added;
        public volatile int Added;
        public int @class, größe, Größe, _größe;
        public override bool Equals(object other) => true;
        """);

    public static string[] Parameters { get; } = Lines("""
        int added = int.MinValue
        ulong added = ulong.MaxValue
        float added = float.NaN
        double added = -0.0
        decimal added = 1.5m
        char added = '\n'
        nint added = -1
        string added = "*/"
        object added = null
        dynamic added = null
        int? added = 3
        Tint added = Tint.Red
        Tint? added = Tint.Red
        Kept<bool> added = default
        (int, float) added = default
        in int added = 1
        int[] added = null
        int[][] added = null
        int[,,,] added = null
        string[] added = null
        Span<Kept<string>> added = default
        scoped Span<int> added = default
        KernelIndex added = default
        KernelThread added = default
        KernelBins<Tint> added = default
        DeviceStream stream = null
        int stream = 0
        int count = 0
        int @event = 0
        params int[] added
        params ReadOnlySpan<int> added
        """);

    public static string[] Attributes { get; } = Lines("""
        [Kernel]
        [Kernel(null)]
        [Kernel(typeof(int))]
        [Kernel(typeof(string))]
        [Kernel(typeof(Kept<>))]
        [Kernel(typeof(void), null)]
        [Obsolete]
        [System.Diagnostics.Conditional("ABSENT")]
        [System.Runtime.CompilerServices.InlineArray(3)]
        [System.Runtime.InteropServices.StructLayout(System.Runtime.InteropServices.LayoutKind.Auto)]
        [System.Runtime.InteropServices.StructLayout((short)0, Size = int.MaxValue)]
        [System.Runtime.InteropServices.StructLayout(System.Runtime.InteropServices.LayoutKind.Explicit, Pack = 2)]
        """);

    public static string[] Names { get; } =
        Words("@class @int größe 名前 NAN _ __ value stream count config args kb cs std main t t_2 errno EOF table");

    public static string[] Numbers { get; } = Words("0 1 2 31 32 64 (-1) 65536 int.MaxValue int.MinValue sizeof(int)");

    public static string[] Strays { get; } = ["", "", "{", "}", "(", ")", ",", "<", "\"", "/*", "=>", "\0", "ref", "_"];

    /// <summary>Gets groups of tokens that can often stand for each other.</summary>
    public static string[][] Alike { get; } = [.. Lines("""
        + - * / % & | ^ << >> >>>
        = += -= *= /= %= <<= ??=
        < <= > >= == !=
        && || & | ^
        ++ --
        byte sbyte short char int uint long ulong nint float double decimal Half var
        readonly static partial ref file private
        struct class
        ref in out
        For Sum Min Max ArgMin
        """).Select(Words)];

    private static string[] Lines(string text) => text.Split('\n');

    private static string[] Words(string text) => text.Split(' ');
}
