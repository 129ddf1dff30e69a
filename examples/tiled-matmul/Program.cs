var random = new Random(1);
float[,] a = RandomMatrix(100, 50), b = RandomMatrix(50, 70), c = new float[100, 70];

Kernels.Multiply(a, b, c);

bool matches = Enumerable.Range(0, 100).All(row => Enumerable.Range(0, 70).All(column =>
    Math.Abs(c[row, column] - Enumerable.Range(0, 50).Sum(k => (double)a[row, k] * b[k, column])) < 1e-4));
Console.WriteLine($"The 100 x 70 product {(matches ? "matches" : "DIFFERS FROM")} a plain loop.");

float[,] RandomMatrix(int rows, int columns)
{
    float[,] matrix = new float[rows, columns];
    for (int k = 0; k < matrix.Length; k++)
    {
        matrix[k / columns, k % columns] = random.NextSingle();
    }

    return matrix;
}
