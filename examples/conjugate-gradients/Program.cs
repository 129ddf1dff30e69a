using KernelBind;

// Poisson's equation on a square grid, with a right side made from a known solution.
const int Side = 128, Size = Side * Side;
List<int> starts = [0], columns = [];
List<double> values = [];
double[] solution = [.. Enumerable.Range(0, Size).Select(k => Math.Sin(k * 0.001) + (k % 7))], b = new double[Size];
for (int row = 0; row < Size; row++)
{
    int[] near = [row - Side, row % Side > 0 ? row - 1 : -1, row, row % Side < Side - 1 ? row + 1 : -1, row + Side];
    foreach (int column in near.Where(column => column is >= 0 and < Size))
    {
        columns.Add(column);
        values.Add(column == row ? 4 : -1);
        b[row] += values[^1] * solution[column];
    }

    starts.Add(columns.Count);
}

ComputeDevice device = Kernels.Device;
using DeviceBuffer<int> rowStarts = device.Upload<int>([.. starts]), indices = device.Upload<int>([.. columns]);
using DeviceBuffer<double> entries = device.Upload<double>([.. values]), r = device.Upload(b), p = device.Upload(b);
using DeviceBuffer<double> x = device.Allocate<double>(Size), q = device.Allocate<double>(Size);
using DeviceBuffer<double> scalars = device.Upload([b.Sum(value => value * value), 0, 0]);

// The scalars stay on the device, so no call waits, and 50 iterations can be one graph.
const int Batch = 50;
using KernelGraph iterate = device.DefaultStream.Record(() =>
{
    for (int iteration = 0; iteration < Batch; iteration++)
    {
        View<double> rr = scalars.Slice(iteration % 2, 1), nextRr = scalars.Slice(1 - (iteration % 2), 1);
        View<double> pq = scalars.Slice(2, 1);
        Kernels.MultiplyInto(rowStarts, indices, entries, p, q, pq);
        Kernels.DescendInto(p, q, rr, pq, x, r, nextRr);
        Kernels.Turn(r, rr, nextRr, p);
    }
});
for (int done = 0; done < Size && scalars.ToArray()[0] > 1e-20; done += Batch)
{
    iterate.Run();
}

bool isRight = x.ToArray().Zip(solution, (found, known) => Math.Abs(found - known)).Max() < 1e-8;
Console.WriteLine($"All {Size} unknowns are {(isRight ? "within" : "NOT within")} 1e-8 of the known solution.");
return isRight ? 0 : 1;
