using System.Globalization;
using System.Security.Cryptography;
using System.Text;

namespace KernelBind.Generator;

/// <summary>Makes C++ names of C# ones, changing as little as it can.</summary>
internal static class Names
{
    // C++'s keywords, the lower-case macros of its libraries, and the names that translated code uses unqualified.
    private static readonly HashSet<string> Reserved =
    [
        .. """
        alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class
        compl concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype
        default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int
        long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register
        reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch
        template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void
        volatile wchar_t while xor xor_eq import module
        alloca assert environ errno far i386 interface linux near offsetof pascal stderr stdin stdout unix I
        cs kb std threadIdx blockIdx blockDim gridDim atomicAdd atomicAnd atomicOr atomicExch atomicCAS
        float2 float3 float4 double2
        """.Split([' ', '\r', '\n'], StringSplitOptions.RemoveEmptyEntries),
    ];

    public static string[] Counts(int rank) =>
        rank == 1 ? ["count"] : rank == 2 ? ["rows", "columns"] : ["planes", "rows", "columns"];

    public static string InCpp(string name)
    {
        // A name that the compiler made, such as <Radius>k__BackingField, has the user's between its brackets.
        if (name.StartsWith("<", StringComparison.Ordinal) && name.IndexOf('>') > 1)
        {
            name = name.Substring(1, name.IndexOf('>') - 1);
        }

        string ascii = string.Concat(name.Select(c =>
            c > 127 ? "u" + ((int)c).ToString("x4", CultureInfo.InvariantCulture) : char.IsLetterOrDigit(c)
                ? $"{c}"
                : "_"));
        string text = string.Join("_", ascii.Split(['_'], StringSplitOptions.RemoveEmptyEntries));
        if (text.Length == 0 || char.IsDigit(text[0]) || text.StartsWith("kb_", StringComparison.OrdinalIgnoreCase))
        {
            text = "v" + text;
        }

        // Macros are in capitals, as NAN is, or start with some, as M_PIf does. A name such as X or M11 is none.
        bool mayBeMacro = text.TakeWhile(c => !char.IsLower(c)).Count(c => !char.IsDigit(c)) > 1 &&
            (!text.Any(char.IsLower) || text.Contains('_'));
        return Reserved.Contains(text) || mayBeMacro ? text + "_" : text;
    }

    public static string Hash(string text, int digits = 8)
    {
        using var algorithm = SHA256.Create();
        byte[] hash = algorithm.ComputeHash(Encoding.UTF8.GetBytes(text));
        return string.Concat(hash.Take(digits / 2).Select(each => each.ToString("x2", CultureInfo.InvariantCulture)));
    }
}

/// <summary>Hands out names that differ by more than their case and underscores, as the tool asks of some.</summary>
internal sealed class NameScope(NameScope? outer = null)
{
    private readonly HashSet<string> _taken = [];
    private readonly Dictionary<string, int> _lastNumber = [];

    public string Claim(string wanted)
    {
        string name = wanted;
        _lastNumber.TryGetValue(wanted, out int number);
        while (outer?._taken.Contains(name) == true || !_taken.Add(name.Replace("_", "").ToUpperInvariant() + "!"))
        {
            name = $"{wanted.TrimEnd('_')}_{(number = Math.Max(number, 1) + 1)}";
        }

        _lastNumber[wanted] = number;
        _taken.Add(name);
        return name;
    }
}
