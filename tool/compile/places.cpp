#include "compile/places.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include "compile/whole_file.h"

namespace kbt {

namespace fs = std::filesystem;

namespace {

// Headers that are not copied into the generated file have absolute names, and Clang's own texts are in brackets.
bool is_users(const Location& at, const Origin& origin) {
  return !at.file.empty() && !at.file.starts_with('<') && fs::path(at.file).is_relative() &&
         at.file != origin.generated.filename();
}

Location with_full_path(Location at, const Origin& origin) {
  if (at.file == origin.generated.filename()) at.file = origin.generated.string();
  if (!is_users(at, origin)) return at;
  at.file = (origin.root / at.file).lexically_normal().string();
  const std::string rewritten = std::exchange(at.text, {});
  if (const auto file = llvm::MemoryBuffer::getFile(at.file)) {
    llvm::StringRef text = (*file)->getBuffer();
    const llvm::ArrayRef<char> bytes(text.data(), text.size());
    std::string converted;
    if (llvm::hasUTF16ByteOrderMark(bytes) && llvm::convertUTF16ToUTF8String(bytes, converted)) text = converted;
    text.consume_front("\xEF\xBB\xBF");
    unsigned number = 0;
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
      if (++number == at.line) at.text = line.rtrim('\r').str();
    }
  }
  // Text that the tool inserted has moved the column.
  if (at.column == 0 || !at.text.starts_with(rewritten.substr(0, at.column)))
    at.column = 1 + static_cast<unsigned>(at.text.size() - llvm::StringRef(at.text).ltrim().size());
  return at;
}

}  // namespace

Diagnostic at_users_line(const std::vector<Note>& said, const Origin& origin) {
  const auto users = llvm::find_if(said, [&](const Note& each) { return is_users(each.location, origin); });
  Diagnostic error{Severity::error, Code::build_failed, {origin.source, 0, 0, {}}, said.front().message, {}, {}};
  if (users != said.end()) error.location = with_full_path(users->location, origin);
  if (users != said.begin() && !said.front().location.file.empty())
    error.note(with_full_path(said.front().location, origin), "the compiler found that here");
  for (const Note& note : llvm::drop_begin(said)) {
    if (is_users(note.location, origin) && (users == said.end() || &note != &*users))
      error.note(with_full_path(note.location, origin), note.message);
  }
  return error;
}

Location first_mention(const std::string& identifier, const Origin& origin) {
  static const llvm::Regex kLineDirective(R"re(^#line ([0-9]+) "(.*)")re");
  const llvm::Regex word("(^|[^A-Za-z0-9_])" + llvm::Regex::escape(identifier) + "([^A-Za-z0-9_]|$)");
  const std::string text = read_whole(origin.generated);
  Location at;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    if (llvm::SmallVector<llvm::StringRef> parts; kLineDirective.match(line, &parts)) {
      at.file = parts[2].str();
      parts[1].getAsInteger(10, at.line);
    } else if (is_users(at, origin) && word.match(line.split("//").first)) {
      at.column = 1 + static_cast<unsigned>(line.find(identifier));
      at.text = line.str();
      return with_full_path(at, origin);
    } else {
      ++at.line;
    }
  }
  return {origin.source, 0, 0, {}};
}

}  // namespace kbt
