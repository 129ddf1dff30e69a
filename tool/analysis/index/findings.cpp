#include "analysis/index/findings.h"

namespace kbt {

using namespace clang;

namespace {

std::uint64_t bit(int view) { return std::uint64_t{1} << view; }

Use use_through(QualType view) {
  const auto* specialization = as_kb(view, "view");
  return specialization && specialization->getTemplateArgs()[0].getAsType().isConstQualified() ? Use::escape_const
                                                                                               : Use::escape;
}

}  // namespace

void Findings::block(Obstacle& obstacle, SourceLocation at, std::string why) const {
  const bool is_in_library = !unit_.file_at(unit_.sources().getFileLoc(at)) && users_call_.isValid();
  if (!obstacle) obstacle = Note{unit_.locate(is_in_library ? users_call_ : at), std::move(why)};
}

void Findings::note_call(SourceLocation at) {
  if (unit_.file_at(unit_.sources().getFileLoc(at))) users_call_ = at;
}

ViewUse& Findings::touch(int view, Use use) {
  Parameter& parameter = kernel_.parameters[view];
  parameter.use.touched = true;
  const bool const_holds = !reached_.const_write || !parameter.is_view();
  const bool is_protected = const_holds && (parameter.is_const || use == Use::escape_const);
  parameter.use.written |= use != Use::none && use != Use::read && !is_protected;
  return parameter.use;
}

void Findings::name_own_element(int view, const Roles::Match& match, Path& path, SourceLocation at) {
  ViewUse& found = touch(view, Use::none);
  found.at_index |= match.at_index;
  found.at_coordinates |= match.at_coordinates;
  path.named |= bit(view);
  if (!match.exact)
    block(found.not_elementwise, at, "the index was narrowed to 32 bits; keep it in 'auto' or std::int64_t");
}

void Findings::use_own_element(int view, Use use, Path& path, SourceLocation at) {
  ViewUse& found = touch(view, use);
  if (use == Use::escape || use == Use::escape_const)
    block(found.not_elementwise, at, "the address of an element is taken");
  if (use == Use::assign) path.assigned |= bit(view);
  if (use != Use::none && (path.assigned & bit(view)) == 0) {
    block(
        found.needs_upload, at,
        use == Use::assign_part ? "only part of the element is assigned" : "the element is used before it is assigned");
  }
}

void Findings::use_other_element(int view, Use use, const Variation& subscript, SourceLocation at) {
  block(touch(view, use).not_elementwise, at, "it is subscripted by something other than the index");
  if (use != Use::modify || !subscript.known || subscript.axes == (1U << kernel_.rank) - 1) return;
  unit_.diagnostics.warning(
      Code::race, unit_.locate(at),
      fmt::format("several indices may update this element of '{}' at once, and lose each other's updates; use {} "
                  "or its like (if no two can, write 'x = x + y')",
                  kernel_.parameters[view].name,
                  kernel_.is_from_csharp ? "Interlocked.Add, Offload.AtomicAdd" : "atomicAdd"));
}

void Findings::order_texel_access(int texture, bool writes, bool may_repeat, SourceLocation at) {
  if (writes ? may_repeat : has_written_texel_)
    block(touch(texture, Use::none).not_elementwise, at, "a texel may be read after one is written");
  has_written_texel_ |= writes;
}

void Findings::sample(int texture, SourceLocation at) {
  ViewUse& found = touch(texture, Use::read);
  found.sampled = true;
  block(found.not_elementwise, at, "it is sampled");
}

void Findings::use_data(int view, QualType type, SourceLocation at) {
  ViewUse& found = touch(view, use_through(type));
  // A row is dense by itself.
  found.needs_dense |= kernel_.parameters[view].rank == 1 || rank_of(*as_kb(type, "view")) > 1;
  block(found.not_elementwise, at, "its data() is used");
}

void Findings::iterate(int view, QualType type, SourceLocation at) {
  block(touch(view, use_through(type)).not_elementwise, at, "the kernel goes through its elements");
}

void Findings::take_own_row(int view) { own_rows_ |= bit(view); }

void Findings::escape(int view, QualType type, SourceLocation at) {
  ViewUse& found = touch(view, use_through(type));
  const Parameter& parameter = kernel_.parameters[view];
  found.needs_dense |= reached_.uses_data && parameter.is_view();
  found.sampled |= parameter.is_texture() && parameter.is_const;
  block(found.not_elementwise, at, "the view is stored, or passed on where its uses cannot be followed");
}

void Findings::finish(const Path& exit, SourceLocation end) {
  for (int view = 0; view < static_cast<int>(kernel_.parameters.size()); ++view) {
    ViewUse& found = kernel_.parameters[view].use;
    const bool at_own = found.at_index || found.at_coordinates;
    found.on_every_path = at_own && (exit.named & bit(view)) != 0;
    // An exit that no path reaches has every bit.
    for (std::size_t k = 0; k < 9 && !exit.followed.all() && kernel_.parameters[view].is_view(); ++k)
      found.followed_axes |= unsigned{exit.followed[view * std::size_t{9} + k]} << k;
    if ((exit.assigned & bit(view)) == 0 || !found.written)
      block(found.needs_upload, end, "some path ends without assigning the element");
    if ((at_own || (own_rows_ & bit(view)) != 0) && found.not_elementwise) use_position();
  }
}

}  // namespace kbt
