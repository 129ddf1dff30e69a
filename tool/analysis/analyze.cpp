#include "analysis/analyze.h"

#include <clang/Lex/Preprocessor.h>

#include <filesystem>

#include "analysis/amp/amp.h"
#include "analysis/cuda/global_kernels.h"
#include "analysis/host/host_functions.h"
#include "analysis/index/index_kernels.h"
#include "analysis/recovery/clang_messages.h"
#include "analysis/recovery/cpu_text.h"
#include "analysis/recovery/uses.h"
#include "analysis/source/files.h"
#include "analysis/source/scope.h"
#include "parse/parse.h"

namespace kbt {
namespace {

struct Reading {
  std::vector<Kernel> kernels;
  std::vector<Definition> definitions;
};

std::string signature(const Kernel& kernel) {
  std::string text = kernel.cpp_name() + std::to_string(kernel.rank) + kernel.over.value_or("");
  for (const Parameter& parameter : kernel.parameters) {
    text +=
        fmt::format(";{} {} {} {}", form_name(parameter), identity(parameter.type), parameter.rank, parameter.is_const);
  }
  if (kernel.result) text += ";" + identity(kernel.result->type);
  if (kernel.kind != Kernel::Kind::index) return text;
  for (const Requirement& requirement : kernel.requirements) text += ";" + requirement.text;
  return text;
}

// The GPU's branches may do other things than the CPU's, but C# sees one declaration.
void merge(Source& source, const Reading& reading, Diagnostics& diagnostics) {
  const auto differs = [&](const Location& at, const std::string& name) {
    diagnostics.error(Code::inconsistent_declaration, at,
                      fmt::format("'{}' is not declared alike for the CPU and the GPU; keep tests of __CUDA_ARCH__ and "
                                  "__CUDACC__ inside function bodies, after any opening calls",
                                  name));
  };
  for (std::size_t k = 0; k < std::max(source.kernels.size(), reading.kernels.size()); ++k) {
    const Kernel& kernel = k < source.kernels.size() ? source.kernels[k] : reading.kernels[k];
    if (k >= source.kernels.size() || k >= reading.kernels.size() ||
        signature(kernel) != signature(reading.kernels[k])) {
      return differs(kernel.location, kernel.name);
    }
    merge_facts(source.kernels[k], reading.kernels[k]);
  }
  for (const auto& [ours, theirs] : llvm::zip(source.definitions, reading.definitions)) {
    if (identity(ours) != identity(theirs)) return differs(ours.location, ours.name);
  }
}

void check_range(const Kernel& kernel, Diagnostics& diagnostics) {
  if (kernel.over || llvm::is_contained(shape_rules(kernel), ShapeRule::is_range)) return;
  const auto view =
      llvm::find_if(kernel.parameters, [&](const Parameter& p) { return p.rank == kernel.rank && p.use.written; });
  const auto any = llvm::find_if(kernel.parameters, [&](const Parameter& p) { return p.rank == kernel.rank; });
  const std::array<const char*, 3> extents{"count", "rows, columns", "planes, rows, columns"};
  const std::string range = any == kernel.parameters.end()
                                ? extents.at(kernel.rank - 1)
                                : (view == kernel.parameters.end() ? any : view)->name + ".shape()";
  diagnostics
      .error(Code::no_range, kernel.body,
             fmt::format("kernel '{}' subscripts no view by its index, so its range is unknown; set it with kb::over",
                         kernel.name))
      .fix_it = " kb::over(" + range + ");";
}

// nvcc compiles all device code, bound or not. What is wrong with the rest is left for it to say.
void annotate_unbound_code(Program& program) {
  Diagnostics ignored;
  const Unit quiet = program.unit.reporting_to(ignored);
  Reach rest(quiet, Dialect::cuda);
  for (const Piece& piece : program.pieces->all()) {
    for (const clang::FunctionDecl* body : piece.bodies) {
      if (is_marked(*body, "kb::global") && !piece.launches.empty()) program.cuda_code.from(*body);
      if (is_marked(*body, "kb::global") || has_annotation(*body, "kb::device") || runs_on_accelerator(*body))
        rest.from(*body);
    }
  }
  rest.annotate();
  for (const Reach* reach : {&rest, &program.index_code}) {
    for (const clang::FunctionDecl* function : reach->functions()) {
      if (const std::optional<Anchor> text = quiet.expansion(function->getSourceRange()))
        text->file->device_code.insert(text->span);
    }
  }
}

Reading import_exports(Program& program) {
  anchor_scope_changes(program.unit);
  import_index_kernels(program);
  if (program.pieces) {
    if (program.unit.source.is_amp) prepare_amp(program);
    import_bound_kernels(program);
    import_host_functions(program);
    import_setters(program);
    annotate_unbound_code(program);
    if (program.unit.side != Side::gpu) choose_cpu_text(program);
  }
  program.index_code.annotate();
  program.cuda_code.annotate();
  Reading reading{{}, program.types.take_definitions()};
  for (Imported& each : program.exports) reading.kernels.push_back(std::move(each.kernel));
  return reading;
}

// What a source holds beyond index kernels. It decides how the source is parsed.
struct Contents {
  bool is_cuda = false;
  bool has_host_code = false;
  bool is_amp = false;
};

// Only a parse shows what the headers hold. A good guess saves a second one.
Contents guess_contents(const std::string& path, const Selection& selection) {
  const auto text = llvm::MemoryBuffer::getFile(path);
  clang::LangOptions language;
  language.LineComment = 1;
  const Survey seen = text ? survey((*text)->getBuffer().str(), language) : Survey();
  return {seen.has_global, seen.has_host_code || !selection.functions.empty() || path.ends_with(".cu"), false};
}

class Analyzer {
 public:
  Analyzer(const Invocation& invocation, const Selection& selection, const std::string& path, const std::string& root,
           Diagnostics& diagnostics)
      : invocation_(invocation),
        selection_(selection),
        path_(path.starts_with('-') ? "./" + path : path),
        root_(root),
        diagnostics_(diagnostics) {}

