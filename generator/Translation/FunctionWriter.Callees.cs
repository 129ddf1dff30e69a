// Which code a call runs: a field, an intrinsic, the library, or the user's source.
using System.Text.RegularExpressions;

namespace KernelBind.Generator;

internal sealed partial class FunctionWriter
{
    /// <summary>Calls a method on operands that have been evaluated.</summary>
    /// <param name="method">Has this function's type arguments applied.</param>
    /// <param name="constrained">The type parameter on which a static member of an interface is called.</param>
    /// <param name="receiver">Null for a static method, and for one of the class around the lambda.</param>
    /// <param name="arguments">In the order of the parameters.</param>
    private Value Invoke(IMethodSymbol method, ITypeSymbol? constrained, Value? receiver, Value[] arguments)
    {
        ITypeSymbol owner = receiver?.Type ??
            (constrained is null ? method.ContainingType : function.Types.Apply(constrained));
        method = KnownNames.Of(owner) is null ? Implementation(method, owner) : method;
        if (AutomaticField(method, receiver) is { } field)
        {
            if (method.MethodKind == MethodKind.PropertyGet)
            {
                return field.Copy();
            }

            Store(field, arguments[0]);
            return Nothing;
        }

        if (Intrinsic(method, owner, receiver, arguments) is { } known)
        {
            return known;
        }

        if (KnownNames.Of(owner) is not null && translation.Sources.Library.Find(method, owner) is { } ours)
        {
            Value result = CallSource(ours, receiver: null, receiver is null ? arguments : [receiver, .. arguments]);
            return method.ReturnsVoid ? result : Convert(result, method.ReturnType);
        }

        return Memberwise(method, owner, receiver, arguments) ??
            (KnownNames.Of(owner) is null && !method.DeclaringSyntaxReferences.IsEmpty && !method.IsImplicitlyDeclared
                ? CallSource(method, receiver, arguments)
                : throw NoSource(method));
    }

    // Returns what a type has for a member of an interface, and any other method as it is.
    private IMethodSymbol Implementation(IMethodSymbol method, ITypeSymbol owner)
    {
        if (method.ContainingType.TypeKind != TypeKind.Interface || !(method.IsAbstract || method.IsVirtual))
        {
            return method;
        }

        _ = owner.TypeKind == TypeKind.TypeParameter ? Cpp(owner) : null;
        // An interface's own body would get a boxed copy of the struct.
        if (owner.FindImplementationForInterfaceMember(method.ConstructedFrom) is not IMethodSymbol found ||
            (!found.IsStatic && found.ContainingType.TypeKind == TypeKind.Interface))
        {
            throw Virtual(method);
        }

        return found.Arity == 0 ? found : found.ConstructedFrom.Construct([.. method.TypeArguments]);
    }

    /// <summary>Returns the field that an accessor with no body reads or writes, and otherwise null.</summary>
    private Value? AutomaticField(IMethodSymbol accessor, Value? receiver)
    {
        if (accessor.AssociatedSymbol is null)
        {
            return null;
        }

        IMethodSymbol written = accessor.OriginalDefinition.PartialImplementationPart ?? accessor;
        SyntaxNode? syntax = written.DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax();
        bool hasBody = syntax is ArrowExpressionClauseSyntax or AccessorDeclarationSyntax { Body: not null }
            or AccessorDeclarationSyntax { ExpressionBody: not null };
        return hasBody && KnownNames.Of(accessor.ContainingType) is null ? null : BackingField(accessor, receiver);
    }

    /// <summary>Returns the field that the compiler has made for an accessor's property, if there is one.</summary>
    private Value? BackingField(IMethodSymbol accessor, Value? receiver)
    {
        if (accessor.AssociatedSymbol is not IPropertySymbol property)
        {
            return null;
        }

        string name = TypeTable.BackingField(property.Name);
        if (receiver is not null)
        {
            return (Cpp(receiver.Type) as StructType)?.Find(name) is { } field ? Member(receiver, field) : null;
        }

        bool isUsers = KnownNames.Of(accessor.ContainingType) is null;
        return isUsers && FieldNamed(accessor.ContainingType, name) is { } captured
            ? Reference(translation.Captures.Field(captured, captured.Type))
            : null;
    }

