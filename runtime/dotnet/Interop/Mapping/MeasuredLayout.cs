using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace KernelBind.Interop;

/// <summary>Finds where .NET has put the fields of a struct.</summary>
/// <remarks>
/// <c>Marshal.OffsetOf</c> gives the layout of a marshalled copy, which differs for a <see langword="bool"/>. So each
/// field is measured: a value with all bits set is stored in a struct of zeros, and the bytes that changed are its own.
/// </remarks>
internal sealed class MeasuredLayout<T> where T : unmanaged
{
    private readonly List<FlatField> _fields = [];

    public static List<FlatField> Fields()
    {
        var ones = new T[1];
        MemoryMarshal.AsBytes(ones.AsSpan()).Fill(0xFF);
        var layout = new MeasuredLayout<T>();
        layout.Add("", typeof(T), new Sample(ones.GetValue(0)!, default(T), whole => whole), shift: 0);
        return layout._fields;
    }

    private static (int Offset, int Size) Measure(Sample sample)
    {
        // An array's methods copy padding too, as an assignment need not.
        var one = new T[1];
        one.SetValue(sample.Embed(sample.Ones), 0);
        byte[] bytes = MemoryMarshal.AsBytes(one.AsSpan()).ToArray();
        int first = Array.FindIndex(bytes, each => each != 0);
        return (first, Array.FindLastIndex(bytes, each => each != 0) + 1 - first);
    }

#if NET
    [UnconditionalSuppressMessage("Trimming", "IL2070", Justification = "Fields that are gone count as hidden.")]
#endif
    private static FieldInfo[] FieldsOf(Type type) =>
        type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);

    // A fixed buffer's type and an inline array declare their first element alone.
    private static bool Repeats(Type type) => type.CustomAttributes.Any(each =>
        each.AttributeType == typeof(UnsafeValueTypeAttribute) ||
        each.AttributeType.FullName == "System.Runtime.CompilerServices.InlineArrayAttribute");

    private static (string, string)[] EnumeratorsOf(Type type) => !type.IsEnum ? [] :
        [.. Enum.GetNames(type).Select(name => (name, Enum.Format(type, Enum.Parse(type, name), "D")))];

    private void Add(string path, Type type, Sample sample, int shift)
    {
        (int offset, int size) = Measure(sample);
        string? number = type.IsValueType
            ? FlatField.TypeFor((type.IsEnum ? Enum.GetUnderlyingType(type) : type).FullName, IntPtr.Size)
            : "pointer";
        if (number is not null)
        {
            _fields.Add(new FlatField(path, number, offset + shift, size) { Enumerators = EnumeratorsOf(type) });
            return;
        }

#if NET
        // NativeAOT keeps the fields of the outermost struct for reflection, but perhaps not those of the others.
        if (!RuntimeFeature.IsDynamicCodeSupported && type != typeof(T))
        {
            _fields.Add(new FlatField(path, FlatField.Hidden, offset + shift, size));
        }
#endif
        foreach (FieldInfo field in FieldsOf(type))
        {
            Sample part = sample.Of(field);
            int stride = Repeats(type) ? Measure(part).Size : size;
            for (int k = 0; k < size / stride; k++)
            {
                string name = Repeats(type) ? $"{path}[{k}]" : FlatField.Join(path, field.Name);
                Add(name, field.FieldType, part, shift + (k * stride));
            }
        }
    }

    // Boxed values of one field, and a function that gives a T of zeros but for that field.
    private sealed class Sample(object ones, object zeros, Func<object, object> embed)
    {
        public object Ones => ones;

        public object Embed(object value) => embed(value);

        public Sample Of(FieldInfo field) => new(field.GetValue(ones)!, field.GetValue(zeros)!, value =>
        {
            object copy = RuntimeHelpers.GetObjectValue(zeros);
            field.SetValue(copy, value);
            return embed(copy);
        });
    }
}
