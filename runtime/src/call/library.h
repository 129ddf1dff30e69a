// A library whose code can be replaced while the program runs. Each loaded version of the code is a *build*.
//
// Callers keep the exports that they first found. An export only hands its tables to kb_run, which swaps them for those
// of the build that is running. So a reload reaches every caller, however it was linked.
#pragma once

#include <forward_list>
#include <mutex>
#include <unordered_map>

#include "call/kernel.h"
#include "support/gate.h"
#include "support/shared_object.h"

namespace kbrt {

// One loaded copy of a library's code. A graph that was recorded with it keeps it loaded.
struct Build {
  // Loads a copy of the file, which must have the library of that name.
  static std::shared_ptr<Build> load(const std::filesystem::path& file, const std::string& name);
  Build(const kb_library& table, std::unique_ptr<SharedObject> copy);
  Build(const Build&) = delete;
  Build& operator=(const Build&) = delete;
  ~Build();

  const kb_library& table;
  std::unique_ptr<SharedObject> copy;  // Null if somebody else loaded it.
  std::vector<const kb_kernel*>
      kernels;                 // In the order of their exports' names. Empty if its tables have no such list.
  std::shared_ptr<Gate> gate;  // That of its library.
  bool has_ended = false;      // It was replaced or closed. Read it inside the gate.
};

// Returns the tables of the library of that name. Throws if the object has none that this runtime can serve.
const kb_library& tables_in(const SharedObject& object, const std::string& name, const std::filesystem::path& file);

class Library {
 public:
  Library(std::shared_ptr<Build> first, std::filesystem::path file, FileVersion version);
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library();

  // Returns the library that has these tables. For one that the system loaded, the first use makes it, or joins it to
  // the open library of the same file.
  static std::shared_ptr<Library> of(const kb_library& table);
  // Loads a copy of the file as a new library.
  static std::shared_ptr<Library> open(const std::filesystem::path& file, const std::string& name);
  // Returns the newest library that `open` made of the file and that has not ended, or null.
  static std::shared_ptr<Library> opened_from(const std::filesystem::path& file);

  // The caller of these holds `changing`. For `running`, a pass of the gate will do too.
  const std::shared_ptr<Build>& running() const { return running_; }
  // Throws KB_ERROR_VERSION unless the build has the running one's signatures.
  void check_can_replace(const Build& next) const;
  // These two wait for the calls that are being made, but not for queued ones.
  void switch_to(std::shared_ptr<Build> next);
  void end();

  const std::shared_ptr<Build> first;
  const std::shared_ptr<Gate> gate = std::make_shared<Gate>();
  const std::filesystem::path file;
  const std::string file_text = to_utf8(file);
  std::atomic<bool> is_joined = false;  // A copy that the system loaded leads here too, so it never ends.
  std::mutex changing;
  FileVersion version;                         // Of the file that the running build came from.
  std::vector<std::shared_ptr<Build>> ending;  // Builds that have ended, which queued work may still use.

 private:
  std::shared_ptr<Build> running_;
};

// Leads from the tables that an export passes to kb_run to their library and build. It is kept in a slot of theirs.
struct Entrance {
  Library* library = nullptr;  // Null for a later build or a closed library, which only its own code calls.
  std::weak_ptr<Library> owner;
  std::shared_ptr<Library> kept;  // Set if the system loaded the tables, as nobody will close those.
  std::weak_ptr<Build> build;
  std::unordered_map<const kb_kernel*, std::size_t> positions;  // In Build::kernels.
};

// Returns the build that has these tables. Call it while an ActiveCall exists.
std::shared_ptr<Build> build_of(const kb_library& table);

// Exists while a graph's run is being submitted. Throws KB_ERROR_STATE if one of its builds has ended.
class BuildsInUse {
 public:
  explicit BuildsInUse(std::span<const std::shared_ptr<Build>> builds);

 private:
  std::optional<Gate::Pass> first_pass_;  // Most graphs have one library, and so allocate nothing.
  std::optional<Gate::Nesting> nesting_;
  std::forward_list<Gate::Pass> passes_;
};

// Exists while a call is being submitted or run by its caller, and holds reloads back meanwhile. Its fields are the
// running build's tables, which the call must use in place of those that it came with.
class ActiveCall {
 public:
  // `given` may be null.
  ActiveCall(const kb_library& entered, const kb_kernel* given);

  const kb_library* library;
  const kb_kernel* kernel;

 private:
  std::optional<Gate::Pass> pass_;
  std::optional<Gate::Nesting> nesting_;
};

}  // namespace kbrt
