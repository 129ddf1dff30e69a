#!/usr/bin/env bash
# The GPU bundle's run.sh: run.sh [tests] [examples] [sanitize] [soak] [bench ARGS...]
# With no arguments, runs the first three. Every step has a time limit, and a failure does not stop the next.
# Whole outputs go to $LOGS (logs/ here). KERNELBIND_DEVICE defaults to cuda, so nothing passes on the CPU by mistake.
# In the bundle with Wine, the parts are tests, examples and bench, which compares the two systems on the CPU.
# Each of suite, debug-suite, csharp-suite, projects, compat, reload and reload-soak is also a part by itself.
# shellcheck disable=SC2329 # The parts are called by their names.
set -uo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
logs=${LOGS:-$here/logs}
export DOTNET_ROOT=$here/dotnet PATH=$here/dotnet:$PATH DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
device=${KERNELBIND_DEVICE:-cuda}
wine=()
if [[ -d $here/wine ]]; then
  export WINDOWS_DOTNET=$here/windows-dotnet
  wine=("$here/wine/run")
fi
release=("${wine[@]}" dotnet "$here/suite/release/KernelBind.Tests.dll")
debug=("${wine[@]}" dotnet "$here/suite/debug/KernelBind.Tests.dll")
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

suite() {
  run suite 150 "${release[@]}"
  record
}

debug-suite() {
  run debug-suite 60 "${debug[@]}" BadCallTests InferenceTests LanguageTests RangeTests VocabularyTests \
    BlockTests HandWrittenTests HostFunctionTests ReducerTests TextureTests TextureObjectTests DebugTests AmpTests \
    RowTests TallyTests GraphTests RecordingTests -AHundredMillion
  record
}

# The driver takes a minute to compile the kernels of the random structs.
csharp-suite() {
  run csharp-suite 150 "${wine[@]}" dotnet "$here/suite/csharp/KernelBind.Tests.CSharp.dll"
  record
}

projects() {
  run projects 60 "${wine[@]}" dotnet "$here/suite/projects/KernelBind.Tests.Projects.dll"
  record
  [[ $device != cpu && ${#wine[@]} == 0 ]] || return 0
  run our-cudart 60 "$here/suite/cudart/ours/main" gpu >/dev/null
  record
  run real-cudart 60 "$here/suite/cudart/real/main" gpu >/dev/null && diff "$log" "$logs/our-cudart.log"
  record
}

reload() {
  run reload 60 "${wine[@]}" dotnet "$here/suite/reload/KernelBind.Tests.Reload.dll" && grep -q ' 0 failed' "$log"
  record
}

reload-soak() {
  run reload-soak 200 "${wine[@]}" dotnet "$here/suite/reload/KernelBind.Tests.Reload.dll" --soak 500 &&
    grep -q ' 0 failed' "$log"
  record
}

compat() {
  local abi
  for abi in 2 3; do
    run "compat$abi" 30 dotnet "$here/suite/compat$abi/Caller$abi.dll" &&
      diff -u "$here/suite/compat$abi/expected.txt" "$log"
    record
  done
}

tests() {
  suite
  debug-suite
  csharp-suite
  projects
  reload
  ((${#wine[@]} == 0)) || return 0
  run plugins 60 dotnet "$here/suite/plugins/first/Plugin.dll" "$here"/suite/plugins/{first,second}
  record
  for build in release debug; do
    run "offload-$build" 60 dotnet "$here/suite/offload/$build/KernelBind.Tests.Offload.dll"
    record
  done
  run offload-random 120 dotnet "$here/suite/offload/random/KernelBind.Tests.Random.dll"
  record
  compat
  run ilgpu 60 dotnet "$here/suite/interop/KernelBind.Tests.Ilgpu.dll"
  record
}

examples() {
  run examples 60 "$here/examples/run.sh" "$here/examples" "${wine[@]}" &&
    "$here/examples/compare.sh" "$log" "$([[ $device == cpu || ${#wine[@]} -gt 0 ]] || echo gpu)"
  record
  ((${#wine[@]} > 0)) || return 0
  run published-app 30 "${wine[@]}" "$here/app/App.exe" && grep -q "^Device: $device" "$log" &&
    grep -v '^Device: ' "$log" | diff -u "$here/app/expected.txt" -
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
    ReducerTests RowTests TallyTests TextureTests TextureObjectTests FillTests SyncedTests AmpTests \
    -AHundredMillion -AnyThreadCount -Traps
  record
  run memcheck-algorithms 120 "${memcheck[@]}" "${release[@]}" Algorithm -MoreElements -QueuedInOrder -OnTheThreads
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
  reload-soak
}

# The systems take turns, so that a change in the machine's load meets both.
compare_systems() {
  for _ in 1 2; do
    timeout --kill-after 5 120 dotnet "$here/bench/linux/KernelBind.Bench.dll" --alone "$@" || return
    timeout --kill-after 5 120 "${wine[@]}" dotnet "$here/bench/windows/KernelBind.Bench.dll" --alone "$@" || return
  done >"$log" 2>&1
  awk -f "$here/bench/compare_systems.awk" "$log"
}

# The benchmarks choose their own devices, and their table is the result.
bench() {
  name=bench log=$logs/bench.log started=$SECONDS
  echo "---- $name"
  if ((${#wine[@]} > 0)); then
    compare_systems "$@"
  else
    timeout --kill-after 5 "${BENCH_SECONDS:-480}" dotnet "$here/bench/KernelBind.Bench.dll" "$@" 2>&1 | tee "$log"
  fi
  record
}

(($# > 0 || ${#wine[@]} > 0)) || set -- tests examples sanitize
(($# > 0)) || set -- tests examples
for part; do
  [[ $part == bench ]] && break
  [[ $part =~ ^(tests|(debug-|csharp-)?suite|projects|compat|reload(-soak)?|examples|sanitize|soak)$ ]] || {
    echo "usage: run.sh [tests] [examples] [sanitize] [soak] [bench ARGS...]" >&2
    exit 2
  }
done

mkdir -p "$logs"
while (($# > 0)); do
  case $1 in
    bench)
      bench "${@:2}"
      break
      ;;
    *) "$1" ;;
  esac
  shift
done
echo "---- summary"
printf '%s\n' "${summary[@]}"
exit "$failed"
