// Makes sure that nothing which the source marks for export is left out in silence.
#pragma once

#include "analysis/program.h"

namespace kbt {

// Warns of each mark that is on something other than a plain function, or whose declaration Clang could not read. A
// function that is marked but not defined goes into Source::promised_exports.
void report_lost_exports(const Program& program);

}  // namespace kbt
