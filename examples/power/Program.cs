int[] bases = Enumerable.Range(0, 80_000).ToArray();
long[] cubes = new long[bases.Length];

Kernels.RaiseTo(bases, 3, cubes);
Console.WriteLine($"{string.Join(' ', cubes[..5])} ... {cubes[^1]}");

// The kernel's kb::require turns a bad call into an exception.
try
{
    Kernels.RaiseTo(bases, -1, cubes);
}
catch (ArgumentException error)
{
    Console.WriteLine($"A bad {error.ParamName} was refused.");
}
