using System.Diagnostics;

namespace KernelBind.Bench;

/// <summary>One way to run a workload, with everything allocated and compiled beforehand.</summary>
internal abstract class Contender : IDisposable
{
    /// <summary>False for what does not compute the workload's output, such as a bare copy.</summary>
    public virtual bool IsVerified => true;

    /// <summary>Readies the thread for this contender. Another may have left its CUDA context current.</summary>
    public virtual void Enter() { }

    /// <summary>Copies the workload's output array to the device, if the contender keeps it there.</summary>
    public virtual void Upload() { }

    /// <summary>The reverse of <see cref="Upload"/>.</summary>
    public virtual void Download() { }

    /// <summary>Makes that many calls, and returns the seconds until the last has finished.</summary>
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

    /// <summary>Returns the time since a timestamp, more finely than the 100 ns of a <see cref="TimeSpan"/>.</summary>
    public static double SecondsSince(long timestamp) =>
        (double)(Stopwatch.GetTimestamp() - timestamp) / Stopwatch.Frequency;

    protected abstract void Call();

    /// <summary>Waits for queued calls.</summary>
    protected virtual void Wait() { }
}
