#include "driver/options.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include <filesystem>
#include <map>
#include <optional>

#include "abi/names.h"
#include "driver/wsl.h"
#include "parse/text_file.h"

namespace kbt {

const char* const kVersion = "kernelbind " KERNELBIND_VERSION "\n";

const char* const kUsage = R"(usage: kernelbind COMMAND SOURCES... [OPTIONS] [-- CLANG FLAGS]

commands:
  generate  write the CUDA, C++, C and C# files
  build     also compile them, leaving the library and the runtime beside them
  check     write nothing; exit with 1 and a diff if the files are stale
  explain   print what was inferred, and what closed each faster path

options:
  --name LIB                    the library (default: the project's DLL, or the first source's stem)
  -o DIR                        the output folder (default: .)
  -I DIR, -D X[=Y], -U X        as for a compiler
  --namespace NS                of the C# (default: LIB in PascalCase)
  --class NAME                  of the C# methods (default: Kernels)
  --visibility public|internal  of the C# types (default: public)
  --compiler WHICH              auto (the default), built-in, or system: CMake, $CXX and nvcc
  --target TRIPLE               whose type sizes apply (default: the compiler's)
  --depfile FILE                also write the files that were read, for Make or Ninja
  --cache DIR                   keep precompiled headers there, to be faster next time
  --root DIR                    what file names in checks and debug information are relative to
  --bind KERNEL                 give a __global__ kernel a method; also as in 'KERNEL<16>'
  --bind-all                    the same for each that C# can call
  --export NAME                 export a function as it is written
  --map-type NAME=TYPE          use a C# struct or enum of yours for a C++ one, as in trade=Acme.Trade
  --constant NAME               make a macro, a constexpr value or an enum known to C#; * matches any letters
  --configuration NAME          of a .vcxproj, as Debug or 'Debug|Win32' (default: Release, or Debug with --debug)
  --json                        explain: print the model
  --cuda auto|required|off      build: whether to compile for GPUs (default: auto)
  --cuda-architectures LIST     build: as in "80;90"
  --link LIB                    build: link a library, such as cufft
  --debug                       build: check every access, and do not optimise
  --checks on|off               build: check every access in optimised code too (default: as --debug)
  @FILE                         more arguments, one a line, without quoting
  --help, --version
)";

namespace {

using Command = Options::Command;

// Any character outside ASCII passes as a letter here. The C# compiler judges those.
bool is_csharp_name(llvm::StringRef name) {
  std::string ascii = name.str();
  std::ranges::replace_if(ascii, [](char c) { return !llvm::isASCII(c); }, 'x');
  return is_ascii_identifier(ascii);
}

bool has_only_names_and(llvm::StringRef text, llvm::StringRef punctuation) {
  return llvm::all_of(text, [&](char c) { return punctuation.contains(c) || is_csharp_name(std::string{'_', c}); });
}

// As in "Acme.Trade" or "Acme.Pair<float, int>". The C# compiler judges the type arguments.
bool is_csharp_type(llvm::StringRef text) {
  const auto is_part = [](llvm::StringRef part) {
    return is_csharp_name(part.drop_front(part.starts_with("@") ? 1 : 0));
  };
  return llvm::all_of(llvm::split(text.split('<').first, '.'), is_part) && has_only_names_and(text, ".<>, @") &&
         text.count('<') == text.count('>');
}

class Parser {
 public:
  explicit Parser(std::span<const std::string> arguments) : rest_(arguments) {}

  Options run() {
    static const std::map<std::string, Command> kCommands{
        {"generate", Command::generate}, {"build", Command::build},     {"check", Command::check},
        {"explain", Command::explain},   {"--help", Command::help},     {"-h", Command::help},
        {"--version", Command::version}, {"compile", Command::compile}, {"repeat", Command::repeat},
        {"list", Command::list}};
    if (rest_.empty()) throw UsageError("no command was given");
    const std::string command = take();
    if (!kCommands.contains(command)) throw UsageError(fmt::format("unknown command '{}'", command));
    options_.command = kCommands.at(command);
    while (!rest_.empty() && options_.command != Command::help) read_argument();
    if (options_.command != Command::help && options_.command != Command::version && options_.sources.empty())
      throw UsageError("no source was given");
    return options_;
  }

