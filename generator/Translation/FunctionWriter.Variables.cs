// Variables and fields: how they are declared, named and written.
namespace KernelBind.Generator;

internal sealed partial class FunctionWriter
{
    private readonly Dictionary<Variable, string> _variableNames = [];
    private readonly HashSet<Variable> _declared = [];

    // Whether the function has a label. C++ lets no goto pass a declaration, so all are hoisted then.
    private bool _hasLabels;

    /// <summary>Tells whether an operation is the <c>this</c> of a class, whose fields are captures.</summary>
    private static bool IsThisObject(IOperation? operation) => operation is IInstanceReferenceOperation
    {
        ReferenceKind: InstanceReferenceKind.ContainingTypeInstance, Type.IsValueType: false,
    };

    // GetMembers(name) does not find the fields that the compiler has made.
    private static IFieldSymbol? FieldNamed(ITypeSymbol type, string name) =>
        type.GetMembers().OfType<IFieldSymbol>().FirstOrDefault(each => each.Name == name);

    private string NameOf(Variable variable) => _variableNames.TryGetValue(variable, out string? name)
        ? name
        : _variableNames[variable] = _names.Claim(Names.InCpp(variable.Name));

    private Variable VariableOf(ISymbol symbol)
    {
        (ITypeSymbol type, RefKind refKind) = symbol is ILocalSymbol local
            ? (local.Type, local.RefKind)
            : (((IParameterSymbol)symbol).Type, ((IParameterSymbol)symbol).RefKind);

        // The initialisers of fields, with their variables, are part of the constructor.
        Function? owner = function.Declaring(symbol) ?? (IsConstructor ? function : null);
        if (owner is null)
        {
            return translation.Captures.Local(symbol, function.Types.Apply(type));
        }

        // A kernel gets its `in` parameters by value.
        refKind = owner.IsKernel && symbol is IParameterSymbol ? RefKind.None : refKind;
        return owner.Variables.TryGetValue(symbol, out Variable? known)
            ? known
            : owner.Variables[symbol] = new Variable(symbol.Name, owner.Types.Apply(type), owner, refKind);
    }

    // The elements of a view are const unless they are written, which tells the tool what not to copy back.
    private string DeclaredType(Variable variable) =>
        Cpp(variable.Type) is ViewType view && !variable.IsReference && !variable.ElementsAreWritten
            ? view.AsReadOnly().Name
            : Cpp(variable.Type).Name;

    private bool IsPointer(Variable variable) =>
        variable.IsReference && _declared.Contains(variable) && (variable.IsRebound || _hasLabels);

    private Value Reference(Variable variable)
    {
        CppType type = Cpp(variable.Type);
        if (variable.Function is null)
        {
            CheckThatItCrosses(variable);
        }

        if (variable.Function != function)
        {
            translation.Lift(variable, into: function);
        }

        bool isUnchanging = !variable.IsReference && !variable.IsAssigned;
        return new(IsPointer(variable) ? $"(*{NameOf(variable)})" : NameOf(variable), variable.Type)
        {
            IsStable = isUnchanging,
            Coordinate = isUnchanging && variable.Function == function ? variable.Coordinate : null,
            Source = type is ViewType ? variable : null,
            Storage = new Storage(variable) { IsReadOnly = variable.IsReadOnly, IsFixed = !variable.IsRebound },
        };
    }

    private Value LocalReference(ILocalReferenceOperation reference)
    {
        Variable variable = VariableOf(reference.Local);
        if (reference.IsDeclaration)
        {
            DeclareAtTop(variable);
        }

        return Reference(variable);
    }

    // A parameter of a primary constructor is a field, if any member uses it.
    private Value ParameterReference(IParameterSymbol parameter)
    {
        IFieldSymbol? field = IsPrimary(parameter.ContainingSymbol)
            ? FieldNamed(parameter.ContainingType, TypeTable.CaptureField(parameter.Name))
            : null;
        return field is null ? Reference(VariableOf(parameter))
            : field.ContainingType.IsValueType ? FieldOf(Reference(function.Self ?? throw Refusal.OfBrokenCode), field)
            : Reference(translation.Captures.Field(field, function.Types.Apply(field.Type)));
    }

    private Value FieldReference(IFieldReferenceOperation reference) =>
        reference.Instance is null || IsThisObject(reference.Instance)
            ? Reference(translation.Captures.Field(reference.Field, TypeOf(reference)))
            : FieldOf(Evaluate(reference.Instance), reference.Field);

