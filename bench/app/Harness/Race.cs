namespace KernelBind.Bench;

/// <summary>Measures one row. Contenders take turns, so that a change in the machine's load meets them all.</summary>
internal static class Race
{
    public static RowResult Run(Row row, Budget budget)
    {
        Workload workload = row.CreateWorkload();
        workload.Reset();
        Lane[] lanes = [.. row.Entrants.Select(entrant => new Lane(entrant, workload, budget, row.IsOnCpu))];
        for (int round = 0; round < budget.Rounds; round++)
        {
            for (int i = 0; i < lanes.Length; i++)
            {
                lanes[(round + i) % lanes.Length].TakeTurn();
            }
        }

        Result[] results = [.. lanes.Select(lane => lane.Finish())];
        return new(row.Name, workload.Bytes, [.. results.Select(result => Judge(row, results[0], result))]);
    }

    private static Result Judge(Row row, Result ours, Result theirs)
    {
        bool bothTimed = ours.Seconds is not null && theirs.Seconds is not null;
        IEnumerable<Verdict> verdicts = row.Targets
            .Where(target => target.Against == theirs.Contender)
            .Select(target => new Verdict(target.Text, target.IsGoal, bothTimed ? target.IsMet(ours, theirs) : null));
        return theirs with
        {
            Speedup = ReferenceEquals(ours, theirs) ? null : theirs.Seconds / ours.Seconds,
            Targets = [.. verdicts],
        };
    }
}

/// <summary>How long each contender of a row is timed.</summary>
internal sealed record Budget(int Rounds, double TurnSeconds)
{
    public static Budget Full { get; } = new(5, 0.05);

    public static Budget Quick { get; } = new(1, 0.02);

    public double Seconds => Rounds * TurnSeconds;
}
