int[] values = Enumerable.Range(0, 1_000_000).Select(k => k * 7 % 1001 % 10).ToArray();
int[] sums = [.. values];

int total = Kernels.PrefixSum(sums);

int running = 0;
bool right = sums.SequenceEqual(values.Select(value => running += value)) && total == running;
Console.WriteLine(right ? $"All {sums.Length} sums are right. The total is {total}." : "A sum is WRONG.");
