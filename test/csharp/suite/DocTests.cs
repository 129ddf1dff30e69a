using System.Text.RegularExpressions;
using System.Xml.Linq;

namespace KernelBind.Tests;

/// <summary>What the C# compiler made of the generated comments.</summary>
internal static partial class DocTests
{
    private static readonly XDocument Docs = XDocument.Load(
        Path.Combine(AppContext.BaseDirectory, "KernelBind.Tests.Bindings.xml"), LoadOptions.PreserveWhitespace);

    [Test]
    public static void PunctuationStaysText() => Check.Equal(
        """Holds if a < b && b > c, as in "x" */ or /* </summary> &amp; ]]> <b> """ +
        @"and on a second line, which has a \n and an @ of its own.",
        Summary("Kernels.Punctuation"));

    [Test]
    public static void UnicodeLineBreaksStayText() =>
        Check.Equal("\u00e9\U0001f642 a\u2028b\u2029c\u0085d e\ufffdf", Summary("Kernels.Unicode"));

    [Test]
    public static void DoxygenBecomesTags()
    {
        Check.Equal("Blends {oldImage} into {result}, using `lerp`.", Summary("Kernels.Doxygen"));
        Check.Elements(
            [
                "oldImage: The picture, in two lines. Read.",
                "low: Limits.",
                "high: Limits.",
                "result: Written. Must have the shape of {oldImage}.",
            ],
            Parameters("Kernels.Doxygen"));
        Check.Elements(
            [
                "Comes before the brief.",
                "i: The pixel.",
                "Note: Not `a<b>` either.",
                "- One item.",
                "- Another.",
                "if (a < b) { @param stays }",
                "Runs once for each element of {oldImage}.",
            ],
            Remarks("Kernels.Doxygen"));
        Check.Equal(5, Member("Kernels.Doxygen").Descendants("code").Single().Value.Split('\n').Length);
    }

    [Test]
    public static void InferredRulesAreStated()
    {
        Check.Equal("Runs the kernel `rules`.", Summary("Kernels.Rules"));
        Check.Elements(
            ["Runs once for each index in the range `count + 1`.", "Requires `count < 100 && model.size() > 0`."],
            Remarks("Kernels.Rules"));
        Check.Elements(
            [
                "count: The same for every index.",
                "in: Read. Its length must be at least that of the range.",
                "out: May be read and written. Its length must be at least that of the range.",
                "model: Only its shape is used.",
            ],
            Parameters("Kernels.Rules"));
    }

    [Test]
    public static void TypesAndTheirMembersHaveDocs()
    {
        string[] members = ["Body", "Body.Mass", "Body.Where", "Side", "Side.Left"];
        Check.Elements(
            ["A mass & its place.", "In kg.", "The C++ field `where`.", "A side.", "To the <left>."],
            Array.ConvertAll(members, Summary));
    }

    private static XElement Member(string name) => Docs.Descendants("member")
        .Single(member => member.Attribute("name")!.Value[2..].Split('(')[0] == $"KernelBind.Tests.{name}");

    private static string Summary(string name) => Text(Member(name).Element("summary")!);

    private static string[] Remarks(string name) => [.. Member(name).Element("remarks")!.Elements().Select(Text)];

    private static string[] Parameters(string name) =>
        [.. Member(name).Elements("param").SkipLast(1).Select(tag => $"{tag.Attribute("name")!.Value}: {Text(tag)}")];

    /// <summary>One line, with parameters in braces and code in backticks.</summary>
    private static string Text(XElement element)
    {
        IEnumerable<string> parts = element.Nodes().Select(node => node switch
        {
            XText text => text.Value,
            XElement { Name.LocalName: "c" } code => $"`{code.Value}`",
            XElement { Name.LocalName: "paramref" } name => $"{{{name.Attribute("name")!.Value}}}",
            _ => throw new CheckException($"unexpected {node}"),
        });
        return Spaces().Replace(string.Concat(parts), " ").Trim(' ');
    }

    [GeneratedRegex("[ \n]+")]
    private static partial Regex Spaces();
}
