using KernelBind;

long[] bases = Enumerable.Range(0, 80_000).Select(k => (long)k).ToArray();
long[] cubes = [.. bases];

try
{
    // A hand-written export keeps its pointers.
    unsafe
    {
        fixed (long* values = cubes)
        {
            Kernels.Power(values, 3, cubes.Length);
        }
    }

    bool right = cubes.SequenceEqual(bases.Select(x => x * x * x));
    Console.WriteLine(right ? $"All {cubes.Length} are right. The last is {cubes[^1]}." : "A cube is WRONG.");
}
catch (KernelException error) when (Kernels.Device.Kind == DeviceKind.Cpu)
{
    Console.WriteLine($"Skipped: {error.Message}");
}
