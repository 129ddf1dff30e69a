using System.Diagnostics;

namespace KernelBind.Bench;

/// <summary>One way to run a workload, with everything allocated and compiled beforehand.</summary>
internal abstract class Contender : IDisposable
{
    /// <summary>False for what does not compute the workload's output, such as a bare copy.</summary>
    public virtual bool IsVerified => true;

    /// <summary>Takes the thread over from another contender, which may have left its CUDA context current.</summary>
    public virtual void Enter() { }

    /// <summary>Copies the workload's output array to the device, if the contender keeps it there.</summary>
    public virtual void Upload() { }

    /// <summary>The reverse of <see cref="Upload"/>.</summary>
    public virtual void Download() { }

    /// <summary>Returns the seconds from the first of some calls until the last has finished.</summary>
    public virtual double Time(int calls)
    {
        long start = Stopwatch.GetTimestamp();
        for (int i = 0; i < calls; i++)
        {
            Call();
        }
        Wait();
        return SecondsSince(start);
    }

    public virtual void Dispose() { }

    /// <summary>Finer than a <see cref="TimeSpan"/>, whose tick is 100 ns.</summary>
    public static double SecondsSince(long timestamp) =>
        (double)(Stopwatch.GetTimestamp() - timestamp) / Stopwatch.Frequency;

    protected abstract void Call();

    /// <summary>Waits for queued calls.</summary>
    protected virtual void Wait() { }
}
