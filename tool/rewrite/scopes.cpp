#include "rewrite/scopes.h"

namespace kbt {
namespace {

using Kind = Landmark::Kind;

// From #if to #endif.
struct Group {
  bool at_top_level = true;
  bool has_include = false;
  bool has_code = false;

  // The branches of such a group each open and close the namespace. Any other group lies wholly inside it.
  bool is_boundary() const { return at_top_level && has_include; }
};

// The group of each #if, #else and #endif, by the landmark's position.
std::vector<Group> find_groups(const std::vector<Landmark>& landmarks) {
  std::vector<Group> groups(landmarks.size());
  std::vector<std::vector<std::size_t>> open;
  for (std::size_t k = 0; k < landmarks.size(); ++k) {
    const Landmark& landmark = landmarks[k];
    if (landmark.kind == Kind::if_) open.emplace_back();
    for (const std::vector<std::size_t>& directives : open) {
      Group& group = groups[directives.empty() ? k : directives.front()];
      group.has_include |= landmark.kind == Kind::include && landmark.at_top_level;
      group.has_code |= landmark.kind == Kind::code;
    }
    if (landmark.kind != Kind::if_ && landmark.kind != Kind::else_ && landmark.kind != Kind::endif) continue;
    open.back().push_back(k);
    Group& group = groups[open.back().front()];
    group.at_top_level &= landmark.at_top_level;
    if (landmark.kind != Kind::endif) continue;
    for (const std::size_t directive : open.back()) groups[directive] = group;
    open.pop_back();
  }
  return groups;
}

}  // namespace

std::vector<TextEdit> scope_edits(const SourceFile& file, const std::string& name) {
  std::vector<TextEdit> edits;
  const auto enter = [&](unsigned at) {
    edits.push_back({point(at), TextEdit::Order::enter_scope, "\ninline namespace " + name + " {\n"});
  };
  const auto leave = [&](unsigned at) {
    edits.push_back({point(at), TextEdit::Order::leave_scope, "}  // namespace " + name + "\n"});
  };
  bool inside = false;
  const auto be = [&](bool wanted, unsigned at) {
    if (wanted != inside) wanted ? enter(at) : leave(at);
    inside = wanted;
  };

  const std::vector<Group> groups = find_groups(file.landmarks);
  int plain_groups = 0;
  for (std::size_t k = 0; k < file.landmarks.size(); ++k) {
    const Landmark& landmark = file.landmarks[k];
    const unsigned at = landmark.span.begin;
    if (landmark.kind == Kind::pragma_once) continue;
    if (landmark.kind == Kind::code) {
      be(true, at);
    } else if (landmark.kind == Kind::include) {
      if (plain_groups == 0 && landmark.at_top_level) be(false, at);
    } else if (plain_groups == 0 && groups[k].is_boundary()) {
      be(false, at);
    } else if (landmark.kind == Kind::if_) {
      if (plain_groups++ == 0 && (groups[k].has_code || groups[k].has_include)) be(true, at);
    } else if (landmark.kind == Kind::endif) {
      --plain_groups;
    }
  }
  be(false, static_cast<unsigned>(file.text.size()));

  for (const Span span : file.spans_of<edit::GlobalDeclaration>()) {
    edits.push_back({point(span.begin), TextEdit::Order::before_global, "}  // namespace " + name + "\n"});
    edits.push_back({point(span.end), TextEdit::Order::after_global, "inline namespace " + name + " {\n"});
  }
  return edits;
}

}  // namespace kbt
