using KernelBind;

// Points in eight clouds. Each cloud lies out along an axis of its own.
const int Count = 20_000, Axes = 32, Clouds = 8;
var random = new Random(1);
float[,] cloudy = new float[Count, Axes];
for (int i = 0; i < Count; i++)
{
    for (int axis = 0; axis < Axes; axis++)
    {
        cloudy[i, axis] = random.NextSingle() + (axis == i % Clouds ? 3 : 0);
    }
}

ComputeDevice device = Kernels.Device;
using DeviceBuffer2D<float> points = device.Upload<float>(cloudy);
using DeviceBuffer2D<float> centres = device.Allocate<float>(Clouds, Axes);
using DeviceBuffer<float> sums = device.Allocate<float>(Clouds * Axes);
using DeviceBuffer<int> clusters = device.Allocate<int>(Count), sizes = device.Allocate<int>(Clouds);

// The first points are the first centres. Only the count of the points that moved comes back in each round.
points.Slice(0, 0, Clouds, Axes).CopyTo(centres);
int moved;
do
{
    sums.Clear();
    sizes.Clear();
    moved = Kernels.Assign(points, centres, clusters, sums, sizes);
    Kernels.MoveCentres(sums.AsView2D(Clouds, Axes), sizes, centres);
}
while (moved > 0);

Console.WriteLine($"The clusters have {string.Join(", ", sizes.ToArray())} points.");

float[] query = [.. Enumerable.Range(0, Axes).Select(axis => cloudy[12_345, axis] + 0.01f)];
(float square, long index) = Kernels.NearestPoint(points, query);
Console.WriteLine($"Point {index}, of cluster {clusters.ToArray()[index]}, is {MathF.Sqrt(square):F3} from the query.");
