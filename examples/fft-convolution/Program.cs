using KernelBind;

const int N = 4096;
var random = new Random(1);
float[] filter = [0.1f, 0.2f, 0.4f, 0.2f, 0.1f];

try
{
    for (int round = 1; round <= 2; round++)
    {
        float[] signal = Enumerable.Range(0, N).Select(_ => random.NextSingle()).ToArray();
        float[] result = [.. signal];
        int plans = Kernels.Convolve(result, filter);

        bool matches = Enumerable.Range(0, N).All(i =>
            Math.Abs(result[i] - filter.Select((weight, k) => weight * signal[(i - k + N) % N]).Sum()) < 1e-5);
        string verdict = matches ? "matches" : "DIFFERS FROM";
        Console.WriteLine($"Round {round} {verdict} the direct sum, with {plans} plan made so far.");
    }
}
catch (KernelException error) when (!error.IsDeviceLost)
{
    // It needs a GPU, and cuFFT where the system's loader finds it.
    Console.WriteLine($"Skipped: {error.Message}");
}
