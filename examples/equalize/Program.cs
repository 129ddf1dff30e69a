// Equalize [INPUT [OUTPUT.png]]: spreads a picture's brightness over the whole range. With no input it draws one.
using KernelBind;
using SkiaSharp;

using SKBitmap? loaded = args.Length > 0 ? SKBitmap.Decode(args[0]) : DrawDullPicture();
if (loaded is null)
{
    Console.Error.WriteLine($"{args[0]} cannot be read as a picture.");
    return 2;
}

using SKBitmap bitmap = loaded.Copy(SKColorType.Rgba8888);
Byte4[] before = PixelsOf(bitmap);
Equalize(bitmap);
Byte4[] after = PixelsOf(bitmap);
if (args.Length > 1)
{
    using FileStream file = File.Create(args[1]);
    bitmap.Encode(file, SKEncodedImageFormat.Png, quality: 100);
}

// The same with LINQ, as a check.
int[] levels = [.. before.Select(pixel => (int)Brightness(pixel))];
int[] totals = [.. Enumerable.Range(0, 256).Select(level => levels.Count(each => each <= level))];
int wrong = before.Where((pixel, k) => Brightened(pixel, totals[levels[k]], levels.Length) != after[k]).Count();
Console.WriteLine($"Brightness spanned {Span(before)} levels and now spans {Span(after)}. {wrong} pixels are wrong.");
return wrong == 0 ? 0 : 1;

static void Equalize(SKBitmap bitmap)
{
    // The view is of Skia's own memory, whose rows may be padded.
    int rows = bitmap.Height, columns = bitmap.Width, count = rows * columns;
    View2D<Byte4> picture = View2D.FromBytes<Byte4>(bitmap.GetPixelSpan(), rows, columns, bitmap.RowBytes);
    using DeviceBuffer2D<Byte4> pixels = Offload.Device.Upload<Byte4>(picture);
    using DeviceBuffer2D<byte> levels = Offload.Device.Allocate<byte>(rows, columns);
    using DeviceBuffer<int> totals = Offload.Device.Allocate<int>(256);

    // These four calls are only queued. The copy waits for them.
    Offload.For(rows, columns, (y, x) => levels[y, x] = Brightness(pixels[y, x]));
    DeviceAlgorithms.Histogram(levels.AsView(), totals);
    DeviceAlgorithms.InclusiveScan(totals, totals);
    Offload.For(rows, columns, (y, x) => pixels[y, x] = Brightened(pixels[y, x], totals[levels[y, x]], count));
    pixels.CopyTo(picture);
    bitmap.NotifyPixelsChanged();
}

static byte Brightness(Byte4 pixel) => (byte)(((77 * pixel.X) + (150 * pixel.Y) + (29 * pixel.Z)) >> 8);

// The new brightness is the share of the pixels that are no brighter. Skia's colours are premultiplied by the alpha in
// W, so none may exceed that.
static Byte4 Brightened(Byte4 pixel, int noBrighter, int count)
{
    int change = (int)(255L * noBrighter / count) - Brightness(pixel);
    byte Changed(byte channel) => (byte)Math.Clamp(channel + change, 0, pixel.W);
    return new Byte4(Changed(pixel.X), Changed(pixel.Y), Changed(pixel.Z), pixel.W);
}

static int Span(Byte4[] pixels) => pixels.Max(Brightness) - pixels.Min(Brightness) + 1;

static Byte4[] PixelsOf(SKBitmap bitmap)
{
    var pixels = new Byte4[bitmap.Height * bitmap.Width];
    ReadOnlyView2D.FromBytes<Byte4>(bitmap.GetPixelSpan(), bitmap.Height, bitmap.Width, bitmap.RowBytes)
        .CopyTo(View2D.FromSpan<Byte4>(pixels, bitmap.Height, bitmap.Width));
    return pixels;
}

static SKBitmap DrawDullPicture()
{
    var bitmap = new SKBitmap(640, 480);
    using var canvas = new SKCanvas(bitmap);
    using var paint = new SKPaint();
    for (int ring = 0; ring < 40; ring++)
    {
        paint.Color = new SKColor((byte)(105 + ring), (byte)(100 + ring), (byte)(95 + ring));
        canvas.DrawCircle(320, 240, 410 - (10 * ring), paint);
    }

    return bitmap;
}
