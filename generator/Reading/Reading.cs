namespace KernelBind.Generator;

/// <summary>The kernels of a call of Offload or of a [Kernel] method, and the first refusal, if any.</summary>
internal sealed record Reading(IReadOnlyList<KernelModel> Kernels, Refusal? Refusal = null)
{
    /// <summary>Gets the refusal as an error, where the generator has to report it in the analyzer's place.</summary>
    public Diagnostic? Error { get; init; }
}
