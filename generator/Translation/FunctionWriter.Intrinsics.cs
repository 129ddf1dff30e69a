// The members of .NET's and our own types that the library cannot write in C#: those of numbers, indices and threads.
namespace KernelBind.Generator;

internal sealed partial class FunctionWriter
{
    private const int MostSharedBytes = 48 * 1024;
    private const int MostThreads = 1024;

    private double _sharedBytes;
    private bool _hasLaunchMemory;

    private Value? Intrinsic(IMethodSymbol method, ITypeSymbol owner, Value? receiver, Value[] arguments)
    {
        string name = method.Name;
        if (receiver is not null && Cpp(receiver.Type) is ViewType)
        {
            return ViewMember(method, receiver, arguments);
        }

        if (receiver is not null && Cpp(receiver.Type) is BinsType)
        {
            return BinsMember(method, receiver, arguments);
        }

        if (name is "CreateChecked" or "CreateSaturating" or "CreateTruncating" && KnownNames.Of(owner) is not null)
        {
            return Create(name, arguments[0], owner);
        }

        if (NumberType.Of(owner) is not null)
        {
            return NumberMember(name, owner, receiver, arguments);
        }

        if (KnownNames.RankOfIndex(owner) is > 0 and var rank)
        {
            int axis = name switch
            {
                "get_Plane" => 0,
                "get_Row" => rank - 2,
                "get_Column" or "get_Value" or "op_Implicit" => rank - 1,
                _ => -1,
            };
            return axis < 0 ? null : Coordinate(receiver ?? arguments[0], axis);
        }

        return (KnownNames.Of(owner), name) switch
        {
            (KnownNames.Thread, "get_Local" or "get_Global" or "get_Block" or "get_BlockSize" or "get_GridSize") =>
                Aggregate(
                    method.ReturnType, [.. "XYZ".Select(axis => ThreadAxis(method.AssociatedSymbol!.Name, $"{axis}"))]),
            ("System.MemoryExtensions", "AsSpan") when Cpp(arguments[0].Type) is ViewType &&
                arguments.Skip(1).All(each => AreSame(each.Type, Int)) =>
                Slice(arguments[0], [.. arguments.Skip(1)], method.ReturnType),
            (KnownNames.Offload, "Dot") => new($"kb::dot({List(arguments)})", method.ReturnType),
            ("System.Runtime.CompilerServices.Unsafe", "SizeOf") => SizeOf(method.TypeArguments[0]),
            _ => null,
        };
    }

    private Value? NumberMember(string name, ITypeSymbol type, Value? receiver, Value[] arguments)
    {
        if (name.StartsWith("op_", StringComparison.Ordinal))
        {
            return NumberOperator(name, arguments);
        }

        string property = name.StartsWith("get_", StringComparison.Ordinal) ? name.Substring(4) : "";
        NumberType number = NumberType.Of(type)!;
        // nint's limits are properties, and are those of the integer that it is here.
        ITypeSymbol holder = !type.IsNativeIntegerType ? type
            : number.Kind == NumberKind.Signed ? Long : Compilation.GetSpecialType(SpecialType.System_UInt64);
        object? constant = property switch
        {
            "Zero" or "AdditiveIdentity" => 0,
            "One" or "MultiplicativeIdentity" => 1,
            "NegativeOne" => -1,
            _ => holder.GetMembers(property).OfType<IFieldSymbol>().FirstOrDefault()?.ConstantValue,
        };
        return constant is not null ? Literal(constant, type)
            : name == "Equals" && receiver is not null && AreSame(arguments[0].Type, type)
                ? AreEqual(receiver, arguments[0])
            : null;
    }

    private Value Coordinate(Value index, int axis)
    {
        string text = $"{index.Operand}[{axis}]";
        return new(text, Long) { IsStable = index.IsStable, Coordinate = _coordinates.Contains(text) ? text : null };
    }

    private Value ThreadAxis(string property, string axis)
    {
        string text = property switch
        {
            "Local" => "threadIdx.#",
            "Block" => "blockIdx.#",
            "BlockSize" => "blockDim.#",
            "GridSize" => "gridDim.#",
            _ => "blockIdx.# * blockDim.# + threadIdx.#",
        };
        string cast = property is "Local" or "BlockSize" ? $"cs::at_most<{MostThreads}>" : "int";
        return new($"{cast}({text.Replace("#", axis.ToLowerInvariant())})", Int) { IsStable = true };
    }

    private Value Shared(IInvocationOperation call, IMethodSymbol method)
    {
        Value thread = Evaluate(call.Instance!);
        CppType element = ((ViewType)Cpp(method.ReturnType)).Element;
        if (element.Layout is null)
        {
            throw new Refusal(
                Rules.Memory,
                $"Shared memory cannot hold '{KnownNames.Shown(method.TypeArguments[0])}'; use a struct of numbers");
        }

        if (call.Arguments.IsEmpty)
        {
            const string Memory = "kb_launch_memory";
            if (!_hasLaunchMemory)
            {
                Hoist($"extern __shared__ std::uint64_t {Memory}[];");
            }

            _hasLaunchMemory = true;
            return new(
                $"cs::view_of(reinterpret_cast<{element.Name}*>({Memory}), {thread.Operand}.shared_bytes / " +
                $"{element.Layout.Size})", method.ReturnType);
        }

        // RunManaged tells the arrays apart by the order in which a thread asks for them.
        IOperation? declarator = call.Parent is IVariableInitializerOperation initializer ? initializer.Parent : null;
        IOperation? scope = declarator?.Parent?.Parent?.Parent;
        if (!function.IsKernel || _hasLabels ||
            scope is not IBlockOperation { Parent: IAnonymousFunctionOperation or IMethodBodyOperation })
        {
            throw new Refusal(
                Rules.Memory,
                "Shared memory of a given length must be a local variable of the kernel itself, outside all branches " +
                "and loops; declare it there, and pass the span on");
        }

        int[] extents =
        [
            .. call.Arguments.OrderBy(each => each.Parameter!.Ordinal)
                .Select(each => LengthOf(each.Value, "or give the bytes in the LaunchConfig and call Shared<T>()")),
        ];
        double length = extents.Aggregate(1.0, (product, extent) => product * extent);
        _sharedBytes += length * element.Layout.Size;
        if (_sharedBytes > MostSharedBytes)
        {
            throw new Refusal(
                Rules.Memory,
                "A block has 48 KB of such shared memory; for more, give the bytes in the LaunchConfig and call " +
                "Shared<T>()");
        }

        string name = _names.Claim(Names.InCpp(((IVariableDeclaratorOperation)declarator!).Symbol.Name + "_memory"));
        Emit($"__shared__ {element.Name} {name}[{Math.Max((int)length, 1)}];");
        return new($"cs::view_of({name}, {string.Join(", ", extents)})", method.ReturnType) { IsStable = true };
    }
}
