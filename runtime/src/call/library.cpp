#include "call/library.h"

#include <algorithm>
#include <map>

#include "call/library_guard.h"
#include "support/slot.h"

namespace kbrt {
namespace {

struct OpenedFiles {
  std::mutex mutex;
  std::map<std::filesystem::path, std::weak_ptr<Library>> newest;
};

OpenedFiles& opened_files() {
  static auto& all = *new OpenedFiles;
  return all;
}

const kb_listed_library* as_listed(const kb_library& table) {
  const bool is_listed = table.probe && (table.probe->flags & KB_KERNEL_HEADS_LIST) != 0;
  return is_listed ? reinterpret_cast<const kb_listed_library*>(&table) : nullptr;
}

std::vector<const kb_kernel*> kernels_of(const kb_library& table) {
  const kb_listed_library* listed = as_listed(table);
  if (!listed) return {};
  std::map<std::string_view, const kb_kernel*> by_name;
  for (const kb_export& each : std::span(listed->exports, listed->export_count)) by_name[each.symbol] = each.kernel;
  std::vector<const kb_kernel*> kernels;
  kernels.reserve(by_name.size());
  for (const auto& [name, kernel] : by_name) kernels.push_back(kernel);
  return kernels;
}

const kb_constant* constant_of(const kb_library& table, const kb_kernel* setter) {
  const std::span constants(table.constants, table.constant_count);
  const auto found = std::ranges::find(constants, setter, &kb_constant::setter);
  return found == constants.end() ? nullptr : &*found;
}

// The checksum covers the exports' names and types. This adds what else an export or a setter's value depends on.
bool has_same_exports(const kb_library& one, const kb_library& other) {
  const auto is_same = [&](const kb_kernel* a, const kb_kernel* b) {
    const kb_constant* of_a = constant_of(one, a);
    const kb_constant* of_b = constant_of(other, b);
    return a->kind == b->kind && a->parameter_count == b->parameter_count &&
           (of_a && of_b ? std::ranges::equal(of_a->extents, of_b->extents) : of_a == of_b);
  };
  return one.checksum == other.checksum && std::ranges::equal(kernels_of(one), kernels_of(other), is_same);
}

std::unique_ptr<Entrance> entrance_to(const std::shared_ptr<Library>& library, const kb_library& table) {
  auto entrance = std::make_unique<Entrance>();
  entrance->library = library.get();
  entrance->owner = library;
  entrance->build = library->first;
  for (const kb_kernel* kernel : kernels_of(table)) entrance->positions.emplace(kernel, entrance->positions.size());
  return entrance;
}

// Makes the entrance of tables that the system loaded. A program may reach one file both by its own import and through
// kb_library_open, and the two must then be one library.
std::unique_ptr<Entrance> adopt(const kb_library& table) {
  const std::filesystem::path file = SharedObject::file_at(&table);
  std::shared_ptr<Library> library = as_listed(table) ? Library::opened_from(file) : nullptr;
  if (library && has_same_exports(table, library->first->table)) {
    library->is_joined = true;
  } else {
    library = std::make_shared<Library>(std::make_shared<Build>(table, nullptr), file, FileVersion::of(file, false));
  }
  std::unique_ptr<Entrance> entrance = entrance_to(library, table);
  entrance->kept = std::move(library);
  return entrance;
}

Entrance& entrance_of(const kb_library& table) {
  return state_in<Entrance>(entrance_slot(table), [&] { return adopt(table); });
}

}  // namespace

const kb_library& tables_in(const SharedObject& object, const std::string& name, const std::filesystem::path& file) {
  using Describe = const kb_library* KB_CALL();
  auto* describe = reinterpret_cast<Describe*>(object.symbol((name + "_kb_library").c_str()));
  if (!describe) throw Error(KB_ERROR_VERSION, "'" + to_utf8(file) + "' is not the kernel library '" + name + "'");
  check_abi_version(*describe());
  return *describe();
}

std::shared_ptr<Build> Build::load(const std::filesystem::path& file, const std::string& name) {
  std::unique_ptr<SharedObject> copy = SharedObject::load_copy(file);
  const kb_library& table = tables_in(*copy, name, file);
  return std::make_shared<Build>(table, std::move(copy));
}

Build::Build(const kb_library& table, std::unique_ptr<SharedObject> copy)
    : table(table), copy(std::move(copy)), kernels(kernels_of(table)) {}

Build::~Build() {
  if (const kb_listed_library* listed = copy ? as_listed(table) : nullptr) listed->before_unloading();
}

Library::Library(std::shared_ptr<Build> first, std::filesystem::path file, FileVersion version)
    : first(std::move(first)), file(std::move(file)), version(version), running_(this->first) {
  running_->gate = gate;
}

// The first build's static destructors run after this, and may call kb_run. So its entrance must forget this library.
Library::~Library() {
  if (auto* entrance = first->copy ? state_if_any<Entrance>(entrance_slot(first->table)) : nullptr)
    entrance->library = nullptr;
}

std::shared_ptr<Library> Library::of(const kb_library& table) {
  check_abi_version(table);
  std::shared_ptr<Library> library = entrance_of(table).owner.lock();
  if (!library) throw Error(KB_ERROR_RELEASED, "'library' has been closed");
  return library;
}

std::shared_ptr<Library> Library::open(const std::filesystem::path& file, const std::string& name) {
  const std::shared_ptr<Build> build = Build::load(file, name);
  auto library = std::make_shared<Library>(build, file, build->copy->version);
  // The library's initialisers may have called it, and so have had it adopted as one of the system's.
  Entrance& entrance = state_in<Entrance>(entrance_slot(build->table));
  entrance = std::move(*entrance_to(library, build->table));
  const std::lock_guard lock(opened_files().mutex);
  std::erase_if(opened_files().newest, [](const auto& entry) { return entry.second.expired(); });
  opened_files().newest[file] = library;
  return library;
}

std::shared_ptr<Library> Library::opened_from(const std::filesystem::path& file) {
  const std::lock_guard lock(opened_files().mutex);
  const auto found = opened_files().newest.find(file);
  return found == opened_files().newest.end() ? nullptr : found->second.lock();
}

void Library::check_can_replace(const Build& next) const {
  const std::string lead = "library '" + std::string(first->table.name) + "' cannot be reloaded: ";
  if (first->kernels.empty() || next.kernels.empty())
    throw Error(KB_ERROR_VERSION, lead + "an older kernelbind generated it; generate it again");
  if (has_same_exports(first->table, next.table)) return;
  throw Error(KB_ERROR_VERSION, lead + "its signatures, types or constants have changed, so the old code is still " +
                                    "running; rebuild and restart the program");
}

void Library::switch_to(std::shared_ptr<Build> next) {
  Entrance& entrance = state_in<Entrance>(entrance_slot(next->table));
  entrance = {};
  entrance.build = next;
  next->gate = gate;
  ending.reserve(ending.size() + 1);
  gate->while_empty([&] {
    for (std::size_t k = 0; k < next->kernels.size(); ++k) {
      if (next->kernels[k]->kind == KB_KIND_SETTER)
        constants_of(running_->table).pass_on(*running_->kernels[k], constants_of(next->table), *next->kernels[k]);
    }
    running_->has_ended = true;
    version = next->copy->version;
    ending.push_back(std::exchange(running_, std::move(next)));
  });
}

void Library::end() {
  gate->while_empty([&] { running_->has_ended = true; });
  ending.push_back(running_);
  const std::lock_guard lock(opened_files().mutex);
  const auto found = opened_files().newest.find(file);
  if (found != opened_files().newest.end() && found->second.lock().get() == this) opened_files().newest.erase(found);
}

std::shared_ptr<Build> build_of(const kb_library& table) { return entrance_of(table).build.lock(); }

BuildsInUse::BuildsInUse(std::span<const std::shared_ptr<Build>> builds) {
  for (const std::shared_ptr<Build>& build : builds) {
    if (first_pass_) {
      passes_.emplace_front(*build->gate);
    } else {
      first_pass_.emplace(*build->gate);
      nesting_.emplace();
    }
    if (!build->has_ended) continue;
    throw Error(KB_ERROR_STATE, "library '" + std::string(build->table.name) +
                                    "' has been reloaded or closed since the graph was recorded; record it again");
  }
}

// Two kinds of call keep their own build: the launches of a host function, which as a graph's step may have been queued
// before a reload, and those of C++ AMP, whose tables are in no list.
ActiveCall::ActiveCall(const kb_library& entered, const kb_kernel* given) : library(&entered), kernel(given) {
  const Entrance& entrance = entrance_of(entered);
  if (entrance.library && !holds_guard_of(entered)) pass_.emplace(*entrance.library->gate);
  if (given && (given->kind == KB_KIND_HOST || given->kind == KB_KIND_HAND_WRITTEN)) nesting_.emplace();
  if (!pass_) return;
  const Build& running = *entrance.library->running();
  if (&running.table == &entered) return;
  if (given) {
    const auto position = entrance.positions.find(given);
    if (position == entrance.positions.end()) return;
    kernel = running.kernels[position->second];
  }
  library = &running.table;
}

}  // namespace kbrt
