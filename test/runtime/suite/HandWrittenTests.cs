using System.Runtime.InteropServices;

namespace KernelBind.Tests;

/// <summary>The exports of hand_written.cu and plain_project.cpp.</summary>
internal static unsafe class HandWrittenTests
{
    [Test]
    public static void HandlesPointersAndExceptions()
    {
        Accumulator sums = Cuda.AccumulatorCreate();
        double* values = stackalloc double[] { 1.5, 2.5 };
        Cuda.AccumulatorAdd(sums, values, 2);
        Accumulator same = sums;
        Check.Throws<KernelException>(() => Cuda.AccumulatorAt(same, 2), "accumulator_at", "range");
        Check.Equal(2.5, Cuda.AccumulatorAt(sums, 1));
        Cuda.AccumulatorDestroy(&sums);
        Check.Equal(0, sums.Address);
    }

    [Test]
    public static void ValuesAndReferences()
    {
        Point middle = Cuda.Midpoint(new Point { X = 1, Y = 2 }, new Point { X = 2, Y = 6 });
        Check.Equal((1.5f, 4f), (middle.X, middle.Y));
        int calls = 0;
        Check.That(Cuda.Toggle(false, &calls) && !Cuda.Toggle(true, &calls) && calls == 2);
        Check.Equal("legacy", Marshal.PtrToStringUTF8((nint)Cuda.LibraryName()));
    }

    [Test]
    public static void AnOldImportKeepsWorking()
    {
        nint library = NativeLibrary.Load("cuda_suite", typeof(Cuda).Assembly, null);
        var toggle = (delegate* unmanaged[Cdecl]<byte, int*, byte>)NativeLibrary.GetExport(library, "toggle");
        int calls = 0;
        Check.That(toggle(0, &calls) == 1 && calls == 1);
    }

    [Test]
    public static void ALaunchIsGpuOnlyAndItsErrorThrows()
    {
        static int[] Negated(int count)
        {
            int[] data = Data.Make(count, k => k);
            fixed (int* first = data)
            {
                Cuda.NegateOnGpu(first, count);
            }

            return data;
        }

        if (Cuda.Device.Kind == DeviceKind.Cpu)
        {
            Check.Throws<KernelException>(() => Negated(3), "'negate_on_gpu' runs only on a GPU");
            return;
        }

        Check.Throws<KernelException>(() => Negated(5000), "negate_on_gpu", "CUDA reports invalid");
        Check.Elements([0, -1, -2], Negated(3));
    }

    [Test]
    public static void VisualStudiosSizedIntegers()
    {
        Check.Equal(0x89ABCDEFu, Cuda.LowHalf(0x0123456789ABCDEF));
        var sized = new Sized { Tiny = 200, Wide = 1L << 40, Narrow = 60_000 };
        Check.Equal((1L << 40) + 60_200, Cuda.AddSized(&sized));
        Check.Equal(24, sizeof(Sized));
    }

    [Test]
    public static void OwnFunctionsReplaceCudas() => Check.Equal(107 + 107 + 201 + 300, Cuda.OwnFunctions(3, 7));

    [Test]
    public static void ExportsInNamespaces() =>
        Check.Equal((42, 1, 44), (Cuda.InNamespace(), Cuda.InLinkageBlock(), Cuda.InBoth()));

    [Test]
    public static void OwnFunctionsHideNoOthers() =>
        Check.Equal((55, true, false), (Cuda.ByLocalDirective(), Cuda.ByOperator(2, 1), Cuda.ByOperator(1, 2)));
}
