using System.Runtime.ExceptionServices;

namespace KernelBind.Generator;

/// <summary>Reads a kernel on a thread with a large stack.</summary>
/// <remarks>
/// The translation recurses as deep as the code nests, and so does Roslyn when it makes the operations. On the
/// compiler's own threads that could end the compiler. It could also make the generator refuse a kernel that the
/// analyzer then reads with a little more stack left, so that no error would say why the kernel is missing.
/// </remarks>
internal static class LargeStack
{
    private const int Bytes = 128 << 20;

    public static Reading Run(Func<Reading> read)
    {
        Reading? result = null;
        ExceptionDispatchInfo? thrown = null;
        void Work()
        {
            try
            {
                result = read();
            }
            catch (Exception exception)
            {
                thrown = ExceptionDispatchInfo.Capture(exception);
            }
        }

        var thread = new Thread(Work, Bytes) { IsBackground = true };
        thread.Start();
        thread.Join();
        thrown?.Throw();
        return result!;
    }
}
