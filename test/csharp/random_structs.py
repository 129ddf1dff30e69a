#!/usr/bin/env python3
"""Writes seeded random structs with kernels (structs.cpp), and the C# that drives them (StructTrips.cs).

Each language gets its own code to fill a struct, field by field, from a sequence of numbers, and to check one against
that sequence. So a field survives only if both put it at the same offset, with the same type.
"""

import argparse
import math
import random
from dataclasses import dataclass, field
from pathlib import Path

STRUCTS_IN_A_KERNEL = 5  # Fewer kernels compile sooner.
MOST_BYTES = 300  # Before padding. A kernel's values must fit in its parameters.


@dataclass
class Type:
    cpp: str
    csharp: str
    size: int
    cpp_value: str = ""  # A leaf's value, from the 64 bits in `{}`.
    csharp_value: str = ""
    members: list = field(default_factory=list)  # Of Member.
    packable: bool = True  # Whether C++ can use it at any address.
    is_struct: bool = False


@dataclass
class Member:
    name: str
    type: Type
    dimensions: list = field(default_factory=list)


def integer(cpp, csharp, size):
    return Type(cpp, csharp, size, f"static_cast<{cpp}>({{}})", f"({csharp}){{}}")


def real(cpp, csharp, size, digits):
    """Its values are the integers that it holds exactly."""
    shift = 64 - digits
    cpp_via, csharp_via = ("static_cast<float>", "(float)") if size == 2 else ("", "")
    cpp_value = f"static_cast<{cpp}>({cpp_via}(static_cast<std::int64_t>({{}}) >> {shift}))"
    return Type(cpp, csharp, size, cpp_value, f"({csharp}){csharp_via}((long){{}} >> {shift})", packable=size > 2)


def vector(cpp, csharp, element, width):
    members = [Member(name, element) for name in "xyzw"[:width]]
    return Type(f"{cpp}{width}", f"{csharp}{width}", element.size * width, members=members, packable=width == 3)


INTEGERS = {
    "SByte": integer("std::int8_t", "sbyte", 1),
    "Byte": integer("std::uint8_t", "byte", 1),
    "Short": integer("std::int16_t", "short", 2),
    "UShort": integer("std::uint16_t", "ushort", 2),
    "Int": integer("int", "int", 4),
    "UInt": integer("unsigned", "uint", 4),
    "Long": integer("std::int64_t", "long", 8),
    "ULong": integer("std::uint64_t", "ulong", 8),
}
BOOL = Type("bool", "bool", 1, "(({} & 1) != 0)", "(({} & 1) != 0)")
FLOAT, DOUBLE = real("float", "float", 4, 24), real("double", "double", 8, 53)
HALVES = [real("__half", "Half", 2, 11), real("__nv_bfloat16", "BFloat16", 2, 8)]
SCALARS = [*INTEGERS.values(), integer("std::size_t", "nuint", 8), BOOL, BOOL, FLOAT, DOUBLE, *HALVES]
ENUMS = [integer(f"tag_{name.lower()}", f"Tag{name.capitalize()}", base.size) for name, base in INTEGERS.items()]
PLAIN_ENUM = Type("plain", "Plain", 4, "static_cast<plain>({} & 3)", "(Plain)({} & 3)")
STEMS = ["char", "uchar", "short", "ushort", "int", "uint", "longlong", "ulonglong", "float", "double"]
VECTORS = [
    vector(stem, name, element, width)
    for stem, (name, element) in zip(STEMS, {**INTEGERS, "Vector": FLOAT, "Double": DOUBLE}.items(), strict=True)
    for width in (2, 3, 4)
    if element.size * width < 32  # CUDA 13 deprecates the widest under these names.
]


def make_struct(rng, number, earlier):
    """Returns a new struct's type and its C++ definition."""
    pack = rng.choice([None] * 5 + [1, 1, 2, 4])
    alignment = "" if pack else rng.choice([""] * 8 + ["alignas(32) ", "alignas(64) "])
    result = Type(f"record{number}", f"Record{number}", 0, packable=pack == 1, is_struct=True)
    lines = []
    for _ in range(rng.randint(1, 7)):
        pool = rng.choice([SCALARS] * 4 + [[*ENUMS, PLAIN_ENUM], VECTORS, earlier, earlier])
        kind = rng.choice([each for each in pool if each.packable or not pack] or [BOOL])
        dimensions = [rng.randint(1, 4) for _ in range(rng.choice([0] * 6 + [1, 1, 1, 2, 2, 3]))]
        size = kind.size * math.prod(dimensions)
        if result.size + size > MOST_BYTES:
            kind, dimensions, size = BOOL, [], 1
        name = f"field{len(lines)}"
        if dimensions and not pack and rng.random() < 0.3:
            spelling = kind.cpp
            for extent in reversed(dimensions):
                spelling = f"std::array<{spelling}, {extent}>"
            line = f"{spelling} {name};"
        else:
            line = f"{kind.cpp} {name}{''.join(f'[{extent}]' for extent in dimensions)};"
        if not pack and not kind.is_struct and rng.random() < 0.05:
            line, size = f"alignas(16) {line}", size + 16
        if kind.is_struct:
            alignment = alignment and "alignas(64) "  # It may not be less than a member's.
        lines.append(f"  {line}\n")
        result.members.append(Member(name, kind, dimensions))
        result.size += size
    result.size += 64 if alignment else 0
    text = f"struct {alignment}{result.cpp} {{\n{''.join(lines)}}};\n"
    return result, f"#pragma pack(push, {pack})\n{text}#pragma pack(pop)\n" if pack else text


