using System.Globalization;
using KernelBind;
using KernelBind.Tests;

// The tests run on Kernels.Device, so KERNELBIND_DEVICE picks the back end.
// An argument selects the tests whose names contain it; with a leading '-' it leaves them out.
switch (args)
{
    case ["--child", string token]:
        return Child.Enter(token);
    case ["--soak", string calls]:
        LoadTests.Soak(int.Parse(calls, CultureInfo.InvariantCulture));
        return 0;
    case ["--overrun"]:
        // An overrun for compute-sanitizer to find. It is on a buffer, because a small host array would be copied into
        // a larger staging block, where the overrun goes unseen.
        using (DeviceBuffer<int> buffer = Kernels.Device.Allocate<int>(1000))
        {
            Kernels.Overrun(buffer, 1);
            Kernels.Device.Synchronize();
        }

        return 0;
    default:
        Console.WriteLine($"Device: {Kernels.Device}");
        return Runner.Run(args);
}
