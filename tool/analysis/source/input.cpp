#include "analysis/source/input.h"

#include <filesystem>

#include "analysis/source/files.h"
#include "model/microsoft_mode.h"

namespace kbt {
namespace {

constexpr const char* kAsDevice = "#include <kernelbind/emulation/as_device.h>";

ParseRequest request_for(const Input& input, const View& view) {
  ParseRequest request{input.path, {}, {"-ferror-limit=0"}, {}, view.contents.has_host_code};
  if (view.side == Side::gpu) {
    request.header_flags = {"-D__CUDACC__", "-D__NVCC__", fmt::format("-D__CUDA_ARCH__={}", view.architecture),
                            "-include", "kernelbind/emulation/version.h"};
  }
  if (view.contents.is_amp || view.contents.is_microsoft)
    request.header_flags.insert(request.header_flags.end(), {"-include", "kernelbind/amp/parts/no_posix_index.h"});
  if (view.contents.is_cuda) request.directives = {kAsDevice};
  if (view.contents.needs_sized_integers)
    request.directives.emplace_back("#include <kernelbind/detail/sized_integers.h>");
  if (view.contents.has_old_cuda) request.directives.emplace_back("#include <kernelbind/stand_ins/old_cuda.h>");
  if (view.contents.is_microsoft) {
    llvm::append_range(request.header_flags, kMicrosoftFlags);
    request.directives.push_back(fmt::format("#include <{}>", kMicrosoftHeader));
  }
  if (view.contents.needs_amp_header) request.directives.emplace_back("#include <kernelbind/amp/amp.h>");
  for (const std::string& path : input.joined)
    request.earlier_sources.push_back(std::filesystem::absolute(path).string());
  if (view.contents.has_host_code) {
    // Spell checking would turn a name of the toolkit into a similar one. The rest is what nvcc lets old code do.
    request.source_flags.insert(request.source_flags.end(),
                                {"-fno-spell-checking", "-Wno-register", "-Wno-c++11-narrowing",
                                 "-Wno-writable-strings", "-Wno-reserved-user-defined-literal"});
  }
  return request;
}

Source run_clang(const Input& input, const View& view, const ParseRequest& request, Diagnostics& diagnostics,
                 llvm::function_ref<void(const Reading&)> use) {
  Source source;
  source.is_microsoft = view.contents.is_microsoft;
  source.has_old_cuda = view.contents.has_old_cuda;
  source.is_cuda = view.contents.is_cuda;
  source.has_host_code = view.contents.has_host_code;
  source.is_amp = view.contents.is_amp;
  source.needs_amp_header = view.contents.needs_amp_header;
  source.needs_sized_integers = view.contents.needs_sized_integers;
  RepairedFiles texts = view.repaired;
  texts.insert(input.mended.begin(), input.mended.end());
  const auto overlay = llvm::makeIntrusiveRefCnt<Overlay>(input.path, view.ending, std::move(texts));
  ClangMessages messages(*overlay);
  parse(input.invocation, request, *overlay, messages, [&](const Parsed& parsed) {
    Unit unit{parsed.ast, parsed.sema, *overlay, source, diagnostics, input.invocation.include_directory,
              view.links, view.side};
    const std::vector<Survey> surveys = collect_files(unit, parsed, input.root);
    use({unit, parsed, surveys, messages});
  });
  messages.report(diagnostics);
  return source;
}

}  // namespace

Source parse_source(const Input& input, const View& view, Diagnostics& diagnostics,
                    llvm::function_ref<void(const Reading&)> use) {
  return run_clang(input, view, request_for(input, view), diagnostics, use);
}

void parse_as_c(const Input& input, llvm::function_ref<void(const Reading&)> use) {
  ParseRequest request = request_for(input, {});
  request.is_c = request.wants_tokens = true;
  llvm::append_values(request.source_flags, "-fms-extensions", "-fno-spell-checking");
  Diagnostics ignored;
  run_clang(input, {}, request, ignored, use);
}

void preprocess_source(const Input& input, const View& view, llvm::function_ref<void(const Reading&)> use) {
  ParseRequest request = request_for(input, view);
  request.only_preprocesses = true;
  Diagnostics ignored;
  run_clang(input, view, request, ignored, use);
}

void preprocess_source(const Input& input, Side side, llvm::function_ref<void(const Reading&)> use) {
  ParseRequest request = request_for(input, {});
  request.only_preprocesses = request.wants_tokens = true;
  if (side == Side::gpu) request.directives = {kAsDevice, "#define __NVCC__ 1"};
  Diagnostics ignored;
  run_clang(input, {}, request, ignored, use);
}

}  // namespace kbt
