#include "model/shared_starts.h"

#include <algorithm>
#include <map>

namespace kbt {
namespace {

// A node of a trie of starts.
struct Start {
  std::size_t sources = 0;  // How many begin with it.
  std::map<std::string, std::size_t> longer;
};

}  // namespace

std::vector<std::size_t> shared_lengths(const std::vector<std::vector<std::string>>& starts) {
  std::vector<Start> trie(1);
  std::vector<std::vector<std::size_t>> paths;
  for (const std::vector<std::string>& pieces : starts) {
    std::vector<std::size_t>& path = paths.emplace_back();
    for (const std::string& piece : pieces) {
      path.push_back(trie[path.empty() ? 0 : path.back()].longer.try_emplace(piece, trie.size()).first->second);
      if (path.back() == trie.size()) trie.emplace_back();
      ++trie[path.back()].sources;
    }
  }

  // Precompiling costs nearly two parses. Each longer start repeats that work for the shorter one, so it needs the
  // square root of its group: 100 sources then get about 10 precompiled headers at worst.
  constexpr std::size_t kFewestSources = 3;
  std::vector<std::size_t> lengths;
  lengths.reserve(paths.size());
  for (const std::vector<std::size_t>& path : paths) {
    lengths.push_back(static_cast<std::size_t>(std::ranges::count_if(path, [&](std::size_t node) {
      const std::size_t sources = trie[node].sources;
      return sources >= kFewestSources && sources * sources >= trie[path.front()].sources;
    })));
  }
  return lengths;
}

}  // namespace kbt
