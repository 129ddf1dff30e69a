using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Text;

namespace KernelBind.Tests;

/// <summary>
/// The CPU's answers for intrinsics.cu. Each must equal the GPU's where there is one, and all together must have the
/// hash that an H100's had. After a change to that file, take the new hash from a GPU's run.
/// </summary>
internal static class IntrinsicTests
{
    private const int Threads = 8192;
    private const int MostRows = 300;

    private static readonly LaunchConfig s_config = new(Threads / 128, 128);

    private delegate void Kernel(ulong[] inputs, ulong[] answers, byte[] names, DeviceStream stream);

    [Test]
    public static void Warp() => Compare(
        "81 rows, 404F89BED305F8EF",
        (inputs, answers, names, stream) => Cuda.WarpIntrinsics(s_config, inputs, answers, names, stream));

    [Test]
    public static void Atomic() => Compare(
        "226 rows, DC94E992E639822A",
        (inputs, answers, names, stream) =>
            Cuda.AtomicIntrinsics(s_config, inputs, answers, names, new ulong[Threads], stream));

    [Test]
    public static void Conversion() => Compare("222 rows, 90E354A0C02E965B", (inputs, answers, names, stream) =>
    {
        double[] doubles = [.. inputs.Select(Interesting)];
        float[] floats = Array.ConvertAll(doubles, x => (float)x);
        Cuda.ConversionIntrinsics(s_config, inputs, answers, names, floats, doubles, stream);
    });

    /// <summary>Edges, ties, the neighbours of powers of two, and any bits at all.</summary>
    private static double Interesting(ulong bits, int position)
    {
        double[] edges = [0, -0.0, double.NaN, double.PositiveInfinity, double.NegativeInfinity, 65520, 1e-45, 1e-320];
        double sign = bits % 2 == 0 ? 1 : -1, power = Math.ScaleB(sign, (int)((bits >> 8) % 100) - 30);
        return position < edges.Length ? edges[position] : (position % 5) switch
        {
            0 => BitConverter.UInt64BitsToDouble(bits),
            1 => sign * (bits >> 52) / 2,
            2 => power + ((int)((bits >> 20) % 5) - 2),
            3 => power * (1 + Math.ScaleB(bits >> 52, -12)),
            _ => power * (1 + Math.ScaleB(bits >> 12, -52)),
        };
    }

    private static void Compare(string recorded, Kernel kernel)
    {
        var random = new Random(5);
        ulong[] inputs = new ulong[Threads];
        random.NextBytes(MemoryMarshal.AsBytes(inputs.AsSpan()));
        byte[] names = new byte[MostRows * 100];
        ulong[] Run(ComputeDevice device)
        {
            ulong[] answers = new ulong[MostRows * Threads];
            kernel(inputs, answers, names, device.DefaultStream);
            return answers;
        }

        ulong[] cpu = Run(ComputeDevice.Cpu), reference = Run(Cuda.Device);
        string[] rows = Encoding.ASCII.GetString(names).Split('\n')[..^1];
        string[] differences =
        [
            .. from row in Enumerable.Range(0, rows.Length)
               from k in Enumerable.Range(row * Threads, Threads).Where(k => cpu[k] != reference[k]).Take(1)
               select $"{rows[row]} of input {k % Threads}: {cpu[k]:x} on the CPU, {reference[k]:x} on the GPU",
        ];
        Check.That(differences.Length == 0, string.Join('\n', differences));
        string hash = Convert.ToHexString(SHA256.HashData(MemoryMarshal.AsBytes(reference.AsSpan())))[..16];
        Check.Equal(recorded, $"{rows.Length} rows, {hash}");
    }
}