    private Value CallSource(IMethodSymbol method, Value? receiver, Value[] arguments)
    {
        if (translation.Sources.Library.NativeOf(method) is var (template, hasEffects))
        {
            return CallNative(method, template, hasEffects, arguments);
        }

        if (method.ContainingType.TypeKind is not (TypeKind.Class or TypeKind.Struct or TypeKind.Interface))
        {
            throw Unsupported("a member of an 'extension' block", "write a static method with a 'this' parameter");
        }

        Function? parent = method.MethodKind == MethodKind.LocalFunction ? function.Declaring(method) : null;
        Function callee = translation.FunctionFor(method, parent, _place);
        List<Value> operands = [];
        if (receiver is not null)
        {
            // C++ would pass the variable that the text names, where C# has a copy.
            receiver = receiver.IsReference || !(callee.HasEffects || method.RefKind != RefKind.None)
                ? receiver
                : Scratch(receiver);
            operands.Add(callee.Self!.IsAssigned ? Referred(receiver, isReadOnly: false) : receiver);
        }

        foreach (IParameterSymbol symbol in callee.Definition.Parameters)
        {
            (Variable parameter, Value value) = (callee.Variables[symbol], arguments[symbol.Ordinal]);
            bool needsCopy = parameter.IsReference && !value.IsReference &&
                (callee.HasEffects || method.RefKind != RefKind.None);
            operands.Add(Flow(needsCopy ? Scratch(value) : value, parameter));
            _mayKeepViews |= parameter.IsReference && !parameter.IsReadOnly && Cpp(parameter.Type).HoldsView;
        }

        _mayKeepViews |= callee.Self is { IsAssigned.Holds: true } self && receiver is not null &&
            Cpp(self.Type).HoldsView;
        _mayKeepViews |= callee.Lifted.Any(each => each.IsAssigned && Cpp(each.Type).HoldsView);
        operands.AddRange(callee.Lifted.ToList().Select(Reference));
        return Result($"{callee.Name}({List(operands)})", method, callee.HasEffects);
    }

    private Value CallNative(IMethodSymbol method, string template, bool hasEffects, Value[] arguments)
    {
        if (template == BaseLibrary.Fence)
        {
            return translation.ObservesAtomics ? Result("cs::keep_order()", method, hasEffects: true) : Nothing;
        }

        // An argument needs no parentheses where it stands between those of a call, or its commas.
        string Fill(Match found) => found.Groups["key"].Value[0] switch
        {
            'T' => Cpp(method.TypeArguments[0]).Name,
            'R' => Cpp(method.ReturnType).Name,
            var digit when found.Groups["open"].Success && found.Groups["close"].Success => arguments[digit - '0'].Text,
            var digit => arguments[digit - '0'].Operand,
        };
        string text = Regex.Replace(template, @"(?<=(?<open>[(] ?|, )?)\{(?<key>\d|T|R)\}(?=(?<close>[),])?)", Fill);
        foreach (IParameterSymbol parameter in method.Parameters.Where(each => each.RefKind == RefKind.Ref))
        {
            Value operand = arguments[parameter.Ordinal];
            NoteWrite(operand.IsReference
                ? operand
                : throw Unsupported("a copy of a KernelRandom here", "keep it in a variable that is not read-only"));
        }

        return Result(text, method, hasEffects);
    }

    private Value Result(string call, IMethodSymbol method, bool hasEffects)
    {
        if (hasEffects)
        {
            translation.Learn(function.HasEffects);
        }

        bool isConstructor = method.MethodKind == MethodKind.Constructor;
        if (method.ReturnsVoid && !isConstructor)
        {
            EmitEffect(call);
            return Nothing;
        }

        var value = new Value(call, isConstructor ? method.ContainingType : method.ReturnType);
        if (method.RefKind == RefKind.None)
        {
            return hasEffects ? Temporary(value) : value;
        }

        value =
            value with { Storage = new Storage(null) { IsReadOnly = method.ReturnsByRefReadonly, IsFixed = false } };
        return hasEffects ? Hold(value with { IsReference = true }) with { IsReference = false } : value;
    }
}
