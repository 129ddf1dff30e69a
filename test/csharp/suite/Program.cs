using KernelBind.Tests;

// The tests run on Kernels.Device, so KERNELBIND_DEVICE picks the back end. Arguments select tests by name.
Console.WriteLine($"Device: {Kernels.Device}");
return Runner.Run(args);