def statements(members, owner, is_cpp, leaf, nested):
    """A line for each field: `leaf` or `nested`, formatted with its place and value, in loops over its elements."""
    for member in members:
        indices = "abc"[: len(member.dimensions)]
        axes = zip(indices, member.dimensions, strict=True)
        loops = "".join(f"for (int {k} = 0; {k} < {extent}; ++{k}) " for k, extent in axes)
        if is_cpp:
            place = f"{owner}.{member.name}" + "".join(f"[{k}]" for k in indices)
        else:
            place = f"{owner}.{member.name.capitalize()}" + (f"[{', '.join(indices)}]" if indices else "")
        if indices and not is_cpp and (member.type.is_struct or member.type.members):
            # C# gives a copy of an array's element.
            inner = [nested.format(place="e")]
            if not member.type.is_struct:
                inner = statements(member.type.members, "e", is_cpp, leaf, nested)
            yield f"{loops}{{ var e = {place}; {' '.join(inner)} {place} = e; }}"
        elif member.type.is_struct:
            yield loops + nested.format(place=place)
        elif member.type.members:
            yield f"{loops}{{ {' '.join(statements(member.type.members, place, is_cpp, leaf, nested))} }}"
        else:
            value = member.type.cpp_value.format("d.next()") if is_cpp else member.type.csharp_value.format("d.Next()")
            yield loops + leaf.format(place=place, value=value)


def body(struct, is_cpp, leaf, nested):
    indent = "  " if is_cpp else "        "
    return "".join(f"{indent}{line}\n" for line in statements(struct.members, "s", is_cpp, leaf, nested))


CPP_START = """\
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <kernelbind/kernel.h>

// Otherwise each variant of each kernel compiles its own copy, for minutes.
#define OUT_OF_LINE __attribute__((noinline))

struct dice {
  std::uint64_t state;
  OUT_OF_LINE std::uint64_t next() {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state ^ (state >> 29);
  }
};

// Counts what is wrong with the value and the element, then overwrites the element.
template <class T>
int trip(std::uint64_t i, const T& value, T& element) {
  dice for_value{0}, for_input{i + 1}, for_output{i + 1000};
  const int faults = count_faults(value, for_value) + 1000 * count_faults(element, for_input);
  fill(element, for_output);
  return faults;
}

enum plain { first, second, third, fourth };
"""


def cpp_source(structs, definitions, groups):
    text = CPP_START
    for tag, base in zip(ENUMS, INTEGERS.values(), strict=True):
        text += f"enum class {tag.cpp} : {base.cpp} {{ none }};\n"
    for struct, definition in zip(structs, definitions, strict=True):
        fill = body(struct, True, "{place} = {value};", "fill({place}, d);")
        check = body(struct, True, "faults += !({place} == {value});", "faults += count_faults({place}, d);")
        text += f"\n{definition}OUT_OF_LINE void fill({struct.cpp}& s, dice& d) {{\n{fill}}}\n"
        text += f"OUT_OF_LINE int count_faults(const {struct.cpp}& s, dice& d) {{\n"
        text += f"  int faults = 0;\n{check}  return faults;\n}}\n"
    for number, group in enumerate(groups):
        parameters = "".join(
            f",\n    {s.cpp} value{k}, kb::view<{s.cpp}> data{k}, kb::view<int> faults{k}" for k, s in enumerate(group)
        )
        trips = "".join(f"  faults{k}[i] = trip(i, value{k}, data{k}[i]);\n" for k in range(len(group)))
        text += f"\nKB_KERNEL void group{number}(kb::index<1> i{parameters}) {{\n{trips}}}\n"
    return text


def csharp_source(structs, groups):
    text = "// <auto-generated/>\nusing System.Numerics;\n\nnamespace KernelBind.Tests.Structs;\n\n"
    text += "internal static class StructTrips\n{\n"
    for struct in structs:
        fill = body(struct, False, "{place} = {value};", "Fill(ref {place}, ref d);")
        check = body(struct, False, 'Dice.Expect({value}, {place}, "{place}");', "Verify({place}, ref d);")
        text += f"    private static void Fill(ref {struct.csharp} s, ref Dice d)\n    {{\n{fill}    }}\n\n"
        text += f"    private static void Verify({struct.csharp} s, ref Dice d)\n    {{\n{check}    }}\n\n"
    text += "    [Test]\n    public static IEnumerable<Case> EveryFieldSurvives() =>\n    [\n"
    for number, group in enumerate(groups):
        text += f'        new("{group[0].cpp} to {group[-1].cpp}", () => Trip.InEachPlace(place =>\n        {{\n'
        for k, struct in enumerate(group):
            text += f"            using var t{k} = new Trip<{struct.csharp}>(place, Fill, Verify);\n"
        arguments = ", ".join(f"t{k}.Value, t{k}.Data, t{k}.Faults" for k in range(len(group)))
        text += f"            Kernels.Group{number}({arguments});\n"
        text += "".join(f"            t{k}.Finish();\n" for k in range(len(group))) + "        })),\n"
    return text + "    ];\n}\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=300)
    arguments = parser.parse_args()

    rng = random.Random(arguments.seed)
    structs, definitions = [], []
    for number in range(arguments.count):
        struct, definition = make_struct(rng, number, structs)
        structs.append(struct)
        definitions.append(definition)
    groups = [structs[k : k + STRUCTS_IN_A_KERNEL] for k in range(0, len(structs), STRUCTS_IN_A_KERNEL)]

    arguments.folder.mkdir(parents=True, exist_ok=True)
    outputs = {
        "structs.cpp": cpp_source(structs, definitions, groups),
        "StructTrips.cs": csharp_source(structs, groups),
    }
    for name, text in outputs.items():
        path = arguments.folder / name
        if not path.exists() or path.read_text() != text:  # An untouched file is not compiled again.
            path.write_text(text)


if __name__ == "__main__":
    main()
