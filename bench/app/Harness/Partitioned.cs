namespace KernelBind.Bench;

internal static class Partitioned
{
    /// <summary>Splits 0 to n into a few ranges for each core, and runs <c>body(start, end)</c> on each.</summary>
    public static void For(int n, Action<int, int> body)
    {
        int parts = Math.Min(n, 4 * Environment.ProcessorCount);
        Parallel.For(0, parts, part => body((int)((long)n * part / parts), (int)((long)n * (part + 1) / parts)));
    }
}