  Source run() {
    const int errors = diagnostics_.error_count();
    std::optional<Reading> reading = read_first();
    if (!reading) return std::move(source_);
    source_.kernels = std::move(reading->kernels);
    source_.definitions = std::move(reading->definitions);

    const auto read_for_gpu = [&](unsigned architecture) {
      const bool comparable = diagnostics_.error_count() == errors;
      reading = read(Side::gpu, {"-D__CUDACC__", "-D__NVCC__", fmt::format("-D__CUDA_ARCH__={}", architecture),
                                 "-include", "kernelbind/emulation/version.h"});
      if (reading && comparable && diagnostics_.error_count() == errors) merge(source_, *reading, diagnostics_);
    };
    if (!source_.is_cuda && any(&Survey::tests_gpu)) read_for_gpu(kOldestGpu);
    if (!source_.is_cuda && any(&Survey::tests_architecture)) read_for_gpu(kFutureGpu);
    for (const Kernel& kernel : source_.kernels) {
      if (kernel.kind == Kernel::Kind::index) check_range(kernel, diagnostics_);
    }
    return std::move(source_);
  }

 private:
  // Returns whether a parse is to be thrown away, with its messages.
  using Veto = llvm::function_ref<bool(const Unit&, const Parsed&, const ClangMessages&)>;

  static constexpr int kMostMendings = 8;
  static constexpr unsigned kFutureGpu = 9990;

  bool any(bool Survey::* fact) const {
    return llvm::any_of(surveys_, [&](const Survey& survey) { return survey.*fact; });
  }

  // Empty if the parse was right about the source.
  std::optional<Contents> correct_guess(const Parsed& parsed) const {
    // Its kernels may all be in a header that only nvcc would include.
    const bool is_cuda =
        any(&Survey::has_global) || (path_.ends_with(".cu") && any(&Survey::tests_gpu) && !any(&Survey::has_our_marks));
    const bool has_host_code = any(&Survey::has_host_code) || !parsed.toolkit_includes.empty();
    const bool is_amp = parsed.preprocessor.isMacroDefined("KB_AMP");
    const bool is_wrong = is_cuda > source_.is_cuda || has_host_code > source_.has_host_code || is_amp;
    return is_wrong ? std::optional(Contents{is_cuda, true, is_amp}) : std::nullopt;
  }

