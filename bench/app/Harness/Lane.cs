using System.Diagnostics;

namespace KernelBind.Bench;

/// <summary>One contender's part in a <see cref="Race"/>. A failure takes it out, and the race goes on.</summary>
internal sealed class Lane
{
    // A sample is a batch of calls at least this long, which hides the clock and the final wait.
    private const double BatchSeconds = 0.004;
    private const int FewestSamples = 3;

    private readonly string _name;
    private readonly Workload _workload;
    private readonly Budget _budget;
    private readonly bool _isOnCpu;
    private readonly List<double> _samples = [];
    private Contender? _contender;
    private string? _error;
    private int _batch = 1;
    private long _allocatedBytes;
    private int _threadsWoken;

    public Lane(Entrant entrant, Workload workload, Budget budget, bool isOnCpu)
    {
        (_name, _workload, _budget, _isOnCpu) = (entrant.Name, workload, budget, isOnCpu);
        try
        {
            _contender = entrant.Create?.Invoke(workload);
        }
        catch (Exception exception)
        {
            Fail(exception);
        }
        Attempt(WarmUp);
    }

    public void TakeTurn()
    {
        // A contender so slow that it has used twice its budget skips its remaining turns, once it has enough samples.
        if (_samples.Count < FewestSamples || _samples.Sum() * _batch < 2 * _budget.Seconds)
        {
            Attempt(Sample);
        }
    }

    /// <summary>Verifies the contender, in the state in which it was timed, and disposes it.</summary>
    public Result Finish()
    {
        Attempt(Verify);
        Attempt(contender => contender.Dispose());
        if (_contender is null || _error is not null)
        {
            return new(_name) { Error = _error };
        }
        _samples.Sort();
        return new(_name)
        {
            Seconds = Quantile(0.5),
            Spread = (Quantile(0.75) - Quantile(0.25)) / Quantile(0.5),
            Samples = _samples.Count,
            AllocatedBytes = (double)_allocatedBytes / _samples.Count / _batch,
            ThreadsWoken = _threadsWoken,
        };
    }

    private void WarmUp(Contender contender)
    {
        contender.Upload();
        // The first call also loads modules and fills pools, so its time is no guide to the batch size.
        contender.Time(1);
        while (contender.Time(_batch) < BatchSeconds)
        {
            _batch *= 2;
        }
    }

    private void Sample(Contender contender)
    {
        OtherThreads.Settle();
        Dictionary<string, string> before = OtherThreads.Snapshot();
        long start = Stopwatch.GetTimestamp();
        bool isWarm = false;
        bool hasSample = false;
        while (!hasSample || Contender.SecondsSince(start) < _budget.TurnSeconds)
        {
            long allocated = GC.GetAllocatedBytesForCurrentThread();
            double seconds = contender.Time(_batch);
            allocated = GC.GetAllocatedBytesForCurrentThread() - allocated;
            // The first batch wakes threads and refills caches, so it is dropped, unless it takes the whole turn and
            // those costs vanish in it.
            if (isWarm || seconds > _budget.TurnSeconds)
            {
                _samples.Add(seconds / _batch);
                _allocatedBytes += allocated;
                hasSample = true;
            }
            isWarm = true;
        }
        _threadsWoken = Math.Max(_threadsWoken, OtherThreads.Snapshot().Except(before).Count());
    }

    private void Verify(Contender contender)
    {
        if (!contender.IsVerified)
        {
            return;
        }
        _workload.Reset();
        contender.Upload();
        long callsElsewhere = Calls.SoFar(onCpu: !_isOnCpu);
        contender.Time(1);
        contender.Download();
        _workload.Verify();
        // A call on arrays that names no stream takes a GPU if there is one, and gives the right result there too.
        if (Calls.SoFar(onCpu: !_isOnCpu) != callsElsewhere)
        {
            throw new InvalidOperationException($"it ran on {(_isOnCpu ? "a GPU" : "the CPU")}");
        }
    }

    private void Attempt(Action<Contender> step)
    {
        if (_contender is null || _error is not null)
        {
            return;
        }
        try
        {
            _contender.Enter();
            step(_contender);
        }
        catch (Exception exception)
        {
            Fail(exception);
        }
    }

    private void Fail(Exception exception)
    {
        Exception cause = exception.GetBaseException();
        _error = $"{cause.GetType().Name}: {cause.Message}";
    }

    private double Quantile(double fraction)
    {
        double position = fraction * (_samples.Count - 1);
        return double.Lerp(_samples[(int)position], _samples[(int)Math.Ceiling(position)], position % 1);
    }
}
