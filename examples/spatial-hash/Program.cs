using System.Numerics;
using KernelBind;

const int Count = 2000, Steps = 4;
const float Reach = 0.1f, Strength = 0.2f;

var random = new Random(1);
Vector3 Point() => new Vector3(random.NextSingle(), random.NextSingle(), random.NextSingle()) - new Vector3(0.5f);
Vector3[] expected = [.. Enumerable.Range(0, Count).Select(_ => Point())];

Particle[] start = [.. expected.Select((position, id) => new Particle { Position = position, Id = id })];
using DeviceBuffer<Particle> particles = Kernels.Device.Upload(start);
for (int step = 0; step < Steps; step++)
{
    Kernels.PushApart(particles, Reach, Strength);
    expected = [.. expected.Select(Pushed)];
}

// Each step has reordered the particles. A sort by their ids puts them back.
Particle[] moved = particles.ToArray();
DeviceAlgorithms.Sort(Array.ConvertAll(moved, particle => particle.Id), moved);
bool isRight = moved.Zip(expected).All(pair => Vector3.Distance(pair.First.Position, pair.Second) < 1e-5);
Console.WriteLine($"{Steps} steps of {Count} particles {(isRight ? "match" : "DO NOT match")} a loop over all pairs.");
return isRight ? 0 : 1;

Vector3 Pushed(Vector3 own)
{
    Vector3 push = Vector3.Zero;
    foreach (Vector3 other in expected)
    {
        push += (own - other) * MathF.Max(1 - (Vector3.Distance(own, other) / Reach), 0);
    }

    return own + (push * Strength);
}
