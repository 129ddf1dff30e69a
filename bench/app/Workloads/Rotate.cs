namespace KernelBind.Bench;

/// <summary>Little but barriers: in each round, the threads of a block pass their values on.</summary>
internal sealed class Rotate : Workload
{
    public const int Block = 256;
    public const int Threads = 1024 * Block;
    public const int Rounds = 50;

    public int[] Data { get; } = new int[Threads];

    protected override int OutputLength => Threads;

    public override void Reset() => Fill(Data, i => i);

    protected override bool IsRight(int i) => Data[i] == (i / Block * Block) + ((i + Rounds) % Block);
}
