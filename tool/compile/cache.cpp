// A product has a record beside it. The first line is a hash of the tool and the command. The second is a hash of the
// product, so that a damaged one is made again. Each further line is an input: its hash, a blank, and its path.
#include "compile/cache.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>

#include <tuple>

#include "compile/whole_file.h"

namespace kbt {

namespace fs = std::filesystem;

namespace {

std::string digest(llvm::StringRef bytes) { return llvm::utohexstr(llvm::xxh3_64bits(bytes)); }

std::string digest_of_file(const std::string& file) {
  const auto buffer = llvm::MemoryBuffer::getFile(file, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return buffer ? digest((*buffer)->getBuffer()) : "";
}

}  // namespace

Cache::Cache(fs::path folder, const fs::path& tool)
    : folder_(std::move(folder)),
      tool_identity_(tool.string() + ' ' + std::to_string(fs::file_size(tool)) + ' ' +
                     std::to_string(fs::last_write_time(tool).time_since_epoch().count())) {
  fs::create_directories(folder_);
  const fs::path lock = path_of("lock");
  if (const std::error_code error = llvm::sys::fs::openFileForWrite(lock.string(), lock_))
    throw fs::filesystem_error("cannot write", lock, error);
  // Some network file systems have no locks, which is no reason to refuse a build.
  std::ignore = llvm::sys::fs::lockFile(lock_);
}

Cache::~Cache() { std::ignore = llvm::sys::Process::SafelyCloseFileDescriptor(lock_); }

fs::path Cache::path_of(const std::string& name) {
  const std::lock_guard guard(mutex_);
  return *used_.insert(folder_ / name).first;
}

std::string Cache::heading(const std::vector<std::string>& command) const {
  return digest(tool_identity_ + '\n' + llvm::join(command, "\n"));
}

bool Cache::is_fresh(const std::string& name, const std::vector<std::string>& command) {
  const auto record = llvm::MemoryBuffer::getFile(path_of(name + ".inputs").string());
  if (!record) return false;
  const auto [first, rest] = (*record)->getBuffer().split('\n');
  const auto [product, inputs] = rest.split('\n');
  const auto is_unchanged = [&](llvm::StringRef line) {
    const auto [hash, file] = line.split(' ');
    return digest_of(file.str()) == hash;
  };
  // Not through digest_of, which would remember the product as it was before it is made again.
  return first == heading(command) && llvm::all_of(llvm::split(inputs, '\n'), is_unchanged) &&
         product == digest_of_file(path_of(name).string());
}

void Cache::store(const std::string& name, std::string_view bytes, const std::vector<std::string>& command,
                  const Digests& inputs) {
  std::string record = heading(command) + '\n' + digest(bytes);
  for (const auto& [file, hash] : inputs) record.append("\n").append(hash).append(" ").append(file);
  fs::remove(path_of(name + ".inputs"));
  write(name, bytes);
  write(name + ".inputs", record);
}

fs::path Cache::write(const std::string& name, std::string_view bytes) {
  fs::path path = path_of(name);
  write_whole(path, bytes, folder_);
  return path;
}

std::string Cache::digest_of(const std::string& file) {
  std::unique_lock guard(mutex_);
  if (const auto known = digests_.find(file); known != digests_.end()) return known->second;
  guard.unlock();
  std::string hash = digest_of_file(file);
  guard.lock();
  return digests_.try_emplace(file, std::move(hash)).first->second;
}

std::set<std::string> Cache::inputs() {
  const std::lock_guard guard(mutex_);
  std::set<std::string> files;
  for (const auto& [file, hash] : digests_) {
    if (!hash.empty() && fs::path(file).parent_path() != folder_) files.insert(file);
  }
  return files;
}

void Cache::remove_unused() {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (!used_.contains(entry.path())) fs::remove(entry.path(), ignored);
  }
}

}  // namespace kbt
