#include "analysis/read.h"

#include "analysis/amp/amp.h"
#include "analysis/amp/overloads.h"
#include "analysis/cuda/constants.h"
#include "analysis/cuda/global_kernels.h"
#include "analysis/device/device_code.h"
#include "analysis/dialect/includes.h"
#include "analysis/dialect/leniency.h"
#include "analysis/dialect/old_cuda.h"
#include "analysis/host/host_code.h"
#include "analysis/host/host_functions.h"
#include "analysis/index/index_kernels.h"
#include "analysis/link/graph.h"
#include "analysis/recovery/cpu_text.h"
#include "analysis/recovery/excuses.h"
#include "analysis/recovery/lost_exports.h"
#include "analysis/recovery/uses.h"
#include "analysis/signature/type_aliases.h"
#include "analysis/source/hidden_names.h"
#include "analysis/source/index_width.h"
#include "analysis/source/scope.h"
#include "analysis/values/evaluation.h"

namespace kbt {
namespace {

void import_exports(Program& program) {
  const Unit& unit = program.unit;
  anchor_scope_changes(unit);
  keep_functions_visible(unit);
  import_index_kernels(program);
  if (program.declarations) {
    take_in_links(program);
    if (unit.source.has_old_cuda) anchor_references(unit);
    if (unit.source.is_amp) prepare_amp(program);
    import_global_kernels(program);
    import_host_functions(program);
    import_constants(program);
    report_lost_exports(program);
    if (unit.side != Side::gpu) choose_cpu_text(program);
  }
  mark_device_code(program);
  describe_symbols(program);
  unit.source.definitions = take_definitions_with_values(unit, program.types);
  resolve_type_aliases(unit, program.selection);
  for (Imported& each : program.exports) unit.source.callables.push_back(std::move(each.callable));
}

}  // namespace

Outcome read(const Input& input, ParseSetup setup, Diagnostics& diagnostics) {
  if (setup.contents.is_cuda) setup.ending = instantiations(input.selection);
  bool compiles = false;
  Outcome outcome;
  Source source = parse_source(input, setup, diagnostics, [&](const Reading& reading) {
    const Unit& unit = reading.unit;
    std::optional<Declarations> declarations;
    outcome.needs_old_cuda = setup.side != Side::gpu && unit.source.has_host_code && !unit.source.has_old_cuda &&
                             lacks_old_cuda(reading.messages);
    outcome.needs_host_code = setup.side != Side::gpu && !unit.source.has_host_code && calls_parallel_for(unit);
    if (outcome.needs_old_cuda || outcome.needs_host_code) return;
    explain_clashes_with_cuda(unit, reading.messages);
    if (unit.source.is_amp) explain_overloads(unit, reading.messages);
    allow_void_main(reading);
    if (unit.source.has_host_code) excuse_toolkit_errors(reading, declarations.emplace(unit, reading.parsed.tokens));
    explain_missing_win32(reading);
    allow_jumps(reading);
    explain_repeated_arguments(reading);
    explain_index_width(reading);
    compiles = !reading.messages.report(diagnostics);
    if (!compiles) return;
    if (declarations) find_uses(unit, *declarations);
    Program program{unit, reading.surveys, input.selection, declarations ? &*declarations : nullptr};
    import_exports(program);
  });
  if (compiles) outcome.source = std::move(source);
  return outcome;
}

}  // namespace kbt