    private Value FieldOf(Value instance, IFieldSymbol symbol)
    {
        Field field = (Cpp(instance.Type) as StructType)?.Find((symbol.CorrespondingTupleField ?? symbol).Name) ??
            throw Unsupported($"'{KnownNames.Shown(symbol)}'", "use the type's other members");
        Value member = Member(instance, field);
        bool isBeingMade = (IsConstructor || function.Symbol.IsInitOnly) && instance.Storage?.Owner == function.Self &&
            AreSame(instance.Type, function.Symbol.ContainingType);
        return symbol.IsReadOnly && !isBeingMade && member.Storage is { } storage
            ? member with { Storage = storage with { IsReadOnly = true } }
            : member;
    }

    private Value Member(Value instance, Field field) => ((StructType)Cpp(instance.Type)).Repeats > 0
        ? Element(InlineArray(instance), [Literal(0, Int)]) with { Storage = instance.Storage }
        : new($"{instance.Operand}.{field.Name}", field.Symbol)
        {
            IsStable = instance.IsStable,
            Storage = instance.Storage,
        };

    private void DeclareAtTop(Variable variable)
    {
        if (_declared.Add(variable))
        {
            string type = DeclaredType(variable), name = NameOf(variable);
            translation.Learn(variable.IsAssigned);
            Hoist(variable.IsReference
                ? $"{(variable.IsReadOnly ? "const " : "")}{type}* {name} = nullptr;"
                : $"{type} {name} = {Cpp(variable.Type).Default};");
        }
    }

    /// <summary>Declares a local variable where the C# does, if C++ allows that.</summary>
    private void Declare(ILocalSymbol local, Value? value, bool isInSwitchSection = false)
    {
        Variable variable = VariableOf(local);
        string type = DeclaredType(variable), name = NameOf(variable);
        if (variable.IsReference)
        {
            if (isInSwitchSection)
            {
                translation.Learn(variable.IsRebound);
            }

            Value target = Referred(value ?? throw Refusal.OfBrokenCode, variable.IsReadOnly);
            if (variable.IsRebound || _hasLabels)
            {
                DeclareAtTop(variable);
                Emit($"{name} = &{target.Operand};");
                return;
            }

            Emit($"{(variable.IsReadOnly ? "const " : "")}{type}& {name} = {target.Text};");
        }
        else if (_hasLabels || isInSwitchSection || (variable.IsLifted && variable.IsAssigned))
        {
            // A local function may assign the variable before its declaration is reached.
            DeclareAtTop(variable);
            if (value is not null)
            {
                Store(Reference(variable), value, isInitial: true);
            }
        }
        else
        {
            variable.Coordinate = value?.Coordinate;
            Emit($"{type} {name} = {(value is null ? Cpp(variable.Type).Default : Flow(value, variable).Text)};");
        }
    }

    /// <summary>Returns storage for a reference to name. A read-only one may also name a copy of a value.</summary>
    private Value Referred(Value value, bool isReadOnly)
    {
        if (!isReadOnly)
        {
            NoteWrite(value);
            Escape(value);
        }
        else if (value.Storage is null || Cpp(value.Type) is ViewType)
        {
            // C++ would copy a view whose elements are const, and the copy would die with the statement.
            value = Scratch(value);
        }

        return value with { IsReference = true };
    }

    /// <summary>Notes that a value is put into a variable, whose later uses may write a view's elements.</summary>
    private Value Flow(Value value, Variable into) =>
        into.IsReference || into.ElementsAreWritten ? Escape(value) : value;

    /// <summary>Notes that a view goes where its uses are not followed, so that its elements may be written.</summary>
    private Value Escape(Value value)
    {
        if (value.Source is { } source && Cpp(value.Type) is ViewType { IsReadOnly: false })
        {
            translation.Learn(source.ElementsAreWritten);
        }

        return value;
    }

    private void NoteWrite(Value target)
    {
        Storage storage = target.Storage ?? throw Unsupported("a reference to this", "copy it to a local variable");
        Variable? owner = storage.Owner;
        if (storage.IsElement || owner is null || owner.IsReference || owner.Function != function)
        {
            translation.Learn(function.HasEffects);
        }

        if (owner is { Function: null } && !storage.IsElement)
        {
            throw new Refusal(
                Rules.CapturedWrite,
                $"A kernel gets a copy of '{owner.Name}', so it cannot change it; write to an element of an array, " +
                "use Offload.Sum, Min or Max, or declare the variable inside the kernel");
        }

        if (owner is not null)
        {
            owner.Assignments += storage.IsElement ? 0 : 1;
            translation.Learn(storage.IsElement ? owner.ElementsAreWritten : owner.IsAssigned);
        }
    }

    private void Store(Value target, Value value, bool isInitial = false)
    {
        NoteWrite(target);
        CppType type = Cpp(target.Type) is IndexType ? throw IndexType.CannotChange : Cpp(target.Type);
        _mayKeepViews |= type.HoldsView && !isInitial;
        EmitEffect(
            $"{target.Operand} = {(target.Source is { } variable ? Flow(value, variable) : Escape(value)).Text}");
    }
}
