using System.Runtime.InteropServices;
using KernelBind;

namespace Plugins;

/// <summary>What each plugin does. It throws if anything is amiss.</summary>
internal static class Plugin
{
    public static unsafe void Run()
    {
        int[] factors = [2, 3], values = [5, 7];
        Kernels.Scale(factors, values);
        using DeviceBuffer<int> buffer = Kernels.Device.Upload(values);
        using DeviceStream stream = Kernels.Device.CreateStream();
        Kernels.Scale(factors, buffer, stream);
        buffer.CopyToAsync(values, stream).GetAwaiter().GetResult();
        Expect("20 63", string.Join(' ', values));

        Expect("values", Failure<ArgumentException>(() => Kernels.Scale(new int[1], values)).ParamName);
        Expect("4", $"{Kernels.Halve(8)}");
        Expect("the number is odd", Failure<KernelException>(() => Kernels.Halve(7)).Message);
        Expect("0", $"{Kernels.Native.halve(9)}");
        Expect("the number is odd", Marshal.PtrToStringUTF8((IntPtr)Kernels.Native.kb_last_error()));
        Console.WriteLine($"Device: {Kernels.Device}");
    }

    private static void Expect(string part, string? text)
    {
        if (text?.Contains(part, StringComparison.Ordinal) != true)
        {
            throw new InvalidOperationException($"'{text}' lacks '{part}'");
        }
    }

    private static T Failure<T>(Action call) where T : Exception
    {
        try
        {
            call();
        }
        catch (T failure)
        {
            return failure;
        }

        throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
    }
}
