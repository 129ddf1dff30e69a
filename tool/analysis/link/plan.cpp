#include "analysis/link/plan.h"

#include <fmt/format.h>
#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace kbt {
namespace {

// A source's position, and that of a node in its graph.
using NodeId = std::pair<std::size_t, int>;

class Definitions {
 public:
  explicit Definitions(std::span<const Source> sources) : sources_(sources) {
    for (std::size_t k = 0; k < sources.size(); ++k) {
      for (const auto& [key, symbol] : sources[k].symbols.defined) by_key_[key].push_back(k);
    }
  }

  // The positions of the sources that define a key.
  llvm::ArrayRef<std::size_t> of(const std::string& key) const {
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? llvm::ArrayRef<std::size_t>() : llvm::ArrayRef(found->second);
  }

  const Symbols::Symbol& symbol(std::size_t source, const std::string& key) const {
    return sources_[source].symbols.defined.at(key);
  }

  // Visits the nodes that these lead to, in any source, and each need on the way that some source meets.
  void walk(llvm::ArrayRef<NodeId> starts, llvm::function_ref<void(const Symbols::Node&)> visit,
            llvm::function_ref<void(std::size_t source, const std::string& key)> cross) const {
    llvm::SetVector<NodeId> found(starts.begin(), starts.end());
    for (std::size_t k = 0; k < found.size(); ++k) {
      const auto [source, position] = found[k];
      if (position < 0) continue;
      const Symbols::Node& node = sources_[source].symbols.nodes[position];
      visit(node);
      for (const int used : node.uses) found.insert({source, used});
      for (const std::string& key : node.needs) {
        if (of(key).empty()) continue;
        cross(source, key);
        found.insert({of(key).front(), symbol(of(key).front(), key).node});
      }
    }
  }

  Demands demands_below(NodeId start) const {
    Demands demands;
    walk(start, [&](const Symbols::Node& node) { demands |= node.demands; }, [](std::size_t, const std::string&) {});
    return demands;
  }

  const std::map<std::string, std::vector<std::size_t>>& all() const { return by_key_; }

 private:
  std::span<const Source> sources_;
  std::map<std::string, std::vector<std::size_t>> by_key_;
};

// IntEqClasses leads each class by its smallest member.
std::vector<std::size_t> leaders_of(const llvm::IntEqClasses& classes, std::size_t count) {
  std::vector<std::size_t> leaders(count);
  for (std::size_t k = 0; k < count; ++k) leaders[k] = classes.findLeader(k);
  return leaders;
}

// Calls `visit` for each two definitions of one symbol that would meet in a namespace. Each source has its own device
// functions and variables, so those do not count.
void each_clash(const Definitions& definitions, const llvm::IntEqClasses& groups,
                llvm::function_ref<void(const Symbols::Symbol& first, const Symbols::Symbol& second)> visit) {
  for (const auto& [key, sources] : definitions.all()) {
    std::map<unsigned, const Symbols::Symbol*> first_of_group;
    for (const std::size_t source : sources) {
      const Symbols::Symbol& symbol = definitions.symbol(source, key);
      if (symbol.is_device || symbol.is_instance) continue;
      const auto [first, fresh] = first_of_group.try_emplace(groups.findLeader(source), &symbol);
      if (!fresh) visit(*first->second, symbol);
    }
  }
}

// Reports a C function that is defined with other types than it is declared with. C would link the two by their name,
// but generated code gives them C++ names.
void report_other_types(std::span<const Source> sources, const std::string& key, const Symbols::Symbol& wanted,
                        Diagnostics& diagnostics) {
  for (const Source& source : sources) {
    for (const auto& [other_key, symbol] : source.symbols.defined) {
      if (symbol.name != wanted.name) continue;
      diagnostics
          .error(Code::undefined_function, wanted.location,
                 fmt::format("this declares '{}', but what is defined is '{}'; declare it in that way", key, other_key))
          .note(symbol.location, "it is defined here");
      return;
    }
  }
}

class Planner {
 public:
  explicit Planner(std::span<const Source> sources)
      : sources_(sources), definitions_(sources), groups_(sources.size()), links_(sources.size()) {}

