#include "compile/products.h"

#include <llvm/ADT/StringExtras.h>

#include "compile/commands.h"
#include "compile/compile.h"
#include "compile/whole_file.h"

namespace kbt {

namespace fs = std::filesystem;

namespace {

// The header of ours that the file includes first. Empty if anything but comments comes before that line.
std::string leading_header(const fs::path& generated) {
  const std::string text = read_whole(generated);
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    if (line.starts_with("//")) continue;
    return line.consume_front("#include <kernelbind/") ? "kernelbind/" + line.split('>').first.str() : "";
  }
  return "";
}

}  // namespace

fs::path Products::update(const std::string& name, const Arguments& command, Product product, const Origin& origin) {
  if (!cache_.is_fresh(name, command)) {
    const ClangRun run = run_clang(command, product, cache_);
    CompileFailure failure{{}, run.missing_header};
    for (const std::vector<Note>& said : run.errors) failure.errors.push_back(at_users_line(said, origin));
    if (!failure.errors.empty()) throw std::move(failure);
    cache_.store(name, run.product, command, run.inputs);
  }
  return cache_.path_of(name);
}

Arguments Products::precompile(const std::string& side, Arguments command, const Origin& origin) {
  const std::string header = leading_header(origin.generated);
  if (header.empty()) return {};
  const std::string name = fs::path(header).stem().string() + "." + side;

  std::unique_lock all(mutex_);
  Header& state = headers_[name];
  all.unlock();
  const std::lock_guard one(state.mutex);
  if (state.file.empty()) {
    command.push_back(cache_.write(name + ".h", "#include <" + header + ">\n").string());
    state.file = update(name + ".pch", command, Product::precompiled_header, origin);
  }
  return {"-Xclang", "-include-pch", "-Xclang", state.file.string()};
}

fs::path Products::make(const std::string& name, const std::string& side, Arguments command, const Origin& origin,
                        const Arguments& own) {
  const bool is_microsoft = add_dialect(command, read_whole(origin.generated));
  llvm::append_range(command, precompile(is_microsoft ? side + ".microsoft" : side, command, origin));
  llvm::append_range(command, own);
  command.push_back(origin.generated.string());
  return update(name, command, Product::code, origin);
}

}  // namespace kbt
