// Records what the walk over a kernel finds, in its parameters' ViewUse.
#pragma once

#include <bitset>
#include <cstdint>

#include "analysis/device/reach.h"
#include "analysis/index/roles.h"

namespace kbt {

// What the surrounding expression does with an object.
enum class Use {
  none,
  read,
  assign,
  assign_part,
  modify,
  escape,        // Its address may be kept.
  escape_const,  // Its address may be kept, as a pointer or a reference to const.
};

// What is true on every path to a point. Bit k is for parameter k.
struct Path {
  std::uint64_t named = 0;                         // v[i] was evaluated.
  std::uint64_t assigned = 0;                      // All of v[i] was assigned.
  std::bitset<std::size_t{64} * 9> followed = {};  // Nine bits for each, as in ViewUse::followed_axes.

  static Path unreachable() { return {~std::uint64_t{0}, ~std::uint64_t{0}, ~decltype(followed)()}; }
  // Keeps what holds on both paths, where either may have been taken.
  void join(const Path& other) { *this = {named & other.named, assigned & other.assigned, followed & other.followed}; }
  // Keeps what holds on either path, where both were taken.
  void add(const Path& other) { *this = {named | other.named, assigned | other.assigned, followed | other.followed}; }
};

class Findings {
 public:
  Findings(const Unit& unit, Callable& kernel, const Reached& reached)
      : unit_(unit), kernel_(kernel), reached_(reached) {}

  // What is found inside a library's function is said to be at the user's last call.
  void note_call(clang::SourceLocation at);
  void use_position() { kernel_.uses_position = true; }
  void name_own_element(int view, const Roles::Match& match, Path& path, clang::SourceLocation at);
  void use_own_element(int view, Use use, Path& path, clang::SourceLocation at);
  void use_other_element(int view, Use use, const Variation& subscript, clang::SourceLocation at);
  // On a GPU, reading a texel that the launch has written is undefined. So a call may pass one texture for both reading
  // and writing only if every read comes first.
  void order_texel_access(int texture, bool writes, bool may_repeat, clang::SourceLocation at);
  void sample(int texture, clang::SourceLocation at);
  void use_data(int view, clang::QualType type, clang::SourceLocation at);
  void iterate(int view, clang::QualType type, clang::SourceLocation at);
  // The kernel takes the row that its index is in.
  void take_own_row(int view);
  // The view itself goes where we cannot follow. `type` is what it is there.
  void escape(int view, clang::QualType type, clang::SourceLocation at);
  void finish(const Path& exit, clang::SourceLocation end);

 private:
  ViewUse& touch(int view, Use use);
  void block(Obstacle& obstacle, clang::SourceLocation at, std::string why) const;

  const Unit& unit_;
  Callable& kernel_;
  const Reached& reached_;
  clang::SourceLocation users_call_;
  bool has_written_texel_ = false;
  std::uint64_t own_rows_ = 0;  // Bit k is for parameter k.
};

}  // namespace kbt
