using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace KernelBind.Interop;

/// <summary>The way from a delegate's target to one captured variable.</summary>
/// <remarks>
/// The C# compiler keeps each scope's captured variables in a class, as fields of their own names. That links to the
/// class of the scope around it, and the outermost links to <c>this</c>. A lambda that captures only <c>this</c> has
/// that as its target.
/// </remarks>
[UnconditionalSuppressMessage("Trimming", "IL2070", Justification = KeptByGenerator)]
[UnconditionalSuppressMessage("Trimming", "IL2072", Justification = KeptByGenerator)]
[UnconditionalSuppressMessage("Trimming", "IL2075", Justification = KeptByGenerator)]
internal sealed class ClosureRoute
{
    private const string KeptByGenerator = "The generated code has a DynamicDependency on these fields.";
    private const BindingFlags Declared =
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    private readonly FieldInfo[] _links;
    private readonly FieldInfo _field;

    private ClosureRoute(object start, FieldInfo[] links, FieldInfo field)
    {
        (Start, _links, _field) = (start.GetType(), links, field);
        Offset = field.FieldType.IsValueType ? OffsetIn(Holder(start)) : 0;
    }

    public Type Start { get; }

    /// <summary>Gets the position of a value among the bytes of its holder.</summary>
    public int Offset { get; }

    /// <summary>Finds the nearest variable of that name or, with an owner, that field of <c>this</c>.</summary>
    public static ClosureRoute? Find(object start, string name, string? owner)
    {
        var pending = new Queue<(object Holder, FieldInfo[] Links)>([(start, [])]);
        while (pending.TryDequeue(out var next))
        {
            Type type = next.Holder.GetType();
            bool isClosure = type.Name.StartsWith("<>c__DisplayClass", StringComparison.Ordinal);
            FieldInfo? found = isClosure == (owner is null) ? FieldOf(type, name, owner) : null;
            if (found is not null)
            {
                return new ClosureRoute(start, next.Links, found);
            }

            foreach (FieldInfo field in isClosure ? type.GetFields(Declared) : [])
            {
                bool isLink = field.Name == "<>4__this" || field.Name.StartsWith("CS$<>8__", StringComparison.Ordinal);
                if (isLink && field.GetValue(next.Holder) is object outer)
                {
                    pending.Enqueue((outer, [.. next.Links, field]));
                }
            }
        }

        return null;
    }

    /// <summary>Returns the object that has the variable as a field.</summary>
    public object Holder(object start)
    {
        foreach (FieldInfo link in _links)
        {
            start = link.GetValue(start)!;
        }

        return start;
    }

    public object? Read(object start) => _field.GetValue(Holder(start));

    private static FieldInfo? FieldOf(Type holder, string name, string? owner)
    {
        static string? NameOf(Type type) => (type.IsGenericType ? type.GetGenericTypeDefinition() : type).FullName;
        Type? type = holder;
        while (type is not null && owner is not null && NameOf(type) != owner)
        {
            type = type.BaseType;
        }

        // A pattern's variable in a switch is named as in <data>5__2, as another case may have one of the same name.
        // The generator refuses a kernel if two such are captured.
        bool IsInSwitch(FieldInfo field) => field.Name.StartsWith($"<{name}>5__", StringComparison.Ordinal);
        return type?.GetField(name, Declared) ??
            (owner is null ? Array.Find(holder.GetFields(Declared), IsInSwitch) : null);
    }

    // Reflection would box the value at each call, and tells no offsets. So this sets the first byte of the field in a
    // blank holder, and looks where that lands.
    [SuppressMessage("Usage", "CA1816", Justification = "The blank object was never constructed.")]
    private int OffsetIn(object holder)
    {
        object blank = RuntimeHelpers.GetUninitializedObject(holder.GetType());
        GC.SuppressFinalize(blank);
        object marked = RuntimeHelpers.GetUninitializedObject(_field.FieldType);
        RawView.FieldsOf(marked) = 1;
        _field.SetValue(blank, marked);
        int offset = 0;
        while (Unsafe.Add(ref RawView.FieldsOf(blank), offset) == 0)
        {
            offset++;
        }

        return offset;
    }
}
