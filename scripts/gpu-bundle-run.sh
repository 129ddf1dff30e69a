#!/usr/bin/env bash
# The GPU bundle's run.sh: run.sh [tests] [examples] [sanitize] [soak] [bench ARGS...]
# With no arguments, runs the first three. Every step has a time limit, and a failure does not stop the next.
# Whole outputs go to $LOGS (logs/ here). KERNELBIND_DEVICE defaults to cuda, so nothing passes on the CPU by mistake.
set -uo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
logs=${LOGS:-$here/logs}
export DOTNET_ROOT=$here/dotnet PATH=$here/dotnet:$PATH DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
device=${KERNELBIND_DEVICE:-cuda}
release=(dotnet "$here/suite/release/KernelBind.Tests.dll")
debug=(dotnet "$here/suite/debug/KernelBind.Tests.dll")
memcheck=(compute-sanitizer --tool memcheck --error-exitcode 99)
summary=()
failed=0

# run NAME SECONDS COMMAND...: runs a step with a time limit. Its whole output goes to $log, and the first 40 lines that
# are not about passing tests are printed.
run() {
  name=$1 log=$logs/$1.log started=$SECONDS
  echo "---- $name"
  KERNELBIND_DEVICE=$device timeout --kill-after 5 "$2" "${@:3}" >"$log" 2>&1
  local status=$?
  grep -vE ' \.\.\. ok$|^ +at (System|KernelBind\.Tests\.(Check|Runner))|Host Frame' "$log" | cut -c 1-240 | head -n 40
  ((status != 124)) || echo "stopped after $2 s"
  return "$status"
}

# Adds the last step to the summary. Call it right after the command whose status is the verdict.
record() {
  local status=$? verdict=ok totals
  ((status == 0)) || verdict="FAILED (status $status)" failed=1
  totals=$(grep -E '^[0-9]+ passed, ' "$log" | tail -n 1)
  summary+=("$name: $verdict in $((SECONDS - started)) s${totals:+; $totals}")
}

tests() {
  run suite 150 "${release[@]}"
  record
  run debug-suite 60 "${debug[@]}" BadCallTests InferenceTests LanguageTests RangeTests VocabularyTests \
    BlockTests HandWrittenTests HostFunctionTests ReducerTests TextureTests TextureObjectTests AmpTests -AHundredMillion
  record
  # The driver takes a minute to compile the kernels of the random structs.
  run csharp-suite 150 dotnet "$here/suite/csharp/KernelBind.Tests.CSharp.dll"
  record
  run plugins 60 dotnet "$here/suite/plugins/first/Plugin.dll" "$here"/suite/plugins/{first,second}
  record
  run compat 30 dotnet "$here/suite/compat/Caller2.dll" && diff -u "$here/suite/compat/expected.txt" "$log"
  record
  run ilgpu 60 dotnet "$here/suite/interop/KernelBind.Tests.Ilgpu.dll"
  record
}

examples() {
  run examples 60 "$here/examples/run.sh" "$here/examples" &&
    "$here/examples/compare.sh" "$log" "$([[ $device == cpu ]] || echo gpu)"
  record
}

sanitize() {
  if [[ $device == cpu ]]; then
    summary+=("sanitize: skipped on the CPU")
    return
  fi
  run memcheck-examples 90 "$here/examples/run.sh" "$here/examples" "${memcheck[@]}"
  record
  run memcheck-suite 120 "${memcheck[@]}" "${release[@]}" BadCallTests DebugTests FastPathTests LanguageTests \
    RangeTests StencilTests VocabularyTests BufferTests.HostAndDevice -Printf \
    BlockTests HostFunctionTests -MuchSharedMemory -ABadLaunch -TheToolkit \
    ReducerTests TextureTests TextureObjectTests FillTests SyncedTests AmpTests \
    -AHundredMillion -AnyThreadCount -Traps
  record

  # A release build's overrun must be traced to the user's line.
  local line
  line=$(grep -n '// OVERRUN' "$here/suite/basics.cpp" | cut -d: -f1)
  ! run memcheck-overrun 30 "${memcheck[@]}" --show-backtrace device --print-limit 1 "${release[@]}" --overrun &&
    grep -q 'Invalid __global__ write' "$log" && grep -qE "basics\.cpp:$line\b" "$log"
  record
}

soak() {
  run soak 300 "${release[@]}" --soak 1000000
  record
}

# The benchmarks choose their own devices, and their table is the result.
bench() {
  name=bench log=$logs/bench.log started=$SECONDS
  echo "---- $name"
  timeout --kill-after 5 "${BENCH_SECONDS:-480}" dotnet "$here/bench/KernelBind.Bench.dll" "$@" 2>&1 | tee "$log"
  record
}

(($# > 0)) || set -- tests examples sanitize
for part; do
  [[ $part == bench ]] && break
  [[ $part =~ ^(tests|examples|sanitize|soak)$ ]] || {
    echo "usage: run.sh [tests] [examples] [sanitize] [soak] [bench ARGS...]" >&2
    exit 2
  }
done

mkdir -p "$logs"
while (($# > 0)); do
  case $1 in
    tests) tests ;;
    examples) examples ;;
    sanitize) sanitize ;;
    soak) soak ;;
    bench)
      bench "${@:2}"
      break
      ;;
  esac
  shift
done
echo "---- summary"
printf '%s\n' "${summary[@]}"
exit "$failed"
