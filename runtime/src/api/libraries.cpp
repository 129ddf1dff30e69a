// The C API's libraries: opened, reloaded and closed.
#include <kernelbind/abi.h>

#include <algorithm>
#include <map>
#include <set>

#include "backends/devices.h"
#include "call/library.h"
#include "queue/submit.h"
#include "support/error.h"

using namespace kbrt;

namespace {

// One for each kb_library_open that has not been closed.
struct Opening {
  std::shared_ptr<Library> library;
  std::unique_ptr<SharedObject> of_system;  // Set if the tables are those of a library that the system had loaded.
};

struct Openings {
  std::recursive_mutex mutex;  // A library's initialisers may open another.
  std::multimap<const kb_library*, Opening> by_table;
};

Openings& openings() {
  static auto& all = *new Openings;
  return all;
}

void refuse_inside_calls(const std::string& action) {
  if (Gate::Nesting::is_active() || Access::is_held())
    throw Error(KB_ERROR_STATE, "a library cannot be " + action + " from inside a call, which that would wait for");
  if (Recording::current()) throw Error(KB_ERROR_STATE, "a library cannot be " + action + " while recording a graph");
}

// Waits for the queued work of the builds that have ended, and lets go of them. After a failure they stay loaded.
void drain(Library& library) {
  for (const std::shared_ptr<Build>& build : library.ending) {
    for (Device* device : devices_used(build->table, build->kernels)) wait_without_reporting(*device);
  }
  library.ending.clear();
}

bool keeps_variables(const Build& build) {
  return std::ranges::any_of(build.kernels, [](const kb_kernel* each) { return each->flags & KB_KERNEL_STATEFUL; });
}

void reload(Library& library, const std::filesystem::path& file, std::uint32_t flags) {
  refuse_inside_calls("reloaded");
  const std::lock_guard one_change(library.changing);
  const Build& old = *library.running();
  std::shared_ptr<Build> next = Build::load(file, old.table.name);
  library.check_can_replace(*next);
  if ((flags & KB_RELOAD_UNLESS_STATEFUL) != 0 && keeps_variables(old)) {
    throw Error(KB_ERROR_VERSION,
                "library '" + std::string(old.table.name) + "' keeps variables, which a reload would lose");
  }
  ready_to_replace(old.table, old.kernels, next->table, next->kernels);
  library.switch_to(std::move(next));
  // The new code is running, so the reload has not failed. Later calls report a lost device.
  guarded([&] { drain(library); });
}

bool is_current(Library& library, const std::filesystem::path& file) {
  const std::lock_guard no_change(library.changing);
  return library.version.is_that_of(file);
}

// Whether a library that the system loaded can serve for the file. It cannot be unloaded, as other imports may be using
// it, so if the file has changed it is reloaded. That fails if the signatures differ.
bool can_use(Library& library, const std::filesystem::path& file) {
  if (is_current(library, file)) return true;
  const kb_status status = guarded([&] { reload(library, file, 0); });
  if (status != KB_ERROR_VERSION) throw_if_failed(status);
  return status == KB_OK;
}

const kb_library* open_library(const std::filesystem::path& file, const std::string& name) {
  auto& [mutex, by_table] = openings();
  const std::lock_guard lock(mutex);
  if (std::unique_ptr<SharedObject> loaded = SharedObject::find(file)) {
    const kb_library& table = tables_in(*loaded, name, file);
    if (std::shared_ptr<Library> library = Library::of(table); can_use(*library, file))
      return by_table.emplace(&table, Opening{std::move(library), std::move(loaded)})->first;
  }
  std::shared_ptr<Library> library = Library::opened_from(file);
  const bool is_open = library && by_table.contains(&library->first->table) && library->first->table.name == name;
  if (!is_open || !is_current(*library, file)) library = Library::open(file, name);
  return by_table.emplace(&library->first->table, Opening{library, nullptr})->first;
}

}  // namespace

kb_status KB_CALL kb_library_open(const char* path, const char* name, const kb_library** library) {
  return guarded([&] {
    const kb_library*& result = required(library, "library");
    result = open_library(path_from_utf8(&required(path, "path")), &required(name, "name"));
  });
}

void* KB_CALL kb_library_symbol(const kb_library* library, const char* symbol) {
  void* address = nullptr;
  guarded([&] {
    const std::lock_guard lock(openings().mutex);
    const auto found = openings().by_table.find(library);
    if (found == openings().by_table.end()) return;
    const auto& [opened, of_system] = found->second;
    address = (of_system ? of_system : opened->first->copy)->symbol(&required(symbol, "symbol"));
  });
  return address;
}

const char* KB_CALL kb_library_path(const kb_library* library) {
  const char* path = "";
  guarded([&] { path = Library::of(required(library, "library"))->file_text.c_str(); });
  return path;
}

kb_status KB_CALL kb_library_reload(const kb_library* library, const char* path, uint32_t flags) {
  return guarded([&] {
    if (flags > KB_RELOAD_UNLESS_STATEFUL) throw Error(KB_ERROR_ARGUMENT, "'flags' has an unknown bit");
    const std::shared_ptr<Library> found = Library::of(required(library, "library"));
    reload(*found, path ? path_from_utf8(path) : found->file, flags);
  });
}

kb_status KB_CALL kb_library_close(const kb_library* library) {
  return guarded([&] {
    refuse_inside_calls("closed");
    auto& [mutex, by_table] = openings();
    std::unique_lock lock(mutex);
    const auto found = by_table.find(library);
    if (found == by_table.end()) throw Error(KB_ERROR_RELEASED, "'library' is not open");
    Opening opening = std::move(by_table.extract(found).mapped());
    // Whoever else has loaded the file may go on calling it, so that library stays.
    if (opening.of_system) return static_cast<void>(opening.of_system.release());
    if (by_table.contains(library)) return;
    lock.unlock();
    const std::lock_guard one_change(opening.library->changing);
    if (opening.library->is_joined) return;
    opening.library->end();
    if (const kb_status status = guarded([&] { drain(*opening.library); })) {
      new std::shared_ptr(opening.library);  // Its work may still be queued, so it stays loaded for good.
      throw_if_failed(status);
    }
  });
}

// The reasons are kept for good, because the caller's pointer must outlive a reload.
kb_status KB_CALL kb_library_device(const kb_library* library, kb_device** device, const char** reason) {
  return guarded([&] {
    static auto& mutex = *new std::mutex;
    static auto& reasons = *new std::set<std::string>;
    check_abi_version(required(library, "library"));
    const ActiveCall active(*library, nullptr);
    const DeviceChoice& choice = device_choice(*active.library);
    required(device, "device") = choice.device;
    const std::lock_guard lock(mutex);
    if (reason) *reason = reasons.insert(choice.reason).first->c_str();
  });
}

kb_status KB_CALL kb_library_verify(const kb_library* library, uint64_t checksum) {
  return guarded([&] {
    check_abi_version(required(library, "library"));
    if (library->checksum == checksum) return;
    throw Error(KB_ERROR_VERSION, "the native library '" + std::string(library->name) +
                                      "' is stale: its kernels differ from those that the calling code was generated "
                                      "for; rebuild both");
  });
}
