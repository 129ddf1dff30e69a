// The files that earlier builds made, each with a record of what it was made from.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace kbt {

// The hashes of files' bytes, by their paths.
using Digests = std::map<std::string, std::string>;

// One build at a time holds a folder, and the next waits. Threads may share the object.
class Cache {
 public:
  // `tool` is this program's file. A product counts as stale if another build of the tool made it.
  Cache(std::filesystem::path folder, const std::filesystem::path& tool);
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  ~Cache();

  const std::filesystem::path& folder() const { return folder_; }
  // Where the product `name` is, or will be.
  std::filesystem::path path_of(const std::string& name);
  // Whether `command` made the product, from files that have not changed since.
  bool is_fresh(const std::string& name, const std::vector<std::string>& command);
  void store(const std::string& name, std::string_view bytes, const std::vector<std::string>& command,
             const Digests& inputs);
  // Writes a file that is cheaper to make than to check.
  std::filesystem::path write(const std::string& name, std::string_view bytes);
  // A file's hash when this build first asked for it; empty if it cannot be read.
  std::string digest_of(const std::string& file);
  // The files outside the folder whose hashes this build asked for.
  std::set<std::string> inputs();
  // Removes what this build did not ask for: the products of sources that are gone, and the drafts of killed builds.
  void remove_unused();

 private:
  std::string heading(const std::vector<std::string>& command) const;

  std::filesystem::path folder_;
  std::string tool_identity_;
  int lock_ = -1;
  std::mutex mutex_;
  Digests digests_;
  std::set<std::filesystem::path> used_;
};

}  // namespace kbt
