float[,] a = { { 1, 4 }, { 2, 5 }, { 3, 6 } };
float[,] b = { { 7, 8, 9 }, { 10, 11, 12 } };
float[,] product = new float[3, 3];

Kernels.Multiply(a, b, product);
for (int row = 0; row < 3; row++)
{
    Console.WriteLine($"{product[row, 0]} {product[row, 1]} {product[row, 2]}");
}
