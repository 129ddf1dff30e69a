namespace KernelBind.Generator;

/// <summary>One instance of a method, an accessor, a constructor or a local function; or the kernel itself.</summary>
/// <param name="name">Its name in C++. Empty for the kernel, whose name needs a hash of all the code.</param>
/// <param name="symbol">Has the type arguments.</param>
/// <param name="parent">For a local function or a lambda, the function around it, if that is in the kernel.</param>
/// <param name="types">Its type arguments.</param>
internal sealed class Function(string name, IMethodSymbol symbol, Function? parent, Substitution types)
{
    public string Name => name;

    public bool IsKernel => name.Length == 0;

    public IMethodSymbol Symbol => symbol;

    /// <summary>Gets the symbol whose parameters the body names.</summary>
    public IMethodSymbol Definition => symbol.OriginalDefinition.PartialImplementationPart ?? symbol.OriginalDefinition;

    public Substitution Types => types;

    /// <summary>Gets, for a function of our library, the user's line that all its code is said to be at.</summary>
    public Place? CalledAt { get; init; }

    public Dictionary<ISymbol, Variable> Variables { get; } = new(SymbolEqualityComparer.Default);

    /// <summary>Gets or sets a struct's <c>this</c>.</summary>
    public Variable? Self { get; set; }

    /// <summary>Gets the captures, and the variables of its parents, that it takes after its own parameters.</summary>
    public List<Variable> Lifted { get; } = [];

    /// <summary>Gets the fact that a call may change what its caller can see, and so must be a statement.</summary>
    public Fact HasEffects { get; } = new();

    /// <summary>Gets or sets the last pass that has started to write it.</summary>
    public int Pass { get; set; }

    /// <summary>Gets or sets its C++: the head, which ends in a brace, and then the rest.</summary>
    public List<Line> Code { get; set; } = [];

    /// <summary>Returns this function, or the one around it, that declares a variable or a local function.</summary>
    public Function? Declaring(ISymbol local) =>
        SymbolEqualityComparer.Default.Equals(Definition, local.ContainingSymbol.OriginalDefinition)
            ? this
            : parent?.Declaring(local);
}
