"""Checks everything that the vocabulary declares against the real toolkit.

usage: compare_with_cuda.py AST_JSON PREFIX NVCC...

Reads Clang's dump of the vocabulary and writes CUDA that uses each declaration, so nothing added later can go
unchecked.
"""

import json
import re
import subprocess
import sys

PROLOGUE = ["#include <cuda_bf16.h>", "#include <cuda_fp16.h>", "#include <cmath>", "#include <type_traits>"]
MARKER = "vocabulary_starts_here"
# Ours alone: what the tool reads for <<<>>>, and the defaulted parameters that say where a thread waits.
LAUNCH = "$"
CALL_SITE = ["file", "line"]
HOST_API = "cuda"
# The first template parameter of a function that only the tool reads as a template.
REPLACEABLE = "NeverGiven"


def functions(declarations):
    """Yields (name, result, parameter types, device only) for each global function after the marker."""
    names = [node.get("name") for node in declarations]
    for node in declarations[names.index(MARKER) :]:
        if node["kind"] == "FunctionTemplateDecl" and node["inner"][0].get("name") == REPLACEABLE:
            node = node["inner"][2]
        if node["kind"] != "FunctionDecl" or node.get("isImplicit") or node["name"] == LAUNCH:
            continue
        children = node.get("inner", [])
        declared = [child for child in children if child["kind"] == "ParmVarDecl"]
        if [child.get("name") for child in declared[-2:]] == CALL_SITE:
            del declared[-2:]
        parameters = [child["type"]["qualType"] for child in declared]
        marked = any(child["kind"] == "AnnotateAttr" for child in children)
        device_only = marked and not node["name"].startswith(HOST_API)
        yield node["name"], node["type"]["qualType"].split("(")[0].strip(), parameters, device_only


def caller(number, space, name, result, parameters):
    declared = ", ".join(f"{kind} a{i}" for i, kind in enumerate(parameters))
    call = f"{name}({', '.join(f'a{i}' for i in range(len(parameters)))})"
    checks = f"static_assert(std::is_same_v<decltype({call}), {result}>);"
    # The cast needs this very overload. CUDA's operators differ harmlessly, by taking references.
    if not name.startswith("operator"):
        checks += f" static_assert(sizeof(static_cast<{result} (*)({', '.join(parameters)})>({name})));"
    return f"{space} void call{number}({declared}) {{ {checks} {call}; }}"


def compile_lines(nvcc, path, lines):
    with open(path, "w", encoding="utf-8") as file:
        file.write("\n".join(PROLOGUE + lines) + "\n")
    flags = ["-std=c++20", "-w", "-Xcudafe", "--error_limit=9999", "-cuda", "-o", path + ".ii", path]
    return subprocess.run(nvcc + flags, capture_output=True, text=True, check=False)


def main():
    ast, prefix, *nvcc = sys.argv[1:]
    with open(ast, encoding="utf-8") as file:
        offered = list(functions(json.load(file)["inner"]))
    assert len(offered) > 700, f"the dump holds only {len(offered)} functions"

    on_device = [function for function in offered if not function[0].startswith(HOST_API)]
    allowed = [caller(i, "__device__", *function[:3]) for i, function in enumerate(on_device)]
    allowed += [caller(f"{i}_host", "", *function[:3]) for i, function in enumerate(offered) if not function[3]]
    result = compile_lines(nvcc, prefix + ".allowed.cu", allowed)
    if result.returncode != 0:
        sys.exit("CUDA lacks something that the vocabulary offers:\n" + result.stderr)

    # glibc declares __expf and its like, so nvcc lets the host call them. They then fail to link.
    unlinkable = re.compile(r"__(exp|exp10|log|log2|log10|sin|cos|tan|tanh|sincos|pow)f")
    restricted = [function[:3] for function in offered if function[3] and not unlinkable.fullmatch(function[0])]
    result = compile_lines(nvcc, prefix + ".refused.cu", [caller(i, "", *f) for i, f in enumerate(restricted)])
    refused = {int(line) for line in re.findall(r"refused\.cu\((\d+)\): error: calling a __device__", result.stderr)}
    accepted = [f for line, f in enumerate(restricted, len(PROLOGUE) + 1) if line not in refused]
    if accepted:
        sys.exit(f"marked KB_DEVICE_ONLY, but CUDA lets the host call them: {accepted}")


if __name__ == "__main__":
    main()
