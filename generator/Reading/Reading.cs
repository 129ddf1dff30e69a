namespace KernelBind.Generator;

/// <summary>What a call of Offload or a [Kernel] method gave, and the first reason for giving less.</summary>
internal sealed record Reading(IReadOnlyList<KernelModel> Kernels, Refusal? Refusal = null)
{
    /// <summary>Gets the refusal as an error, where the generator has to report it in the analyzer's place.</summary>
    public Diagnostic? Error { get; init; }
}
