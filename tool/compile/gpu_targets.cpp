#include "compile/gpu_targets.h"

#include <llvm/ADT/StringExtras.h>

#include <vector>

namespace kbt {
namespace {

const std::vector<GpuTarget>& all_gpu_targets() {
  static const std::vector<GpuTarget> kTargets{
      {52, "52", 70},   {53, "53", 70},    {60, "60", 70},   {61, "61", 70},    {62, "62", 70},   {70, "70", 70},
      {72, "72", 70},   {75, "75", 70},    {80, "80", 70},   {86, "86", 71},    {87, "87", 74},   {89, "89", 78},
      {90, "90", 78},   {90, "90a", 80},   {100, "100", 86}, {100, "100a", 86}, {101, "101", 86}, {103, "103", 88},
      {120, "120", 87}, {120, "120a", 87}, {121, "121", 88}};
  return kTargets;
}

void insert_target(std::set<GpuTarget>& targets, std::string_view name) {
  if (const std::optional<GpuTarget> target = find_gpu_target(name)) targets.insert(*target);
}

}  // namespace

GpuTarget oldest_gpu_target() { return all_gpu_targets().front(); }

std::optional<GpuTarget> find_gpu_target(std::string_view entry) {
  llvm::StringRef name = entry;
  if (!name.consume_back("-real")) name.consume_back("-virtual");
  for (const GpuTarget& target : all_gpu_targets()) {
    if (target.name == name) return target;
  }
  return std::nullopt;
}

std::string known_gpu_targets() {
  return llvm::join(llvm::map_range(all_gpu_targets(), [](const GpuTarget& target) { return target.name; }), ", ");
}

// Where the headers of built_in/ do in software what a newer GPU has an instruction for, they leave this comment.
std::set<GpuTarget> faster_targets(std::string_view ptx) {
  std::set<GpuTarget> targets;
  for (const llvm::StringRef rest : llvm::drop_begin(llvm::split(ptx, "// kernelbind: native from sm_")))
    insert_target(targets, rest.take_while(llvm::isDigit));
  return targets;
}

std::set<GpuTarget> branching_targets(std::string_view source) {
  std::set<GpuTarget> targets;
  llvm::StringRef rest = source;
  for (std::size_t at = 0; (at = rest.find("__CUDA_ARCH__")) != llvm::StringRef::npos; rest = rest.substr(at + 1)) {
    const llvm::StringRef before = rest.take_front(at).rtrim(" \t(");
    if (before.ends_with("ifdef") || before.ends_with("ifndef") || before.ends_with("defined")) continue;
    for (const char* name : {"80", "90"}) insert_target(targets, name);
  }
  return targets;
}

}  // namespace kbt
