using System.ComponentModel;
using System.Reflection;

namespace KernelBind.Tests;

/// <summary>Lists what programs can use of KernelBind.Runtime, which test/compat tracks.</summary>
internal static class PublicApi
{
    private const BindingFlags Declared = BindingFlags.DeclaredOnly | BindingFlags.Instance | BindingFlags.Static
        | BindingFlags.Public | BindingFlags.NonPublic;

    private static int Main()
    {
        Console.WriteLine(string.Join('\n', Lines()));
        Type[] misplaced = [.. Types().Where(type => !type.IsNested && IsForGeneratedCode(type) != IsHidden(type))];
        foreach (Type type in misplaced)
        {
            Console.Error.WriteLine($"{type}: the types of KernelBind.Interop, and no others, are hidden from editors");
        }

        return misplaced.Length == 0 ? 0 : 1;
    }

    private static Type[] Types() => typeof(ComputeDevice).Assembly.GetExportedTypes();

    private static bool IsForGeneratedCode(Type type) => type.Namespace == "KernelBind.Interop";

    private static bool IsHidden(Type type) =>
        type.GetCustomAttribute<EditorBrowsableAttribute>()?.State == EditorBrowsableState.Never;

    private static IEnumerable<string> Lines() =>
        from type in Types().OrderBy(Name, StringComparer.Ordinal)
        where !type.Name.StartsWith('<')
        let members = type.GetMembers(Declared).Select(Describe).OfType<string>().Order(StringComparer.Ordinal)
        let bases = type.GetInterfaces().Where(each => each.IsVisible).Prepend(type.BaseType).OfType<Type>()
            .Select(Name)
        select $"{type.Namespace}.{Name(type)} : {string.Join(", ", bases)}"
            + string.Concat(members.Select(member => $"\n  {member}"));

    // A property needs no line of its own, because its accessors are listed as methods.
    private static string? Describe(MemberInfo member) => member switch
    {
        FieldInfo { IsPublic: true, IsLiteral: true } field => $"{field.Name} = {field.GetRawConstantValue()}",
        FieldInfo { IsPublic: true } field => $"{field.Name}: {Name(field.FieldType)}",
        MethodBase method when method.IsPublic || method.IsFamily || method.IsFamilyOrAssembly =>
            $"{(method.IsStatic ? "static " : "")}{method.Name}"
            + $"({string.Join(", ", method.GetParameters().Select(Describe))})"
            + (method is MethodInfo { ReturnType: var result } ? $": {Name(result)}" : ""),
        _ => null,
    };

    private static string Describe(ParameterInfo parameter) =>
        $"{Name(parameter.ParameterType)} {parameter.Name}"
        + (parameter.HasDefaultValue ? $" = {parameter.DefaultValue ?? "default"}" : "");

    private static string Name(Type type) => type.IsGenericType
        ? $"{type.Name.Split('`')[0]}<{string.Join(", ", type.GetGenericArguments().Select(Name))}>"
        : type.Name;
}