 private:
  std::string take() {
    std::string argument = rest_.front();
    rest_ = rest_.subspan(1);
    return argument;
  }

  bool flag(std::string_view name) {
    if (rest_.front() != name) return false;
    take();
    return true;
  }

  // If the next argument is this option, takes it with its value. The forms are "--name x", "--name=x", "-I x" and
  // "-Ix".
  bool value(const std::string& name, std::string& into) {
    const std::string joined = name.starts_with("--") ? name + "=" : name;
    if (flag(name)) {
      into = rest_.empty() ? "" : take();
    } else if (rest_.front().starts_with(joined)) {
      into = take().substr(joined.size());
    } else {
      return false;
    }
    if (into.empty()) throw UsageError(fmt::format("{} needs a value", name));
    return true;
  }

  bool choice(const std::string& name, std::initializer_list<llvm::StringRef> allowed, std::string& into) {
    if (!value(name, into)) return false;
    if (llvm::is_contained(allowed, into)) return true;
    throw UsageError(fmt::format("{} takes {}, not '{}'", name, llvm::join(allowed, " or "), into));
  }

  void only_for(Command command, std::string_view option, std::string_view name) const {
    if (options_.command != command) throw UsageError(fmt::format("{} is an option of '{}'", option, name));
  }

  void add_macro(const char* directive, const std::string& text) {
    static const llvm::Regex kHead(R"(^[A-Za-z_][A-Za-z0-9_]*(\([^()]*\))?$)");
    const auto [head, body] = llvm::StringRef(text).split('=');
    // A macro becomes a line of the generated files, so it must not spill onto the next.
    if (!kHead.match(head) || text.find_first_of("\r\n") != std::string::npos || body.rtrim().ends_with("\\")) {
      throw UsageError(fmt::format("'{}' is not a macro of the form NAME or NAME=VALUE, on one line", text));
    }
    const bool is_bare = directive == std::string_view("define") && head == text;
    options_.macros.push_back(
        llvm::StringRef(fmt::format("#{} {} {}", directive, head.str(), is_bare ? "1" : body.str())).rtrim().str());
  }

  // Both names are pasted into C#, the first inside a string.
  void add_mapped_type(const std::string& text) {
    const auto [before, after] = llvm::StringRef(text).split('=');
    std::string cpp = before.str();
    std::erase(cpp, ' ');
    llvm::StringRef csharp = after.trim();
    csharp.consume_front("global::");
    if (cpp.empty() || csharp.empty() || !has_only_names_and(cpp, ":<>,-") || !is_csharp_type(csharp)) {
      throw UsageError(
          fmt::format("--map-type takes a C++ name and a full C# name, as in trade=Acme.Trade, not '{}'", text));
    }
    if (options_.selection.mapped_types.try_emplace(cpp, csharp).first->second != csharp)
      throw UsageError(fmt::format("--map-type gives '{}' two types", cpp));
  }

  bool preprocessor_option() {
    std::string text;
    if (value("-D", text)) {
      add_macro("define", text);
    } else if (value("-U", text)) {
      add_macro("undef", text);
    } else if (value("-I", text)) {
      options_.clang_flags.insert(options_.clang_flags.end(), {"-I", text});
    } else if (value("-isystem", text)) {
      options_.clang_flags.insert(options_.clang_flags.end(), {"-isystem", text});
    } else if (value("-include", text)) {
      options_.forced_includes.push_back(text);
    } else {
      return false;
    }
    return true;
  }

