"""What a test may use. docs/testing.md describes it."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import uuid

import lit.formats

here = os.path.dirname(os.path.abspath(__file__))
root = os.path.dirname(here)
build = os.path.join(root, "build")

config.name = "kernelbind"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".c", ".cpp", ".cu", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = here
config.test_exec_root = os.path.join(build, "test")

# Compilers and NuGet need the developer's environment, but of the runtime's settings only the device may get through.
config.environment = {name: value for name, value in os.environ.items() if not re.match("KERNELBIND_(?!DEVICE$)", name)}
# Otherwise the tool would print more on a busy machine.
config.environment["KERNELBIND_PROGRESS"] = "off"
config.environment["TEST_RUN"] = uuid.uuid4().hex


def succeeds(*command):
    try:
        return subprocess.run(command, capture_output=True, timeout=30, check=False).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def nuget_answers():
    with tempfile.TemporaryDirectory() as folder:
        project = shutil.copy(os.path.join(here, "Inputs", "NuGetProbe.csproj"), folder)
        return succeeds("dotnet", "restore", project, "--no-http-cache", "--packages", folder)


optional = {
    "gdb": lambda: shutil.which("gdb"),
    "mingw": lambda: shutil.which("x86_64-w64-mingw32-g++-posix") and shutil.which("i686-w64-mingw32-g++-posix"),
    "nuget": nuget_answers,
    "nvcc": lambda: shutil.which("nvcc"),
    "wine": lambda: shutil.which("wine"),
}
# CI is meant to have them all, so there a test that lacks one fails.
in_ci = os.environ.get("CI") == "true"
config.available_features |= {name for name, is_present in optional.items() if in_ci or is_present()}
if "nvcc" in config.available_features and succeeds("nvidia-smi", "--id=0"):
    config.available_features.add("gpu")
if lit_config.params.get("slow"):
    config.available_features.add("slow")

cxx = shlex.quote(os.environ.get("CXX", "c++"))
include = os.path.join(root, "runtime", "include")
once = [os.path.join(here, "Inputs", "once.sh"), os.path.join(config.test_exec_root, "once")]
dotnet_lock = shlex.quote(os.path.join(build, "dotnet.lock"))
config.substitutions += [
    ("%{root}", shlex.quote(root)),
    ("%{build}", shlex.quote(build)),
    ("%kernelbind", shlex.quote(os.path.join(build, "bin", "kernelbind"))),
    ("%includes", shlex.join(["-I" + include, "-I" + os.path.join(include, "kernelbind", "compat")])),
    ("%clangxx", "clang++"),
    ("%cxx", cxx),
    ("%cc", shlex.quote(os.environ.get("CC", "cc"))),
    ("%nvcc", f"nvcc -ccbin {cxx}"),
    ("%python", shlex.quote(sys.executable)),
    # Projects that refer to KernelBind.Runtime share its intermediate files, so they take turns.
    ("%dotnet_build", f"flock --close {dotnet_lock} dotnet build --verbosity quiet"),
    ("%once", shlex.join(once)),
    ("%{build-suite}", shlex.join([*once, os.path.join(here, "runtime", "build.sh")])),
    ("%{suite}", shlex.quote(os.path.join(config.test_exec_root, "suite"))),
]
