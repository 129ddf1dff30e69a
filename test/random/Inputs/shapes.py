"""shapes.py SIZE NAME...: writes inputs that are large or deep in one way, as NAME in the working folder."""

import sys
from pathlib import Path

KERNEL_H = "#include <kernelbind/kernel.h>\n"


def each(size, line):
    """The line for 0, 1 and so on in the place of ~, and the number after it in the place of `."""
    return "".join(line.replace("~", str(k)).replace("`", str(k + 1)) for k in range(size))


def in_cpp(body, before=""):
    return (f"{KERNEL_H}{before}KB_KERNEL void work(kb::index<1> i, kb::view<const int> a, kb::view<int> b) {{\n"
            f"int x = a[i];\n{body}b[i] = x;\n}}\n")


def in_csharp(body, members=""):
    return (f"static partial class Kernels\n{{\nstatic void Run(int[] a) => Offload.For(a.Length, i =>\n"
            f"{{\nint x = a[i];\n{body}\na[i] = x;\n}});\n{members}}}\n")


def project(properties, items):
    return f"<Project>\n<PropertyGroup>\n{properties}</PropertyGroup>\n<ItemGroup>\n{items}</ItemGroup>\n</Project>\n"


def with_files(text, files):
    for name, content in files.items():
        Path(name).write_text(content)
    return text


ONE_EXPORT = {"one.cpp": 'extern "C" __declspec(dllexport) int one() { return 1; }\n'}
STEP = "int v~ = x * 3 + a[i]; if (v~ > ~) x ^= v~; else x += Twice(v~);\n"
CUDA_STEP = "int v~ = s[t] + ~; __syncthreads(); s[t] = v~ + a[t]; __syncthreads();\n"

SHAPES = {
    "many_kernels.cpp": lambda n: KERNEL_H + each(
        n, "struct p~ { float f; };\nfloat h~(float x) { return x + ~; }\n"
        "KB_KERNEL void k~(kb::index<1> i, kb::view<float> v, p~ p) { v[i] = h~(v[i]) * p.f; }\n"),
    "long_kernel.cpp": lambda n: in_cpp(each(n, STEP), "int Twice(int x) { return 2 * x; }\n"),
    "many_helpers.cpp": lambda n: in_cpp(
        f"x = h{n}(x);\n", "int h0(int x) { return x; }\n" + each(n, "int h`(int x) { return h~(x) + ~; }\n")),
    "many_kernels.cu": lambda n: each(
        n, "__global__ void k~(float* v) { v[threadIdx.x] += ~; }\n"
        'extern "C" __declspec(dllexport) void run~(float* v) { k~<<<1, 32>>>(v); }\n'),
    "long_kernel.cu": lambda n: "__global__ void work(int* a) {\n__shared__ int s[32];\nconst int t = threadIdx.x;\n"
    + each(n, CUDA_STEP) + "a[t] = s[t];\n}\n",
    "many_lambdas.cs": lambda n: in_csharp(
        "", each(n, "static void Run~(int[] a) => Offload.For(a.Length, i => a[i] += ~);\n")),
    "many_methods.cs": lambda n: in_csharp(
        "", each(n, "[Kernel] static void Add~(KernelIndex i, View<int> a) => a[i] += ~;\n")),
    "long_kernel.cs": lambda n: in_csharp(each(n, STEP), "static int Twice(int x) => 2 * x;\n"),
    "many_helpers.cs": lambda n: in_csharp(each(n, "x = H~(x);\n"), each(n, "static int H~(int x) => x + ~;\n")),
    "many_items.vcxproj": lambda n: with_files(project(
        each(n, "<P~ Condition=\"'$(Platform)' == 'x64'\">$(ProjectDir)~</P~>\n"),
        '<ClCompile Include="one.cpp" />\n' + each(n, '<ClInclude Include="$(P~).h" />\n')), ONE_EXPORT),
    "many_sources.vcxproj": lambda n: with_files(
        project("", each(n, '<ClCompile Include="part~.cpp" />\n')),
        {f"part{k}.cpp": f'extern "C" __declspec(dllexport) int f{k}() {{ return {k}; }}\n' for k in range(n)}),
    "many_exports.def": lambda n: with_files(
        "EXPORTS\n" + each(n, "  f~ @`\n"), {"many_exports.cpp": each(n, "int f~(int x) { return x + ~; }\n")}),
    # Each of these nests as deep as its size.
    "sum.cs": lambda n: in_csharp(f"x = x{' + a[i]' * n};"),
    "conditions.cs": lambda n: in_csharp(f"if (x > 0{each(n, ' && x++ != ~')}) x = 0;"),
    "brackets.cs": lambda n: in_csharp(f"x = {'-(' * n}x{')' * n};"),
    "choices.cs": lambda n: in_csharp(f"x = {each(n, 'x == ~ ? x++ : ')}0;"),
    "else_if.cs": lambda n: in_csharp(each(n, "if (x == ~) x = a[~]; else ") + "x = 0;"),
    "blocks.cs": lambda n: in_csharp(each(n, "while (x > ~) { ") + "x--;" + "}" * n),
    "cases.cs": lambda n: in_csharp(f"switch (x) {{ {each(n, 'case int when x == ~: x = `; break; ')}}}"),
    "arms.cs": lambda n: in_csharp(f"x = x switch {{ {each(n, '~ => `, ')}_ => 0 }};"),
    "patterns.cs": lambda n: in_csharp(f"if (x is -1{each(n, ' or ~0')}) x = 0;"),
    "calls.cs": lambda n: in_csharp(
        f"x = H{n}(x);", "static int H0(int x) => x;\n" + each(n, "static int H`(int x) => H~(x) + 1;\n")),
    "fluent.cs": lambda n: in_csharp(f"x = x{'.Next()' * n};", "static int Next(this int x) => x + 1;\n"),
    "local_functions.cs": lambda n: in_csharp(each(n, "F~(); void F~() { ") + "x++;" + "}" * n),
    "structs.cs": lambda n: in_csharp(
        f"S{n} s = default;", "struct S0 { int a; }\n" + each(n, "struct S` { S~ a, b; }\n")),
    "generic_structs.cs": lambda n: in_csharp(
        f"S{n}<int> s = default;", "struct S0<T> { }\n" + each(n, "struct S`<T> { S~<(T, T, T, T)> a; }\n")),
    "tuples.cs": lambda n: in_csharp(f"var {each(n, '(v~, ')}last{')' * n} = {'(x, ' * n}x{')' * n};"),
    "tables.cs": lambda n: in_csharp(
        f"x = C{n};", "static readonly int C0 = 1;\n" + each(n, "static readonly int C` = C~ + C~;\n")),
    "generics.cs": lambda n: in_csharp(
        f"x = H{n}<int>();", "static int H0<T>() => 1;\nstruct Two<A, B> { }\n" +
        each(n, "static int H`<T>() => H~<Two<T, T>>();\n")),
    "endless_generics.cs": lambda n: in_csharp(
        f"x = H<int>({n});", "static int H<T>(int k) => k == 0 ? 0 : H<(T, T)>(k - 1) + H<T[]>(k - 1);\n"),
}

if __name__ == "__main__":
    for name in sys.argv[2:]:
        Path(name).write_text(SHAPES[name](int(sys.argv[1])))
