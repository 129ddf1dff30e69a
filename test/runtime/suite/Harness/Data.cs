namespace KernelBind.Tests;

internal static class Data
{
    public static T[] Make<T>(int length, Func<int, T> element) => [.. Enumerable.Range(0, length).Select(element)];

    /// <summary>Returns the same numbers from -1000 to 1000 for the same seed.</summary>
    public static int[] Numbers(int length, int seed = 0)
    {
        var random = new Random(seed);
        return Make(length, _ => random.Next(-1000, 1001));
    }

    /// <summary>Runs the body on that many new threads, which start together.</summary>
    public static void OnThreads(int count, Action<int> body)
    {
        using var start = new Barrier(count);
        void Run(int thread)
        {
            start.SignalAndWait();
            body(thread);
        }

        Task.WaitAll(Make(count, thread => Task.Factory.StartNew(() => Run(thread), TaskCreationOptions.LongRunning)));
    }
}
