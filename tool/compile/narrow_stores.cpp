#include "compile/narrow_stores.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace kbt {

std::string split_narrow_stores(std::string_view ptx) {
  // LLVM names its registers of 32 bits %r, and those of 64 bits %rd.
  static const llvm::Regex kStore("^\t(st(\\.[a-z]+)*\\.b(8|16|32) \t\\[.*\\]), (%r(d?)[0-9]+);$");
  std::string result;
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(ptx).rtrim('\n'), '\n')) {
    llvm::SmallVector<llvm::StringRef, 6> parts;
    const bool is_store = line.starts_with("\tst.") && !line.starts_with("\tst.param") && kStore.match(line, &parts);
    const int from = is_store && !parts[5].empty() ? 64 : 32;
    const int to = is_store && parts[3] != "32" ? 16 : 32;  // PTX has no registers of 8 bits.
    if (is_store && to < from) {
      result +=
          llvm::formatv("\t{{ .reg .b{0} %low; cvt.u{0}.u{1} %low, {2}; {3}, %low; }\n", to, from, parts[4], parts[1]);
    } else {
      result.append(line).append("\n");
    }
  }
  return result;
}

}  // namespace kbt
