using System.Text.Json;
using System.Text.Json.Serialization;

namespace KernelBind.Bench;

/// <summary>Prints each row as it finishes, and rewrites the JSON file, so that a crash loses only one row.</summary>
internal sealed class Report(string? jsonPath)
{
    private static readonly JsonSerializerOptions JsonOptions = new(JsonSerializerDefaults.Web)
    {
        WriteIndented = true,
        DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
    };

    private readonly List<string> _notes = [];
    private readonly List<RowResult> _rows = [];

    public int Failures => Results.Count(result => result.Error is not null);

    private IEnumerable<Result> Results => _rows.SelectMany(row => row.Results);

    public void Note(string text)
    {
        Console.WriteLine(text);
        _notes.Add(text);
        Save();
    }

    public void Add(RowResult row)
    {
        if (_rows.Count == 0)
        {
            Console.WriteLine("\nSpeed-up is the line's time over kernelbind's. Spread is the interquartile range.\n");
            PrintLine("", "median", "spread", "GB/s", "B/call", "speed-up", "target");
        }
        Console.WriteLine(row.Name);
        foreach (Result result in row.Results)
        {
            Print(result, row.Bytes);
        }
        _rows.Add(row);
        Save();
    }

    public void Summarize(double seconds)
    {
        Verdict[] targets = [.. Results.SelectMany(result => result.Targets).Where(target => !target.IsGoal)];
        Console.WriteLine(
            $"\nTargets: {targets.Count(t => t.Met == true)} met, {targets.Count(t => t.Met == false)} missed, " +
            $"{targets.Count(t => t.Met is null)} not measured. Failures: {Failures}. Time: {seconds:F0} s.");
    }

    private static void Print(Result result, long bytes)
    {
        if (result.Seconds is not double seconds)
        {
            string reason = result.Error is null ? "skipped" : $"FAILED: {result.Error}";
            Console.WriteLine($"  {result.Contender,-16} {reason}");
            return;
        }
        PrintLine(
            result.Contender,
            FormatTime(seconds),
            $"{result.Spread * 100:F0}%",
            bytes > 0 ? $"{bytes / seconds / 1e9:F1}" : "",
            $"{Math.Ceiling(result.AllocatedBytes ?? 0)}",
            result.Speedup is null ? "" : $"{result.Speedup:F2}x",
            string.Join("; ", result.Targets.Select(FormatVerdict)));
    }

    private static void PrintLine(
        string name, string time, string spread, string rate, string allocated, string speedup, string targets) =>
        Console.WriteLine($"  {name,-16}{time,10}{spread,7}{rate,8}{allocated,7}{speedup,9}  {targets}".TrimEnd());

    private static string FormatTime(double seconds) => seconds switch
    {
        < 1e-6 => $"{seconds * 1e9:F1} ns",
        < 1e-3 => $"{seconds * 1e6:F2} us",
        _ => $"{seconds * 1e3:F2} ms",
    };

    private static string FormatVerdict(Verdict verdict) => verdict switch
    {
        { Met: null } => $"{verdict.Text} not measured",
        { Met: true, IsGoal: true } => $"goal {verdict.Text} met",
        { Met: true } => $"{verdict.Text} met",
        { IsGoal: true } => $"goal {verdict.Text} not yet",
        _ => $"{verdict.Text} MISSED",
    };

    private void Save()
    {
        if (jsonPath is not null)
        {
            File.WriteAllText(jsonPath, JsonSerializer.Serialize(new { Notes = _notes, Rows = _rows }, JsonOptions));
        }
    }
}
