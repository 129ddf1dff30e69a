using System.Diagnostics.Metrics;

namespace KernelBind.Bench;

/// <summary>Reads kernelbind's own count of its calls, to tell which device a contender used.</summary>
internal static class Calls
{
    /// <summary>Returns how many calls the CPU has had, or else all GPUs.</summary>
    public static long SoFar(bool onCpu)
    {
        long calls = 0;
        using MeterListener listener = new();
        listener.InstrumentPublished = (instrument, self) =>
        {
            if (instrument.Name == "kernelbind.calls")
            {
                self.EnableMeasurementEvents(instrument);
            }
        };
        listener.SetMeasurementEventCallback<long>((_, count, tags, _) =>
            calls += tags is [{ Value: "cpu" }] == onCpu ? count : 0);
        listener.Start();
        listener.RecordObservableInstruments();
        return calls;
    }
}
