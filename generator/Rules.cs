namespace KernelBind.Generator;

/// <summary>The errors. docs/diagnostics.md lists each, and a code never changes its meaning.</summary>
internal static class Rules
{
    public static readonly DiagnosticDescriptor Type = Rule(4001, "A kernel cannot use this type");
    public static readonly DiagnosticDescriptor Exceptions = Rule(4002, "A kernel cannot throw or catch");
    public static readonly DiagnosticDescriptor VirtualCall = Rule(4003, "A kernel cannot make a virtual call");
    public static readonly DiagnosticDescriptor CapturedWrite = Rule(4004, "A kernel cannot change a captured value");
    public static readonly DiagnosticDescriptor Delegate = Rule(4005, "A kernel's lambda must be written at the call");
    public static readonly DiagnosticDescriptor NoSource = Rule(4006, "A kernel needs the source of what it calls");
    public static readonly DiagnosticDescriptor Construct = Rule(4007, "A kernel cannot use this part of C#");
    public static readonly DiagnosticDescriptor Declaration = Rule(4008, "This method cannot be a kernel");
    public static readonly DiagnosticDescriptor Capture = Rule(4009, "This cannot be passed to a kernel");
    public static readonly DiagnosticDescriptor Memory = Rule(4010, "A kernel's own memory is fixed at build time");
    public static readonly DiagnosticDescriptor NotCompiled = Rule(4011, "This kernel was not compiled");
    public static readonly DiagnosticDescriptor MappedLayout = Rule(5001, "A mapped type differs from the C++ one");

    /// <summary>Gets the rules that <see cref="KernelAnalyzer"/> reports.</summary>
    public static DiagnosticDescriptor[] All =>
    [
        Type, Exceptions, VirtualCall, CapturedWrite, Delegate, NoSource, Construct, Declaration, Capture, Memory,
        NotCompiled,
    ];

    // A rule cannot be turned off, as that would only move the failure to run time.
    private static DiagnosticDescriptor Rule(int number, string title) => new(
        $"KB{number}", title, "{0}", "KernelBind", DiagnosticSeverity.Error, isEnabledByDefault: true,
        customTags: WellKnownDiagnosticTags.NotConfigurable);
}
