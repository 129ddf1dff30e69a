using System.Text;

namespace KernelBind.Generator;

/// <summary>
/// Writes the C++ sources: for each C# file, one of its index kernels and one of its kernels with blocks.
/// </summary>
/// <remarks>
/// A generator can add only C# to a build. So each source is also a C# file that is all comment, which
/// KernelBind.CSharp.targets copies as it is. Manifest.cs lists them, with a hash that says when to compile again.
/// </remarks>
internal static class SourcesWriter
{
    private const string Opening = """
        // Translated from C# by kernelbind. Do not edit.
        // C++ joins the next line to this comment. C# starts a comment there, which lasts to the end of the file. \
        /*
        #include <kernelbind/from_csharp/prelude.h>

        namespace cs = kb::cs;
        """;

    public static IEnumerable<(string Name, string Text)> Write(IEnumerable<NativeKernel> kernels, Settings settings)
    {
        var manifest = new StringBuilder();
        foreach (Source source in Sources(kernels))
        {
            yield return (source.Name + ".cs", source.Text);

            // An edit that only moves a kernel changes nothing in code that names no lines. A barrier's error does.
            string code = settings.NamesLines || source.HasBlocks
                ? source.Text
                : string.Join("\n", source.Lines.Select(line => line.Text));
            manifest.Append("// ").Append(source.Name).Append(' ').Append(Names.Hash(code, 16)).Append('\n');
        }

        if (settings.Library.Length > 0)
        {
            yield return ("Manifest.cs", manifest.ToString());
        }
    }

    public static IEnumerable<Source> Sources(IEnumerable<NativeKernel> kernels)
    {
        var stems = new NameScope();
        foreach (var file in kernels.GroupBy(each => (each.File, HasBlocks: each.Range is KernelRange.Blocks)))
        {
            string stem = Names.InCpp(file.Key.File.Split('/').Last().Split('.')[0]).TrimEnd('_');
            string name = file.Key.HasBlocks ? stems.Claim(stem + "_blocks") + ".cu" : stems.Claim(stem) + ".cpp";
            yield return new(name, file.Key.HasBlocks, [.. Lines([.. file])]);
        }
    }

    private static IEnumerable<Line> Lines(NativeKernel[] kernels)
    {
        IEnumerable<Line> Plain(string text) => text.Split('\n').Select(line => new Line(line.TrimEnd('\r')));
        IEnumerable<Line> Kernel(NativeKernel kernel) =>
        [
            .. Plain($"\nnamespace {kernel.Name}_code {{"),
            .. kernel.Code.Select(line => line with { Text = line.Text.Replace(NativeKernel.NameMark, kernel.Name) }),
            .. Plain($"}}  // namespace {kernel.Name}_code"),
        ];
        return
        [
            .. Plain(Opening),
            .. kernels.SelectMany(each => each.Types).Distinct().SelectMany(type => Plain("\n" + type)),
            .. kernels.SelectMany(Kernel), .. Plain("// */"),
        ];
    }

    private static string Print(List<Line> lines)
    {
        var text = new StringBuilder();
        Place? next = null;
        int depth = 0;
        foreach (Line line in lines)
        {
            if (line.From is { } from && from != next)
            {
                text.Append("#line ").Append(from.Number)
                    .Append(from.File == next?.File ? "" : $" \"{Escape(from.File)}\"").Append('\n');
                next = from;
            }

            bool isNamespace = line.Text.Contains("namespace ");
            depth -= !isNamespace && line.Text.StartsWith("}", StringComparison.Ordinal) ? 1 : 0;
            text.Append(' ', line.Text.Length == 0 ? 0 : 2 * depth).Append(line.Text).Append('\n');
            depth += !isNamespace && line.Text.EndsWith("{", StringComparison.Ordinal) ? 1 : 0;
            next = next is null ? null : next with { Number = next.Number + 1 };
        }

        return text.ToString();
    }

    // A star could end the C# comment.
    private static string Escape(string path) =>
        string.Concat(
            path.Select(c => c is < ' ' or '"' or '*' or '?' ? "\\" + Convert.ToString(c, 8).PadLeft(3, '0') : $"{c}"));

    internal sealed record Source(string Name, bool HasBlocks, List<Line> Lines)
    {
        public string Text { get; } = Print(Lines);
    }
}