  std::optional<Reading> read_first() {
    std::optional<Contents> found;
    std::optional<Reading> reading =
        read_afresh(guess_contents(path_, selection_), [&](const Unit&, const Parsed& parsed, const ClangMessages&) {
          found = correct_guess(parsed);
          return found.has_value();
        });
    if (!found) return reading;
    return found->is_amp ? read_mending(*found) : read_afresh(*found);
  }

  // Each parse may show more of what Visual Studio forgives.
  std::optional<Reading> read_mending(const Contents& contents) {
    for (int round = 0; round < kMostMendings; ++round) {
      bool has_mended = false;
      std::optional<Reading> reading =
          read_afresh(contents, [&](const Unit& unit, const Parsed&, const ClangMessages& messages) {
            return has_mended = messages.insert_missing_keywords(unit, mended_);
          });
      if (!has_mended) return reading;
    }
    return read_afresh(contents);
  }

  std::optional<Reading> read_afresh(const Contents& contents, Veto veto = {}) {
    surveys_.clear();
    source_ = {};
    source_.stem = std::filesystem::path(path_).stem().string();
    source_.is_cuda = contents.is_cuda;
    source_.has_host_code = contents.has_host_code;
    source_.is_amp = contents.is_amp;
    return read(Side::both, {}, veto);
  }

  // Empty after an error of Clang's, or a veto.
  std::optional<Reading> read(Side side, std::vector<std::string> flags, Veto veto = {}) {
    flags.emplace_back("-ferror-limit=0");
    // No guesses at the toolkit's names. nvcc lets old code get away with the rest.
    if (source_.has_host_code) {
      flags.insert(flags.end(), {"-fno-spell-checking", "-Wno-register", "-Wno-c++11-narrowing",
                                 "-Wno-writable-strings", "-Wno-reserved-user-defined-literal"});
    }
    if (source_.is_amp) flags.insert(flags.end(), {"-include", "kernelbind/amp/parts/no_posix_index.h"});
    const auto overlay =
        llvm::makeIntrusiveRefCnt<Overlay>(path_, source_.is_cuda ? instantiations(selection_) : "", mended_);
    ClangMessages messages(*overlay);
    std::optional<Reading> reading;
    bool is_vetoed = false;
    parse(invocation_, {path_, flags, source_.is_cuda, source_.has_host_code}, *overlay, messages,
          [&](const Parsed& parsed) {
            Unit unit{parsed.ast, parsed.sema, *overlay, source_, diagnostics_, invocation_.include_directory, side};
            collect_files(unit, parsed, root_, surveys_);
            is_vetoed = veto && veto(unit, parsed, messages);
            if (is_vetoed) return;
            if (side == Side::both && !source_.is_cuda && any(&Survey::tests_gpu)) unit.side = Side::cpu;
            std::optional<Pieces> pieces;
            if (source_.is_amp) messages.explain_restricted_overloads();
            if (source_.has_host_code) messages.excuse(unit, pieces.emplace(unit, parsed.tokens));
            if (messages.report(diagnostics_)) return;
            if (pieces) find_uses(unit, *pieces);
            Program program{unit, surveys_, selection_, pieces ? &*pieces : nullptr};
            reading = import_exports(program);
          });
    if (!is_vetoed) messages.report(diagnostics_);
    return reading;
  }

  const Invocation& invocation_;
  const Selection& selection_;
  std::string path_;
  const std::string& root_;
  Diagnostics& diagnostics_;
  Source source_;
  std::vector<Survey> surveys_;
  MendedFiles mended_;
};

}  // namespace

Source analyze(const Invocation& invocation, const Selection& selection, const std::string& path,
               const std::string& root, Diagnostics& diagnostics) {
  return Analyzer(invocation, selection, path, root, diagnostics).run();
}

}  // namespace kbt