  void read_argument() {
    const std::string option = llvm::StringRef(rest_.front()).split('=').first.str();
    std::string text;
    if (preprocessor_option()) return;
    if (for_clang_) return options_.clang_flags.push_back(take());
    if (value("--name", options_.name) || value("-o", options_.output) ||
        value("--namespace", options_.csharp_namespace) || value("--class", options_.csharp_class) ||
        value("--target", options_.target) || value("--depfile", options_.depfile) ||
        value("--cache", options_.cache) || value("--root", options_.root) ||
        value("--configuration", options_.configuration) ||
        choice("--compiler", {"auto", "built-in", "system"}, options_.compiler)) {
      return;
    }
    if (flag("--")) {
      for_clang_ = true;
    } else if (flag("--help") || flag("-h")) {
      options_.command = Command::help;
    } else if (choice("--visibility", {"public", "internal"}, text)) {
      options_.is_public = text == "public";
    } else if (flag("--bind-all")) {
      options_.selection.all_kernels = true;
    } else if (value("--bind", text)) {
      // The name is pasted into a line of C++, so it must not be able to end that statement.
      if (text.find_first_of(";{}\"\\\r\n") != std::string::npos)
        throw UsageError(fmt::format("'{}' is not a kernel's name", text));
      options_.selection.kernels.push_back(text);
    } else if (value("--export", text)) {
      options_.selection.functions.push_back(text);
    } else if (value("--map-type", text)) {
      add_mapped_type(text);
    } else if (value("--constant", text)) {
      if (!has_only_names_and(text, ":*"))
        throw UsageError(fmt::format("--constant takes a name such as TILE, ns::tile or 'MAX_*', not '{}'", text));
      options_.selection.constants.push_back(text);
    } else if (value("--link", text)) {
      only_for(Command::build, option, "build");
      options_.libraries.push_back(text);
    } else if (flag("--json")) {
      only_for(Command::explain, option, "explain");
      options_.json = true;
    } else if (flag("--debug")) {
      only_for(Command::build, option, "build");
      options_.debug = true;
    } else if (choice("--cuda", {"auto", "required", "off"}, options_.cuda) ||
               choice("--checks", {"on", "off"}, options_.checks) ||
               value("--cuda-architectures", options_.cuda_architectures)) {
      only_for(Command::build, option, "build");
      std::ranges::replace(options_.cuda_architectures, ',', ';');
    } else if (option.starts_with('-')) {
      throw UsageError(fmt::format("unknown option '{}'; flags for Clang go after '--'", option));
    } else {
      options_.sources.push_back(take());
    }
  }

  std::span<const std::string> rest_;
  Options options_;
  bool for_clang_ = false;
};

// Replaces each @FILE with the lines of FILE. If there is no such file the argument stays, so a source's name may start
// with @.
std::vector<std::string> expand_argument_files(std::span<char* const> arguments) {
  std::vector<std::string> result;
  for (llvm::StringRef argument : arguments) {
    const auto file =
        llvm::MemoryBuffer::getFile(argument.starts_with("@") ? local_path(argument.drop_front().str()) : "");
    if (!file) {
      result.push_back(argument.str());
      continue;
    }
    // Windows PowerShell writes files in UTF-16, and cmd's echo leaves a blank at the end of a line.
    const std::string text = as_utf8((*file)->getBuffer());
    llvm::SmallVector<llvm::StringRef> lines;
    llvm::SplitString(text, lines, "\r\n");
    for (const llvm::StringRef line : lines) {
      if (!line.rtrim().empty()) result.push_back(line.rtrim().str());
    }
  }
  return result;
}

}  // namespace

Options parse_options(std::span<char* const> arguments) { return Parser(expand_argument_files(arguments)).run(); }

void complete(Options& options) {
  std::string& name = options.name;
  if (name.empty()) name = to_ascii_identifier(std::filesystem::path(options.sources.front()).stem().string());
  if (!is_ascii_identifier(name))
    throw UsageError(fmt::format("--name takes ASCII letters, digits and '_', not '{}'", name));
  if (name == "kb" || name == "kb_library" || name == "kb_device" || name == "kb_stream" || name == "kb_buffer" ||
      name == "kernelbind_runtime") {
    throw UsageError(
        fmt::format("a library named '{}' would collide with the runtime; choose another with --name", name));
  }
  if (options.csharp_namespace.empty()) options.csharp_namespace = pascal_case(name);
  if (!llvm::all_of(llvm::split(options.csharp_namespace, '.'), is_csharp_name)) {
    throw UsageError(fmt::format("'{}' is not a C# namespace", options.csharp_namespace));
  }
  const std::string& type = options.csharp_class;
  if (!is_csharp_name(type)) throw UsageError(fmt::format("'{}' is not a C# class name", type));
  if (type == "Device" || type == "Native")
    throw UsageError(fmt::format("the class has a member named '{}'; choose another --class", type));
  if (options.command == Command::check && !options.depfile.empty())
    throw UsageError("'check' writes nothing, so it takes no --depfile");
}

}  // namespace kbt
