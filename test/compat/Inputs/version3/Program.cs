using System.Numerics;
using Frozen3;
using KernelBind;

float[,] points = { { 1, 2 }, { 3, 4 }, { 5, 6 } };
float[] query = [1, 10], scores = new float[3];
Kernels.Score(points, query, scores);
Console.WriteLine($"rows: {string.Join(' ', scores)}");

int[] shops = [1, 0, 1];
float[] prices = [2, 7, 4], takings = [100, 200];
Kernels.Spend(shops, prices, takings);
Console.WriteLine($"bins: {string.Join(' ', takings)}");

var (peak, moments) = Kernels.Survey(prices);
Console.WriteLine($"reducers: {peak.Value} at {peak.Index}; {moments.X} {moments.Y}");
Console.WriteLine($"median: {Kernels.Median(prices)}");

var z = new Complex[Kernels.PhaseSteps];
z[0] = new Complex(2, 6);
Kernels.SetShift(10);
Kernels.Damp(Damping.Default, z);
Console.WriteLine($"own types: {z[0].Real} {z[0].Imaginary}; {z.Length} {Kernels.PhaseWeights[1]}");

int[] values = [1, 2, 3];
int status = Kernels.AddLength("frozen", values.AsSpan(), values.Length);
Console.WriteLine($"runtime API: {status}; {string.Join(' ', values)}");

using (DeviceBuffer<Complex> buffer = Kernels.Device.Upload<Complex>([new Complex(8, 8)]))
using (DeviceStream stream = Kernels.Device.CreateStream())
using (KernelGraph step = stream.Record(() => Kernels.Damp(Damping.Default, buffer, stream)))
{
    step.Run();
    step.Run();
    stream.Synchronize();
    Console.WriteLine($"graph: {buffer.ToArray()[0].Real} {buffer.ToArray()[0].Imaginary}");
}

// The library's own variables start afresh after a reload, and a setter's value stays. The file must have changed for
// that, and a loader ignores what follows a library's last section.
Kernels.CountCalls();
int before = Kernels.CountCalls();
string library = Path.Combine(AppContext.BaseDirectory, "libfrozen3.so");
File.Move(library, library + ".first", overwrite: true);
try
{
    File.WriteAllBytes(library, [.. File.ReadAllBytes(library + ".first"), 0]);
    Kernels.Reload();
}
finally
{
    File.Move(library + ".first", library, overwrite: true);
}

Kernels.Damp(Damping.Default, z);
Console.WriteLine($"reload: {before} {Kernels.CountCalls()}; {z[0].Real}");

CSharpKernels.Run();
