namespace KernelBind.Bench;

/// <summary>A workload, who runs it, and what kernelbind should achieve. The first entrant is kernelbind.</summary>
internal sealed record Row(string Name, Func<Workload> CreateWorkload, Entrant[] Entrants, params Target[] Targets)
{
    /// <summary>Whether the row measures the CPU. Every name starts with "cpu" or "gpu".</summary>
    public bool IsOnCpu => Name.StartsWith("cpu", StringComparison.Ordinal);

    public Row Alone() => this with { Entrants = [Entrants[0]], Targets = [] };
}

/// <summary>A named contender. <paramref name="Create"/> is null if this build lacks it.</summary>
internal sealed record Entrant(string Name, Func<Workload, Contender>? Create);

/// <summary>
/// A condition on kernelbind's result and that of the entrant <paramref name="Against"/>. A goal is a target to push
/// toward once the others are met.
/// </summary>
internal sealed record Target(string Against, string Text, Func<Result, Result, bool> IsMet, bool IsGoal = false)
{
    public static Target Speedup(Entrant against, double factor) =>
        new(against.Name, $"{factor}x", (ours, theirs) => theirs.Seconds / ours.Seconds >= factor);

    public static Target TimeAtMost(Entrant against, double factor) =>
        new(against.Name, $"{factor}x its time", (ours, theirs) => ours.Seconds / theirs.Seconds <= factor);

    public static Target NoAllocation(Entrant us) =>
        new(us.Name, "0 B allocated", (ours, _) => ours.AllocatedBytes == 0);

    public static Target NoThreadWoken(Entrant us) =>
        new(us.Name, "no thread woken", (ours, _) => ours.ThreadsWoken == 0);

    public Target AsGoal() => this with { IsGoal = true };
}

/// <summary>What one entrant did in one row. Only those with a time ran to the end and gave the right answer.</summary>
internal sealed record Result(string Contender)
{
    /// <summary>The median time of a call.</summary>
    public double? Seconds { get; init; }

    /// <summary>The interquartile range of the samples, over their median.</summary>
    public double? Spread { get; init; }

    public int Samples { get; init; }

    /// <summary>This time over kernelbind's: above 1, kernelbind is faster.</summary>
    public double? Speedup { get; init; }

    /// <summary>Managed bytes that a call allocates on the calling thread.</summary>
    public double? AllocatedBytes { get; init; }

    /// <summary>The most native threads that ran during one turn, the caller aside.</summary>
    public int? ThreadsWoken { get; init; }

    public string? Error { get; init; }

    public IReadOnlyList<Verdict> Targets { get; init; } = [];
}

/// <summary>Whether a target was met. <paramref name="Met"/> is null if either side has no time.</summary>
internal sealed record Verdict(string Text, bool IsGoal, bool? Met);

internal sealed record RowResult(string Name, long Bytes, IReadOnlyList<Result> Results);
