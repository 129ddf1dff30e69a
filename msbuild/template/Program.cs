using KernelBind;

// A kernel in C# is a lambda.
float[] values = new float[4];
Offload.For(values.Length, i => values[i] = i + 1);

// A kernel in C++ becomes a method. This one is in square.cpp.
Kernels.Square(values);

Console.WriteLine(string.Join(' ', values));
Console.WriteLine($"Device: {Kernels.Device}");
