// What reading a kernel gives: plain data, which holds no symbol and compares by value.
namespace KernelBind.Generator;

/// <summary>A kernel: how C# calls it, and its C++. That is null for a method that was refused.</summary>
internal sealed record KernelModel(CallSite Site, NativeKernel? Native);

/// <summary>A kernel as C++.</summary>
/// <param name="Name">The function's name, which ends in a hash of its code.</param>
/// <param name="File">The C# file that it is written in, relative to the project.</param>
/// <param name="Range">What it runs over.</param>
/// <param name="Arguments">What it takes, after the counts of its range.</param>
/// <param name="Types">The definitions of its structs, each after those that it needs.</param>
/// <param name="Code">Its tables and functions, with <see cref="NameMark"/> for its name.</param>
internal sealed record NativeKernel(
    string Name, string File, KernelRange Range, EquatableArray<Argument> Arguments, EquatableArray<string> Types,
    EquatableArray<Line> Code)
{
    public const string NameMark = "\u0001";
}

internal abstract record KernelRange
{
    /// <summary>The caller gives a count for each axis.</summary>
    public sealed record Counted(int Rank) : KernelRange;

    /// <summary>The shape of the views that the kernel subscripts by its index.</summary>
    public sealed record OfViews : KernelRange;

    /// <summary>The caller gives a launch configuration.</summary>
    public sealed record Blocks : KernelRange;
}

/// <summary>A parameter of the native kernel.</summary>
/// <param name="Name">Its name in C#.</param>
/// <param name="Capture">The expression that makes its Capture object, or null if it is a method's parameter.</param>
internal abstract record Argument(string Name, string? Capture)
{
    /// <summary>A number, which is passed by value as the C# type <paramref name="Type"/>.</summary>
    public sealed record Number(string Name, string? Capture, string Type) : Argument(Name, Capture);

    /// <summary>A struct, which is passed by its address.</summary>
    public sealed record Struct(string Name, string? Capture) : Argument(Name, Capture);

    public sealed record View(string Name, string? Capture, int Rank, int ElementSize) : Argument(Name, Capture);
}

/// <summary>What the generated C# must offer. Types are fully qualified.</summary>
/// <param name="KeptTypes">The attributes that keep the captured fields from being trimmed.</param>
internal abstract record CallSite(EquatableArray<string> KeptTypes)
{
    /// <summary>An interceptor of a call of Offload.</summary>
    /// <param name="Location">The arguments of its InterceptsLocation attribute.</param>
    /// <param name="Owner">The member that has the call.</param>
    /// <param name="Method">The method of Offload.</param>
    /// <param name="Result">That method's result type.</param>
    /// <param name="Parameters">That method's parameters, without the stream.</param>
    /// <param name="KeptTypes">As for any site.</param>
    public sealed record Lambda(
        string Location, string Owner, string Method, string Result, EquatableArray<Parameter> Parameters,
        EquatableArray<string> KeptTypes) : CallSite(KeptTypes)
    {
        /// <summary>Gets the type of the number, if the result is a number and its index.</summary>
        public string? IndexedNumber { get; init; }
    }

    /// <summary>An overload of a [Kernel] method.</summary>
    /// <param name="Containers">The heads of the namespace and the types around it, the outermost first.</param>
    /// <param name="Head">Its modifiers, result and name.</param>
    /// <param name="Id">Stands for the method, so that the analyzer can tell that it was compiled.</param>
    /// <param name="Range">The counts or the configuration that it starts with.</param>
    /// <param name="Parameters">The kernel's own parameters.</param>
    /// <param name="KeptTypes">As for any site.</param>
    public sealed record Overload(
        EquatableArray<string> Containers, string Head, string Id, EquatableArray<Parameter> Range,
        EquatableArray<Parameter> Parameters, EquatableArray<string> KeptTypes) : CallSite(KeptTypes);
}

internal sealed record Parameter(string Type, string Name, string? Default = null)
{
    public override string ToString() => $"{Type} @{Name}{(Default is null ? "" : " = " + Default)}";
}

/// <summary>A line of C++.</summary>
/// <param name="Text">Has no indentation, which follows from the braces.</param>
/// <param name="From">The line of C# that it stands for.</param>
/// <param name="IsExpression">Whether it is an expression statement, which could be joined to others by commas.</param>
internal sealed record Line(string Text, Place? From = null, bool IsExpression = false);

/// <summary>A line of a C# file, whose path is relative to the project.</summary>
internal sealed record Place(string File, int Number);
