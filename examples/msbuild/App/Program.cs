using Acme.Imaging;

byte[,] image = { { 0, 100 }, { 200, 250 } };
Filters.Brighten(image, 50);
Filters.Invert(image);
Console.WriteLine(string.Join(' ', image.Cast<byte>()));
