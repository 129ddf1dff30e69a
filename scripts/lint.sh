#!/usr/bin/env bash
# lint.sh [--fix] [PATH...]: runs the formatters and linters over the project, or over some of its paths.
# --fix applies the formatters. The .NET analyzers also run in every build, with warnings as errors.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fix=false
if [[ ${1:-} == --fix ]]; then
  fix=true
  shift
fi
paths=("$@")
toolchain=$(dirname "$(dirname "$(command -v clang-tidy)")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# files WANTED [UNWANTED]: prints the files, other than generated ones, whose names fit the regular expressions.
files() {
  local file
  git ls-files --cached --others --exclude-standard -- "${paths[@]}" | while read -r file; do
    if [[ -f $file && $file =~ $1 && $file != *.g.* && ! $file =~ ${2:-^$} ]]; then echo "$file"; fi
  done
}

# Runs a command on the files of standard input, if there are any.
each() { xargs --no-run-if-empty --delimiter '\n' "$@"; }

format_cpp() {
  local mode=(--dry-run --Werror)
  $fix && mode=(-i)
  files '\.(c|cpp|cu|cuh|h)$' | each clang-format "${mode[@]}"
}

format_csharp() {
  local mode=(--verify-no-changes) folder status=0
  $fix && mode=()
  # One folder at a time, because it searches all of a folder, and Wine's drives in build/ lead to the whole machine.
  for folder in $(files '\.cs$' | cut -d/ -f1 | sort -u); do
    files "^$folder/.*\.cs$" | cut -d/ -f2- | each env -C "$folder" dotnet format whitespace --folder . "${mode[@]}" \
      --include || status=1
  done
  return "$status"
}

# No formatter wraps the lines of C#, Python or shell scripts.
check_line_lengths() {
  local long
  long=$(files '\.(cs|py|sh)$' | LC_ALL=C.UTF-8 each grep -HnE '^.{121}' | cut -d: -f1,2)
  [[ -z $long ]] || ! echo "${long//$'\n'/$': over 120 columns\n'}: over 120 columns"
}

analyze_csharp() {
  [[ -z $(files '^runtime/dotnet/') ]] ||
    flock --close build/dotnet.lock dotnet format runtime/dotnet/KernelBind.Runtime.csproj --verify-no-changes
}

check_scripts() { files '\.sh$|^dev$|^\.ci/run$' | each shellcheck --external-sources; }

# tidy FLAGS...: runs clang-tidy on the sources that standard input names.
tidy() {
  each -P "$(nproc)" -I {} clang-tidy --quiet {} -- -isystem "$toolchain/include" -Iruntime/include "$@" \
    2> >(grep -v ' generated\.$' >&2)
}

# Most of a file's time would go on the same headers of Clang and LLVM, so this checks the build's batches of files.
tidy_tool() {
  local flags=(-std=c++20 -Itool -Ibuild/tool/embedded -DFMT_HEADER_ONLY '-DKERNELBIND_VERSION="0"')
  flags+=(-DKERNELBIND_HAS_CARRIED=1 -isystem .deps/carried/include)
  files '^tool/.*\.cpp$' >"$scratch/sources"
  {
    grep --files-with-matches --fixed-strings --file "$scratch/sources" build/tool/CMakeFiles/*/Unity/*.cxx || true
    files '^tool/driver/main\.cpp$'
  } | tidy "${flags[@]}"
}

# Checks the runtime and all kernels and programs, except the deliberately odd inputs of the tool's tests.
tidy_the_rest() {
  local source flags=(-Iruntime/src -Ibuild/runtime/gpu-kernels -Iruntime/include/kernelbind/compat -I"$scratch")
  # The macros that these sources' own builds define.
  flags+=(-DELEMENT=int -DFROM_COMMAND_LINE=3 -DWHITE=255)
  # Generates the library headers that the C and C++ programs include.
  for source in examples/{cmake/square,power/power,vector-add/vector_add}.cpp test/sanitizers/Inputs/crowd.cu; do
    kernelbind generate "$source" --bind-all -o "$scratch" || return
  done
  kernelbind generate test/runtime/kernels/{basics,language,reductions,textures}.cpp -D FROM_COMMAND_LINE=3 \
    --name suite -o "$scratch" || return
  kernelbind generate test/faults/Inputs/built_in/*.cu --name held --bind store -o "$scratch" || return
  kernelbind generate test/reload/Inputs/live.cu -D VERSION=1 -o "$scratch" || return

  local status=0 driver=native/driver_declarations
  local amp='(/amp|/amp/.*)\.cpp$'
  # The frozen sources must stay as their generated code has them.
  local odd="analysis/|command/|compat/Inputs/version[23]/|diagnostics/|projects/Inputs/|vocabulary/annotations"
  odd+="|random/Inputs/project/"
  # These two need the headers that BENCH_PEERS=1 ./dev bench leaves.
  local peers='^bench/native/(ispc|pocl)'
  [[ ! -f build/bench/ispc/kernels.ispc.h ]] || files "$peers\.cpp$" |
    tidy -std=c++20 -fopenmp -isystem build/bench/ispc -idirafter .deps/peers/include || status=1
  files '\.cpp$' "$amp|$peers|^tool/|^runtime/windows/|^test/($odd|$driver)" |
    tidy -std=c++20 "${flags[@]}" || status=1
  # Only the tool can respell an AMP source for a compiler, so this reads it as the tool does.
  files "$amp" '^tool/|^test/(diagnostics|projects)/' |
    tidy -std=c++20 "${flags[@]}" -DKB_PARSE -Iruntime/include/kernelbind/amp \
      -idirafter runtime/include/kernelbind/stand_ins -include kernelbind/amp/parts/no_posix_index.h \
      -Wno-undefined-var-template || status=1
  files '^runtime/(windows/.*|src/support/process)\.cpp$' |
    tidy -std=c++20 -Iruntime/src --config=build/win-x64.cfg -mavx2 -mfma -isystem .deps/carried-windows/include ||
    status=1
  files "$driver" | tidy -std=c++20 -Iruntime/src -isystem "$toolchain/targets/$(uname -m)-linux/include" || status=1
  files '\.c$' 'windows_host/|projects/Inputs/' | tidy -std=c99 "${flags[@]}" || status=1
  files 'windows_host/.*\.c$' | tidy -std=c99 --no-default-config --config=build/win-x64.cfg || status=1
  return "$status"
}

failed=()
for step in format_cpp format_csharp check_line_lengths check_scripts analyze_csharp tidy_the_rest tidy_tool; do
  echo "-- ${step//_/ }"
  "$step" || failed+=("${step//_/ }")
done
((${#failed[@]} == 0)) || {
  printf 'lint failed: %s\n' "${failed[@]}" >&2
  exit 1
}
