#include "analysis/source/input.h"

#include <filesystem>

#include "analysis/source/files.h"
#include "model/microsoft_mode.h"

namespace kbt {
namespace {

constexpr const char* kAsDevice = "#include <kernelbind/emulation/as_device.h>";

ParseRequest request_for(const Input& input, const ParseSetup& setup) {
  ParseRequest request{input.path, {}, {"-ferror-limit=0"}, {}, setup.contents.has_host_code};
  if (setup.side == Side::gpu) {
    request.header_flags = {"-D__CUDACC__", "-D__NVCC__", fmt::format("-D__CUDA_ARCH__={}", setup.architecture),
                            "-include", "kernelbind/emulation/version.h"};
  }
  if (setup.contents.is_amp || setup.contents.is_microsoft)
    request.header_flags.insert(request.header_flags.end(), {"-include", "kernelbind/amp/parts/no_posix_index.h"});
  if (setup.contents.is_cuda) request.directives = {kAsDevice};
  if (setup.contents.needs_sized_integers)
    request.directives.emplace_back("#include <kernelbind/detail/sized_integers.h>");
  if (setup.contents.has_old_cuda) request.directives.emplace_back("#include <kernelbind/stand_ins/old_cuda.h>");
  if (setup.contents.is_microsoft) {
    llvm::append_range(request.header_flags, kMicrosoftFlags);
    request.directives.push_back(fmt::format("#include <{}>", kMicrosoftHeader));
  }
  if (setup.contents.needs_amp_header) request.directives.emplace_back("#include <kernelbind/amp/amp.h>");
  for (const std::string& path : input.joined)
    request.earlier_sources.push_back(std::filesystem::absolute(path).string());
  if (setup.contents.has_host_code) {
    // Spell checking would turn a name of the toolkit into a similar one. The rest is what nvcc lets old code do.
    request.source_flags.insert(request.source_flags.end(),
                                {"-fno-spell-checking", "-Wno-register", "-Wno-c++11-narrowing",
                                 "-Wno-writable-strings", "-Wno-reserved-user-defined-literal"});
  }
  return request;
}

Source run_parser(const Input& input, const ParseSetup& setup, const ParseRequest& request, Diagnostics& diagnostics,
                  llvm::function_ref<void(const Reading&)> use) {
  Source source;
  source.is_microsoft = setup.contents.is_microsoft;
  source.has_old_cuda = setup.contents.has_old_cuda;
  source.is_cuda = setup.contents.is_cuda;
  source.has_host_code = setup.contents.has_host_code;
  source.is_amp = setup.contents.is_amp;
  source.needs_amp_header = setup.contents.needs_amp_header;
  source.needs_sized_integers = setup.contents.needs_sized_integers;
  RepairedFiles texts = setup.repaired;
  texts.insert(input.mended.begin(), input.mended.end());
  const auto overlay = llvm::makeIntrusiveRefCnt<Overlay>(input.path, setup.ending, std::move(texts));
  ClangMessages messages(*overlay);
  parse(input.invocation, request, *overlay, messages, [&](const Parsed& parsed) {
    Unit unit{
        parsed.ast,  parsed.sema, *overlay, parsed.shared, source, diagnostics, input.invocation.include_directory,
        setup.links, setup.side};
    const std::vector<Survey> surveys = collect_files(unit, parsed, input.root);
    use({unit, parsed, surveys, messages});
  });
  messages.report(diagnostics);
  return source;
}

}  // namespace

Source parse_source(const Input& input, const ParseSetup& setup, Diagnostics& diagnostics,
                    llvm::function_ref<void(const Reading&)> use) {
  return run_parser(input, setup, request_for(input, setup), diagnostics, use);
}

void parse_as_c(const Input& input, llvm::function_ref<void(const Reading&)> use) {
  ParseRequest request = request_for(input, {});
  request.is_c = request.wants_tokens = true;
  llvm::append_values(request.source_flags, "-fms-extensions", "-fno-spell-checking");
  Diagnostics ignored;
  run_parser(input, {}, request, ignored, use);
}

void preprocess_source(const Input& input, const ParseSetup& setup, llvm::function_ref<void(const Reading&)> use) {
  ParseRequest request = request_for(input, setup);
  request.only_preprocesses = true;
  Diagnostics ignored;
  run_parser(input, setup, request, ignored, use);
}

void preprocess_source(const Input& input, Side side, llvm::function_ref<void(const Reading&)> use) {
  ParseRequest request = request_for(input, {});
  request.only_preprocesses = request.wants_tokens = true;
  if (side == Side::gpu) request.directives = {kAsDevice, "#define __NVCC__ 1"};
  Diagnostics ignored;
  run_parser(input, {}, request, ignored, use);
}

}  // namespace kbt
