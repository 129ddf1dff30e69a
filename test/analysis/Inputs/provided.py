"""Writes a kernel that stores each function's result, with a mark, in an element of its own; and finds those stores."""

import pathlib
import re
import struct
import sys

ARGUMENTS = {
    "x, y": "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder",
    "x, y, x": "fma",
    "x, n": "ldexp scalbln scalbn",
    "x, &n": "frexp",
    "x, y, &n": "remquo",
    "x, &y": "modf",
}
NOT_IN_STD = "exp10 j0 j1 jn y0 y1 yn sincos cospi sinpi rsqrt nan".split()
OTHERS = [
    *(f"std::{name}({x})" for name in ("abs", "isfinite", "isinf", "isnan", "signbit") for x in ("f", "d")),
    *("std::abs(n)", "std::labs(n)", "std::llabs(n)", "std::sqrt(n)", "std::pow(f, n)", "std::lerp(f, f + 1, f)"),
    *(f"__builtin_{name}(n)" for name in ("clz", "clzll", "ffs", "popcount", "popcountll")),
    *(f"f * __builtin_{name}" for name in ("huge_val()", "huge_valf()", "inf()", "inff()", 'nans("")', 'nansf("")')),
    *("__builtin_expect(n, 1)", "*std::launder(&n)", "*std::addressof(n)", "n + std::is_constant_evaluated()"),
    *("std::popcount(unsigned(n))", "std::countl_zero(unsigned(n))", "std::bit_cast<float>(n)"),
]


def calls(source):
    names = "".join(re.findall(r'"(.*)"', source.split("kMaths = words(")[1].split(");")[0])).split()
    for name in sorted(set(names) - set(NOT_IN_STD)):
        arguments = next((key for key, group in ARGUMENTS.items() if name in group.split()), "x")
        for x, y, suffix in (("f", "g", "f"), ("d", "e", "")):
            actual = arguments.replace("x", x).replace("y", y)
            yield from (f"std::{name}({actual})", f"__builtin_{name}{suffix}({actual})")
    yield from OTHERS


if sys.argv[1] == "write":
    every = list(calls(pathlib.Path(sys.argv[2]).read_text()))
    print("#include <bit>\n#include <memory>")
    for k, call in enumerate(every):
        print(f"constexpr double f{k}(float f, float g, double d, double e, int n) {{")
        print(f"  if (n == 77) return 0;\n  return {k + 1000}.5 + double({call});\n}}")
    print("KB_KERNEL void all(kb::index<1> i, kb::view<double> o, float f, float g, double d, double e, int n) {")
    print("  kb::over(1);")
    print("".join(f"  o[{k}] = f{k}(f, g, d, e, n);\n" for k in range(len(every))) + "}")
else:
    source, ptx = (pathlib.Path(name).read_text() for name in sys.argv[2:])
    marks = re.findall(r"return (\d{4}\.5) \+ double\((.*)\);", source)
    lost = [call for mark, call in marks if "0d" + struct.pack(">d", float(mark)).hex().upper() not in ptx]
    assert len(marks) > 200 and not lost, lost
