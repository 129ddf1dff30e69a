#include "analysis/library.h"

#include <llvm/ADT/StringExtras.h>

#include <deque>
#include <filesystem>

#include "analysis/analyze.h"
#include "analysis/link/join.h"
#include "analysis/link/plan.h"
#include "model/shared_starts.h"
#include "parse/shared_headers.h"

namespace kbt {
namespace {

// How the source is parsed, and then each #include line with which it starts.
std::vector<std::string> start_of(const Invocation& invocation, const std::string& path) {
  std::vector<std::string> pieces{fmt::format("{}\n{}\n{}", llvm::sys::path::parent_path(path).str(),
                                              llvm::join(invocation.source_flags, "\n"),
                                              llvm::join(invocation.prelude, "\n"))};
  Overlay overlay(path, "", {});
  if (const auto text = overlay.getBufferForFile(path)) {
    for (IncludeLine& line : leading_includes((*text)->getBuffer())) pieces.push_back(std::move(line.text));
  }
  return pieces;
}

class LibraryAnalysis {
 public:
  LibraryAnalysis(const Invocation& invocation, const Selection& selection, const std::vector<SourceSettings>& settings,
                  const std::string& root)
      : settings_(settings), sources_(settings.size()), links_(settings.size()), messages_(settings.size()) {
    std::vector<std::vector<std::string>> starts;
    for (const SourceSettings& each : settings) {
      Invocation& own = invocations_.emplace_back(invocation);
      own.source_flags = each.flags;
      own.prelude.insert(own.prelude.begin(), each.macros.begin(), each.macros.end());
      for (const std::string& header : each.forced_includes) own.prelude.push_back("#include \"" + header + '"');
      starts.push_back(start_of(own, each.path));
    }
    for (const auto& [each, own, length] : llvm::zip(settings, invocations_, shared_lengths(starts))) {
      if (length > 0) {
        own.shared_headers = &shared_headers_;
        own.shared_includes = length - 1;
      }
      // Clang would take a path that starts with a dash for a flag.
      alone_.push_back(prepare({own, selection, each.path.starts_with('-') ? "./" + each.path : each.path, root},
                               general_messages_));
      inputs_.push_back(std::make_unique<Input>(alone_.back()));
      members_.push_back({members_.size()});
    }
  }

  std::vector<Source> run(Diagnostics& diagnostics) {
    for (std::size_t k = 0; k < sources_.size(); ++k) read(k);
    if (sources_.size() > 1) link();
    follow_the_device();
    std::vector<Diagnostic> all = general_messages_.distinct();
    for (const Diagnostics& each : messages_) llvm::append_range(all, each.distinct());
    // What seems to have no definition may have one in a source that does not compile.
    const bool is_any_broken = llvm::any_of(
        all, [](const Diagnostic& each) { return each.code == Code::clang && each.severity == Severity::error; });
    for (Diagnostic& diagnostic : all) {
      if (!is_any_broken || diagnostic.code != Code::undefined_function) diagnostics.add(std::move(diagnostic));
    }
    return std::move(sources_);
  }

 private:
  void read(std::size_t position) {
    messages_[position] = {};
    Source& source = sources_[position] = analyze(*inputs_[position], links_[position], messages_[position]);
    source.stem = settings_[position].stem;
    source.macros = settings_[position].macros;
    source.group = position;
  }

  // A source that is read again may show more, so this goes on until the plan holds.
  void link() {
    constexpr int kMostRounds = 16;
    Diagnostics found;
    for (int round = 0; round < kMostRounds; ++round) {
      if (join_what_shares_device_code()) continue;
      const Plan plan = plan_links(sources_, found = {});
      const bool holds = plan.links == links_;
      for (std::size_t k = 0; k < sources_.size(); ++k) {
        if (std::exchange(links_[k], plan.links[k]) != plan.links[k]) read(k);
        sources_[k].group = plan.groups[k];
      }
      if (holds) break;
    }
    for (Diagnostic& diagnostic : found.distinct()) general_messages_.add(std::move(diagnostic));
  }

