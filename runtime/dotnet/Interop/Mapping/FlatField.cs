using System.Globalization;

namespace KernelBind.Interop;

/// <summary>A number somewhere inside a struct, or an enum. The generator compiles this file too.</summary>
/// <param name="path">As in <c>corners[1].x</c>. It is empty for the type itself.</param>
/// <param name="type">C#'s keyword for it, or for an enum's base; or <c>Half</c> or <c>BFloat16</c>.</param>
/// <param name="offset">From the start of the outermost struct.</param>
/// <param name="size">In bytes.</param>
internal sealed class FlatField(string path, string type, int offset, int size)
{
    /// <summary>The type of a stretch of a struct in which there may be fields that we cannot see.</summary>
    public const string Hidden = "";

    public string Path => path;

    public string Type => type;

    public int Offset => offset;

    public int Size => size;

    /// <summary>Gets an enum's names, with their values in decimal.</summary>
    public IReadOnlyList<(string Name, string Value)> Enumerators { get; set; } = [];

    /// <summary>Returns the bytes of a type that a field can have, or 0 for any other.</summary>
    public static int SizeOf(string type) => type switch
    {
        "bool" or "sbyte" or "byte" => 1,
        "short" or "ushort" or "char" or "Half" or "BFloat16" => 2,
        "int" or "uint" or "float" => 4,
        "long" or "ulong" or "double" => 8,
        _ => 0,
    };

    /// <summary>Returns the type of a field whose .NET type has this full name, or null if that is no number.</summary>
    public static string? TypeFor(string? fullName, int pointerSize) => fullName switch
    {
        "System.Boolean" => "bool",
        "System.Char" => "char",
        "System.SByte" => "sbyte",
        "System.Byte" => "byte",
        "System.Int16" => "short",
        "System.UInt16" => "ushort",
        "System.Int32" => "int",
        "System.UInt32" => "uint",
        "System.Int64" => "long",
        "System.UInt64" => "ulong",
        "System.IntPtr" => pointerSize == 4 ? "int" : "long",
        "System.UIntPtr" => pointerSize == 4 ? "uint" : "ulong",
        "System.Single" => "float",
        "System.Double" => "double",
        "System.Half" or "KernelBind.Float16" => "Half",
        "KernelBind.BFloat16" or "System.Numerics.BFloat16" => "BFloat16",
        _ => null,
    };

    /// <summary>Returns the path of a struct's field. One that the compiler made has its property's name.</summary>
    public static string Join(string path, string field) =>
        (path.Length == 0 ? "" : path + ".") + (field[0] == '<' ? field.Split('<', '>')[1] : field);

    /// <summary>Reads what tool/emit/csharp_mapped.cpp writes: "offset type count path name=value...".</summary>
    public static IEnumerable<FlatField> Parse(string line)
    {
        string[] words = line.Split(' ');
        int offset = int.Parse(words[0], CultureInfo.InvariantCulture), size = SizeOf(words[1]);
        int count = int.Parse(words[2], CultureInfo.InvariantCulture);
        (string, string)[] enumerators =
            [.. words.Skip(4).Select(each => each.Split('=')).Select(pair => (pair[0], pair[1]))];
        return Enumerable.Range(0, count).Select(k =>
            new FlatField(count == 1 ? words[3] : $"{words[3]}[{k}]", words[1], offset + (k * size), size)
            {
                Enumerators = enumerators,
            });
    }

    public FlatField MovedBy(int bytes) => new(path, type, offset + bytes, size) { Enumerators = Enumerators };
}
