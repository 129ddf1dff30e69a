#include "model/callable.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace kbt {
namespace {

void merge(Obstacle& obstacle, const Obstacle& other) {
  if (!obstacle) obstacle = other;
}

Note about(const Parameter& parameter, const Note& why) {
  return {why.location, "'" + parameter.name + "' is not element-wise: " + why.message};
}

Note uses_texture(const Parameter& parameter) { return {parameter.location, "'" + parameter.name + "' is a texture"}; }

bool allows_in_place(const ViewUse& use) { return use.seems_elementwise || !use.not_elementwise; }

}  // namespace

std::string form_name(const Parameter& parameter) {
  constexpr std::array kNames{"",    "bins",    "texture", "texture_object", "surface_object",
                              "sum", "minimum", "maximum", "arg_minimum",    "arg_maximum"};
  if (parameter.form == Parameter::Form::texture && !parameter.is_const) return "writeonly_texture";
  return kNames.at(static_cast<std::size_t>(parameter.form));
}

bool Callable::has_reducers() const { return std::ranges::any_of(parameters, &Parameter::is_reducer); }
bool Callable::has_bins() const { return std::ranges::any_of(parameters, &Parameter::is_bins); }

void merge_facts(Callable& callable, const Callable& other) {
  callable.follows_device |= other.follows_device;
  callable.uses_position |= other.uses_position;
  callable.prints |= other.prints;
  callable.may_read_constants |= other.may_read_constants;
  callable.is_serial |= other.is_serial;
  callable.is_stateful |= other.is_stateful;
  callable.uses_default_stream |= other.uses_default_stream;
  merge(callable.has_loop, other.has_loop);
  merge(callable.may_use_local_array, other.may_use_local_array);
  for (std::size_t k = 0; k < callable.parameters.size(); ++k) {
    ViewUse& use = callable.parameters[k].use;
    const ViewUse& more = other.parameters[k].use;
    use.seems_elementwise =
        (use.seems_elementwise || more.seems_elementwise) && allows_in_place(use) && allows_in_place(more);
    use.touched |= more.touched;
    use.written |= more.written;
    use.at_index |= more.at_index;
    use.at_coordinates |= more.at_coordinates;
    use.on_every_path &= more.on_every_path;
    use.followed_axes &= more.followed_axes;
    use.discarded &= more.discarded;
    use.needs_dense |= more.needs_dense;
    use.is_small |= more.is_small;
    use.sampled |= more.sampled;
    use.fetched |= more.fetched;
    use.alignment = std::max(use.alignment, more.alignment);
    merge(use.not_elementwise, more.not_elementwise);
    merge(use.needs_upload, more.needs_upload);
    // One reading may subscript the view by i, and the other in a way that needs the whole view.
    callable.uses_position |= (use.at_index || use.at_coordinates) && use.not_elementwise;
  }
}

void assume_the_worst(Callable& callable, const Note& why, InPlace in_place) {
  callable.uses_position = true;
  callable.may_read_constants = true;
  callable.may_use_local_array = why;
  for (Parameter& parameter : callable.parameters) {
    if (parameter.rank == 0) continue;
    parameter.use.sampled = parameter.is_texture() && parameter.is_const;
    parameter.use.seems_elementwise = in_place == InPlace::as_read && allows_in_place(parameter.use);
    parameter.use.touched = true;
    parameter.use.followed_axes = 0;
    parameter.use.written |= !parameter.is_const;
    parameter.use.needs_dense = parameter.is_view();
    parameter.use.not_elementwise = why;
    parameter.use.needs_upload = why;
  }
}

std::vector<ShapeRule> shape_rules(const Callable& callable) {
  // Coordinates give the range only where nothing else does: `out[i] = in(i[0], i[1])` crops.
  const bool by_index = std::ranges::any_of(callable.parameters, [](const Parameter& p) { return p.use.at_index; });
  std::vector<ShapeRule> rules;
  for (const Parameter& parameter : callable.parameters) {
    const ViewUse& use = parameter.use;
    if (!callable.over && (by_index ? use.at_index : use.at_coordinates)) {
      rules.push_back(ShapeRule::is_range);
    } else {
      rules.push_back(use.on_every_path ? ShapeRule::covers_range : ShapeRule::none);
    }
  }
  return rules;
}

Packing packing(const Callable& callable) {
  const auto blocked = [](Note why) { return Packing{0, 0, 0, std::move(why)}; };
  Packing result;
  const Parameter* widest = nullptr;
  for (std::size_t k = 0; k < callable.parameters.size(); ++k) {
    const Parameter& parameter = callable.parameters[k];
    const ViewUse& use = parameter.use;
    if (!use.touched || parameter.is_bins()) continue;
    if (parameter.is_texture()) return blocked(uses_texture(parameter));
    if (use.not_elementwise) return blocked(about(parameter, *use.not_elementwise));
    if (!widest || parameter.type.size > widest->type.size) widest = &parameter;
    if (!use.is_overwritten()) result.loads |= std::uint64_t{1} << k;
    if (use.written) result.stores |= std::uint64_t{1} << k;
  }
  if (!widest) return blocked({callable.location, "it touches no view"});
  // A long body is limited by arithmetic, and needs its threads more than wide loads.
  if (callable.has_loop) return blocked(*callable.has_loop);
  // The widest view sets the count, so that a warp's accesses to every view stay contiguous.
  result.indices = static_cast<int>(16 / std::gcd<std::int64_t>(16, widest->type.size));
  if (result.indices * widest->type.size > 64) {
    return blocked({widest->location, "whole 16-byte words of '" + widest->name + "' would take too many registers"});
  }
  return result;
}

Packing stacking(const Callable& callable) {
  if (callable.rank == 1 || callable.has_loop || callable.has_reducers() || callable.has_bins()) return {};
  Packing result;
  for (std::size_t k = 0; k < callable.parameters.size(); ++k) {
    const Parameter& parameter = callable.parameters[k];
    const ViewUse& use = parameter.use;
    if (parameter.is_texture()) return {};
    if (use.touched && use.not_elementwise) result.indices = 4;
    if (!use.written) continue;
    // The results wait in registers: a store between two loads would keep the compiler from merging them.
    if (use.not_elementwise || parameter.type.size > 16) return {};
    if (!use.is_overwritten()) result.loads |= std::uint64_t{1} << k;
    result.stores |= std::uint64_t{1} << k;
  }
  return result;
}

Obstacle omp_simd_obstacle(const Callable& callable) {
  for (const Parameter& parameter : callable.parameters) {
    const ViewUse& use = parameter.use;
    if (parameter.is_texture()) return uses_texture(parameter);
    if (use.written && use.not_elementwise) return about(parameter, *use.not_elementwise);
  }
  return callable.may_use_local_array;
}

bool may_alias(const Callable& callable) {
  for (const Parameter& a : callable.parameters) {
    for (const Parameter& b : callable.parameters) {
      if (&a != &b && a.use.written && a.use.is_elementwise() && b.use.is_elementwise() && a.type.size == b.type.size) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace kbt