  // Returns whether anything was joined. The first source gets the code of all, and the others are left empty.
  bool join_what_shares_device_code() {
    std::set<std::string> linked_names;
    for (const Source& source : sources_) {
      for (const auto& [key, symbol] : source.symbols.undefined) linked_names.insert(symbol.name);
    }
    const std::vector<std::size_t> leaders = find_joins(sources_);
    std::set<std::size_t> grown;
    for (std::size_t k = 0; k < sources_.size(); ++k) {
      if (leaders[k] == k) continue;
      grown.insert(leaders[k]);
      llvm::append_range(members_[leaders[k]], std::exchange(members_[k], {}));
      Source empty;
      empty.stem = sources_[k].stem;
      empty.files.emplace_back().name = sources_[k].files.front().name;
      empty.files.back().path = sources_[k].files.front().path;
      empty.joined_into = sources_[leaders[k]].stem;
      sources_[k] = std::move(empty);
      messages_[k] = {};
      links_[k] = {};
    }
    for (const std::size_t leader : grown) {
      std::vector<Input> members;
      for (const std::size_t member : llvm::reverse(members_[leader])) members.push_back(alone_[member]);
      inputs_[leader] = std::make_unique<Input>(join(members, linked_names, general_messages_));
      read(leader);
    }
    return !grown.empty();
  }

  // Each back end has its own copy of the sources' variables. So if one hand-written export needs the library's device,
  // all of them run on it.
  void follow_the_device() {
    Demands at_load;
    for (std::size_t k = 0; k < sources_.size(); ++k) {
      if (sources_[k].dll_main < 0) continue;
      const Demands demands = demands_below(sources_, k, sources_[k].dll_main);
      sources_[k].has_dll_main_for_cpu = !demands.not_compiled;
      at_load |= demands;
    }
    std::vector<Callable*> exports;
    bool has_stateful_function = false;
    for (Source& source : sources_) {
      for (Callable& callable : source.callables) {
        if (callable.kind == Callable::Kind::hand_written) exports.push_back(&callable);
        has_stateful_function |= callable.kind == Callable::Kind::host && callable.is_stateful;
      }
    }
    for (Callable* callable : exports) callable->follows_device |= callable->shares_state &= has_stateful_function;
    const bool any = at_load.uses_device || llvm::any_of(exports, std::mem_fn(&Callable::follows_device));
    for (Callable* callable : exports) {
      callable->follows_device = any;
      if (!callable->gpu_only) callable->gpu_only = at_load.not_compiled ? at_load.not_compiled : at_load.not_emulated;
    }
  }

  const std::vector<SourceSettings>& settings_;
  SharedHeaders shared_headers_;
  std::deque<Invocation> invocations_;
  std::vector<Input> alone_;
  // Each of these has an element for each source.
  std::vector<std::unique_ptr<Input>> inputs_;     // Each includes the sources that have been joined to it.
  std::vector<std::vector<std::size_t>> members_;  // Its own position, and then those of the joined sources.
  std::vector<Source> sources_;
  std::vector<Links> links_;
  std::vector<Diagnostics> messages_;  // The diagnostics of its last analysis.
  Diagnostics general_messages_;
};

bool has_exports(const std::vector<Source>& sources) {
  return llvm::any_of(sources, [](const Source& source) { return !source.callables.empty(); });
}

}  // namespace

std::vector<Source> analyze_library(const Invocation& invocation, const Selection& selection,
                                    const std::vector<SourceSettings>& sources, const std::string& root,
                                    Diagnostics& diagnostics) {
  Diagnostics found;
  std::vector<Source> result = LibraryAnalysis(invocation, selection, sources, root).run(found);
  // A project for Linux marks nothing, as its linker exports everything. On Windows a definition that is declared
  // dllimport is exported too.
  const auto has_c_function = [](const Source& source) { return source.has_c_functions; };
  if (found.error_count() == 0 && !has_exports(result) && llvm::any_of(result, has_c_function)) {
    Selection wider = selection;
    wider.all_c_functions = true;
    result = LibraryAnalysis(invocation, wider, sources, root).run(found = {});
  }
  for (Diagnostic& diagnostic : found.distinct()) diagnostics.add(std::move(diagnostic));
  return result;
}

}  // namespace kbt
