using CheckedIn;

float[] values = [1, 2, 3, 4];
Kernels.Square(values);
Console.WriteLine(string.Join(' ', values));
