int[] values = new int[100_000];
Kernels.FillDescending(values, first: values.Length - 1);
Console.WriteLine($"{string.Join(' ', values[..3])} ... {string.Join(' ', values[^3..])}");
