// Draws a heated plate until Ctrl+C. Under "dotnet watch", saving heat.cpp changes it while it runs.
using KernelBind;

const int Rows = 20, Columns = 72;
const string Shades = " .:-=+*#%@";

Console.WriteLine($"Device: {Kernels.Device}");
using DeviceBuffer2D<float> plate = Kernels.Device.Allocate<float>(Rows, Columns);
using DeviceBuffer2D<float> next = Kernels.Device.Allocate<float>(Rows, Columns);

// With --once it ends after one frame, and draws nothing.
bool isOnce = args is ["--once"];
for (int frame = 0; ; frame++)
{
    Kernels.Heat(plate, next, frame * 0.05f);
    Kernels.Heat(next, plate, frame * 0.05f);
    float[,] heat = plate.ToArray();
    if (isOnce)
    {
        Console.WriteLine($"The flame covers {heat.Cast<float>().Count(cell => cell == 1)} cells.");
        break;
    }

    // The picture is drawn over the last one, and messages of the build appear below it.
    Console.Write(frame == 0 ? $"\e[2J\e[{Rows + 3}H" : "");
    IEnumerable<string> lines = Enumerable.Range(0, Rows).Select(
        y => string.Concat(Enumerable.Range(0, Columns).Select(x => Shade(heat[y, x]))));
    Console.Write($"\e7\e[H{string.Join("\e[K\n", lines)}\e[K\nFrame {frame}. Edit heat.cpp, and save it.\e[K\e8");
    Thread.Sleep(33);
}

static char Shade(float heat) => Shades[Math.Clamp((int)(heat * Shades.Length), 0, Shades.Length - 1)];
