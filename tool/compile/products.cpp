#include "compile/products.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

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

Arguments joined(std::initializer_list<Arguments> parts) {
  Arguments all;
  for (const Arguments& part : parts) llvm::append_range(all, part);
  return all;
}

}  // namespace

void Products::plan(const std::vector<fs::path>& generated) {
  std::vector<std::string> texts;
  llvm::transform(generated, std::back_inserter(texts), [](const fs::path& file) { return read_whole(file); });
  for (auto [file, opening] : llvm::zip(generated, find_openings(texts))) {
    if (opening) openings_[file] = std::move(*opening);
  }
}

fs::path Products::update(const std::string& name, const Arguments& command, Product product, const Origin& origin,
                          std::string_view text) {
  if (!cache_.is_fresh(name, command)) {
    const ClangRun run = run_clang(command, product, cache_, text);
    CompileFailure failure{{}, run.missing_header};
    for (const std::vector<Note>& said : run.errors) failure.errors.push_back(at_users_line(said, origin));
    if (!failure.errors.empty()) throw std::move(failure);
    cache_.store(name, run.product, command, run.inputs);
  }
  return cache_.path_of(name);
}

Arguments Products::precompile_once(const std::string& name, const std::string& text, Arguments command,
                                    const Origin& origin) {
  std::unique_lock all(mutex_);
  Header& state = headers_[name];
  all.unlock();
  const std::lock_guard one(state.mutex);
  if (state.file.empty()) {
    command.push_back(cache_.write(name + ".h", text).string());
    state.file = update(name + ".pch", command, Product::precompiled_header, origin);
  }
  return {"-Xclang", "-include-pch", "-Xclang", state.file.string()};
}

Arguments Products::precompile(const std::string& side, Arguments command, const Origin& origin) {
  const std::string header = leading_header(origin.generated);
  if (header.empty()) return {};
  return precompile_once(fs::path(header).stem().string() + "." + side, "#include <" + header + ">\n",
                         std::move(command), origin);
}

fs::path Products::make(const std::string& name, const std::string& side, Arguments command, const Origin& origin,
                        const Arguments& own) {
  const std::string variant = add_dialect(command, read_whole(origin.generated)) ? side + ".microsoft" : side;
  const Arguments ours = precompile(variant, command, origin);
  const auto compile_after = [&](const Arguments& precompiled, std::string_view text) {
    return update(name, joined({command, precompiled, own, {origin.generated.string()}}), Product::code, origin, text);
  };
  if (const auto found = openings_.find(origin.generated); found != openings_.end()) {
    const auto& [header, rest] = found->second;
    const std::string shared = "shared-" + llvm::utohexstr(llvm::xxh3_64bits(header)) + "." + variant;
    try {
      return compile_after(precompile_once(shared, header, joined({command, ours}), origin), rest);
    } catch (const CompileFailure&) {  // NOLINT(bugprone-empty-catch)
      // The whole file decides whether this is an error, and has it at the user's line.
    }
  }
  return compile_after(ours, {});
}

}  // namespace kbt