  Plan run(Diagnostics& diagnostics) {
    link_what_runs(diagnostics);
    each_clash(definitions_, groups_, [&](const Symbols::Symbol& first, const Symbols::Symbol& second) {
      diagnostics
          .error(Code::duplicate_definition, second.location,
                 fmt::format("'{}' is defined in two sources that are linked with each other; make one static, or "
                             "leave a source out",
                             second.name))
          .note(first.location, "the other definition is here");
    });
    link_the_rest();
    std::vector<std::size_t> leaders = leaders_of(groups_, sources_.size());
    std::map<std::size_t, int> with_kernels;
    for (const auto& [source, leader] : llvm::zip(sources_, leaders))
      with_kernels[leader] += static_cast<int>(source.symbols.has_device_code);
    for (const auto& [source, leader, links] : llvm::zip(sources_, leaders, links_))
      links.has_neighbours_with_kernels = source.symbols.has_device_code && with_kernels[leader] > 1;
    return {std::move(links_), std::move(leaders)};
  }

 private:
  void provide(std::size_t source, const std::string& key) {
    const std::size_t provider = definitions_.of(key).front();
    if (!links_[source].provided.contains(key))
      links_[source].provided[key] = definitions_.demands_below({provider, definitions_.symbol(provider, key).node});
  }

  void link_what_runs(Diagnostics& diagnostics) {
    std::vector<NodeId> roots;
    for (std::size_t k = 0; k < sources_.size(); ++k) {
      for (const int root : sources_[k].symbols.roots) roots.emplace_back(k, root);
    }
    std::set<std::string> unmet;
    definitions_.walk(
        roots, [&](const Symbols::Node& node) { unmet.insert(node.needs.begin(), node.needs.end()); },
        [&](std::size_t source, const std::string& key) {
          provide(source, key);
          links_[definitions_.of(key).front()].needed.insert(key);
          for (const std::size_t provider : definitions_.of(key)) groups_.join(source, provider);
        });
    for (const Source& source : sources_) {
      for (const auto& [key, symbol] : source.symbols.undefined) {
        if (symbol.has_c_name && unmet.contains(key) && definitions_.of(key).empty())
          report_other_types(sources_, key, symbol, diagnostics);
      }
    }
  }

  // The GPU's text also has the code that no export reaches, and Windows' linker wants that to be whole too.
  void link_the_rest() {
    for (std::size_t source = 0; source < sources_.size(); ++source) {
      for (const auto& [key, symbol] : sources_[source].symbols.undefined) {
        if (definitions_.of(key).empty()) continue;
        const std::size_t provider = definitions_.of(key).front();
        if (groups_.findLeader(source) != groups_.findLeader(provider) && !can_join(source, provider)) continue;
        groups_.join(source, provider);
        provide(source, key);
      }
    }
  }

  bool can_join(std::size_t a, std::size_t b) const {
    llvm::IntEqClasses trial = groups_;
    trial.join(a, b);
    bool has_clash = false;
    each_clash(definitions_, trial, [&](const Symbols::Symbol&, const Symbols::Symbol&) { has_clash = true; });
    return !has_clash;
  }

  std::span<const Source> sources_;
  Definitions definitions_;
  llvm::IntEqClasses groups_;
  std::vector<Links> links_;
};

}  // namespace

std::vector<std::size_t> find_joins(std::span<const Source> sources) {
  const Definitions definitions(sources);
  llvm::IntEqClasses joined(sources.size());
  for (std::size_t source = 0; source < sources.size(); ++source) {
    for (const auto& [key, symbol] : sources[source].symbols.undefined) {
      for (const std::size_t provider : definitions.of(key)) {
        if (symbol.is_device || definitions.symbol(provider, key).is_device) joined.join(source, provider);
      }
    }
  }
  return leaders_of(joined, sources.size());
}

Plan plan_links(std::span<const Source> sources, Diagnostics& diagnostics) { return Planner(sources).run(diagnostics); }

Demands demands_below(std::span<const Source> sources, std::size_t source, int node) {
  return Definitions(sources).demands_below({source, node});
}

}  // namespace kbt
