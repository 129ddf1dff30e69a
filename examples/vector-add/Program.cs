using KernelBind;

int[] a = [1, 2, 3, 4, 5];
int[] b = [10, 20, 30, 40, 50];
int[] sum = new int[5];

Kernels.Add(a, b, sum);
Console.WriteLine($"a + b = {string.Join(' ', sum)}");

// A buffer stays on the device between calls, so nothing is copied until the end.
using DeviceBuffer<int> total = Kernels.Device.Upload<int>(a);
using DeviceBuffer<int> step = Kernels.Device.Upload<int>(b);
for (int round = 0; round < 100; round++)
{
    Kernels.Add(total, step, total);
}

total.CopyTo(sum);
Console.WriteLine($"a + 100 b = {string.Join(' ', sum)}");
