#include "driver/diff.h"

#include <fmt/format.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace kbt {
namespace {

using Lines = llvm::ArrayRef<llvm::StringRef>;

llvm::SmallVector<llvm::StringRef> split_lines(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> lines;
  text.split(lines, '\n');
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

// How many lines to drop from `a` and from `b`, as few as possible, so that their next two lines are the same.
std::pair<std::size_t, std::size_t> next_agreement(Lines a, Lines b) {
  constexpr std::size_t kFurthest = 1000;
  for (std::size_t total = 1; total < kFurthest; ++total) {
    for (std::size_t x = 0; x <= total && x <= a.size(); ++x) {
      const std::size_t y = total - x;
      if (y <= b.size() && a.drop_front(x).take_front(2) == b.drop_front(y).take_front(2)) return {x, y};
    }
  }
  return {a.size(), b.size()};
}

}  // namespace

std::string diff(const std::string& path, const std::string& found, const std::string& wanted) {
  const auto old_lines = split_lines(found);
  const auto new_lines = split_lines(wanted);
  std::string text = fmt::format("--- {0}\n+++ {0}\n", path);
  for (Lines a = old_lines, b = new_lines; !a.empty() || !b.empty();) {
    if (!a.empty() && !b.empty() && a.front() == b.front()) {
      a = a.drop_front();
      b = b.drop_front();
      continue;
    }
    const auto [removed, added] = next_agreement(a, b);
    text += fmt::format("@@ -{},{} +{},{} @@\n", old_lines.size() - a.size() + (removed > 0 ? 1 : 0), removed,
                        new_lines.size() - b.size() + (added > 0 ? 1 : 0), added);
    for (const llvm::StringRef line : a.take_front(removed)) text += "-" + line.str() + "\n";
    for (const llvm::StringRef line : b.take_front(added)) text += "+" + line.str() + "\n";
    a = a.drop_front(removed);
    b = b.drop_front(added);
  }
  return text;
}

}  // namespace kbt
