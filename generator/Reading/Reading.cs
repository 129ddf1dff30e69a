namespace KernelBind.Generator;

/// <summary>The kernels of a call of Offload or of a [Kernel] method, and the first refusal, if any.</summary>
internal sealed record Reading(IReadOnlyList<KernelModel> Kernels, Refusal? Refusal = null);
