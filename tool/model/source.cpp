#include "model/source.h"

#include <algorithm>

namespace kbt {

Location SourceFile::locate(unsigned offset) const {
  const std::string_view before = std::string_view(text).substr(0, offset);
  const std::size_t start = before.rfind('\n') + 1;  // Zero on the first line.
  return {path, static_cast<unsigned>(std::ranges::count(before, '\n') + 1), static_cast<unsigned>(offset - start + 1),
          text.substr(start, text.find_first_of("\r\n", start) - start)};
}

}  // namespace kbt
