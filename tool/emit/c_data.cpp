#include "emit/c_data.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "abi/type_names.h"
#include "emit/c_types.h"
#include "emit/source_data.h"
#include "rewrite/inline_source.h"

namespace kbt {
namespace {

// The oldest ABI version that has all that this library uses. Textures, reducers and C++ AMP came with version 2.
int abi_version(const Interface& interface) {
  const auto is_newer = [](const Parameter& parameter) { return parameter.form != Parameter::Form::plain; };
  const auto has_newer = [&](const Export& entry) {
    return entry.source->is_amp || std::ranges::any_of(entry.callable->parameters, is_newer);
  };
  return std::ranges::any_of(interface.exports, has_newer) ? 2 : 1;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator, std::string_view none) {
  return parts.empty() ? std::string(none) : fmt::to_string(fmt::join(parts, separator));
}

Json function_data(const Function& function, const Callable& callable, const Interface& interface) {
  std::vector<std::string> parameters;
  parameters.reserve(function.slots.size());
  for (const Slot& slot : function.slots) parameters.push_back(c_type(slot, callable, interface) + " " + slot.name);
  return {{"symbol", function.symbol}, {"parameters", join(parameters, ", ", "void")}};
}

std::string flags(std::initializer_list<std::pair<bool, const char*>> candidates, unsigned followed_axes = 0) {
  std::vector<std::string> names;
  for (const auto& [is_set, name] : candidates) {
    if (is_set) names.emplace_back(name);
  }
  for (int bit = 0; bit < 9; ++bit) {
    if ((followed_axes >> bit & 1) != 0) names.push_back(fmt::format("KB_VIEW_FOLLOWS({}, {})", bit / 3, bit % 3));
  }
  return join(names, " | ", "0");
}

std::int64_t size_of(Scalar scalar) {
  constexpr std::array kSizes{1, 1, 1, 2, 2, 4, 4, 8, 8, 8, 8, 2, 2, 4, 8};
  return kSizes.at(static_cast<std::size_t>(scalar));
}

Json parameter_data(const Parameter& parameter, ShapeRule rule) {
  const ViewUse& use = parameter.use;
  const bool is_pointer_sized = parameter.type.kind == Type::Kind::scalar &&
                                (parameter.type.scalar == Scalar::isize || parameter.type.scalar == Scalar::usize);
  const std::int64_t alignment =
      parameter.is_reducer() ? size_of(parameter.type.scalar) : std::max(parameter.type.alignment, use.alignment);
  using Form = Parameter::Form;
  const bool has_number =
      parameter.is_reducer() || parameter.is_bins() || (parameter.is_texture() && parameter.rank > 0);
  return {
      {"name", quote(parameter.name)},
      {"rank", parameter.is_reducer() ? 1 : parameter.rank},
      {"size", is_pointer_sized ? "sizeof(void*)" : std::to_string(parameter.type.size)},
      {"alignment", is_pointer_sized && use.alignment == 0 ? "alignof(void*)" : std::to_string(alignment)},
      {"is_texture", parameter.is_texture()},
      {"channels", parameter.type.components},
      {"flags", flags({{parameter.is_texture(), "KB_TEXTURE"},
                       {parameter.form == Form::texture, "KB_TEXTURE_TYPED"},
                       {parameter.form == Form::surface_object, "KB_TEXTURE_SURFACE"},
                       {use.sampled, "KB_TEXTURE_SAMPLED"},
                       {use.fetched, "KB_TEXTURE_FETCHED"},
                       {parameter.form == Form::sum, "KB_REDUCER_SUM"},
                       {parameter.form == Form::minimum || parameter.form == Form::arg_minimum, "KB_REDUCER_MINIMUM"},
                       {parameter.form == Form::maximum || parameter.form == Form::arg_maximum, "KB_REDUCER_MAXIMUM"},
                       {parameter.is_arg_reducer(), "KB_REDUCER_INDEXED"},
                       {parameter.is_bins(), "KB_VIEW_BINS"},
                       {has_number && is_signed_integer(parameter.type.scalar), "KB_NUMBER_SIGNED"},
                       {has_number && parameter.type.scalar >= Scalar::f16, "KB_NUMBER_FLOAT"},
                       {use.written || parameter.is_reducer(), "KB_VIEW_WRITTEN"},
                       {use.is_elementwise(), "KB_VIEW_ELEMENTWISE"},
                       {use.seems_elementwise, "KB_VIEW_IN_PLACE"},
                       {use.is_overwritten(), "KB_VIEW_OVERWRITTEN"},
                       {use.discarded, "KB_VIEW_DISCARDED"},
                       {rule == ShapeRule::is_range, "KB_VIEW_IS_RANGE"},
                       {rule == ShapeRule::covers_range, "KB_VIEW_COVERS_RANGE"},
                       {use.needs_dense, "KB_VIEW_DENSE"},
                       {use.is_small, "KB_VIEW_SMALL"},
                       {(parameter.is_view() || parameter.is_texture()) && !use.touched, "KB_VIEW_SHAPE_ONLY"}},
                      rule == ShapeRule::none ? use.followed_axes : 0)}};
}

// Adds the argument lists of an export's two C functions: `forwarded`, with which LIB_name calls LIB_name_on, and
// `arguments`, with which that calls kb_run.
void add_calls(Json& data, const Export& entry) {
  data["host_views"] = Json::array();
  data["bools"] = Json::array();
  std::vector<std::string> forwarded{"nullptr"};
  data["waits_on"] = "&kb_description";
  std::vector<std::string> arguments(entry.callable->parameters.size());
  std::vector<std::string> last;
  for (const Slot& slot : entry.on_host.slots) {
    if (slot.kind == Slot::Kind::config || slot.kind == Slot::Kind::result) {
      forwarded.push_back(last.emplace_back(slot.name));
      continue;
    }
    if (slot.kind == Slot::Kind::extent) {
      data["host_views"].back()["arguments"].get_ref<std::string&>() += ", " + slot.name;
      continue;
    }
    const bool is_view = slot.kind == Slot::Kind::elements || slot.kind == Slot::Kind::reduced;
    const Type& type = entry.callable->parameters[slot.parameter].type;
    if (is_view) data["host_views"].push_back({{"name", "kb_view_" + slot.name}, {"arguments", slot.name}});
    if (slot.kind == Slot::Kind::reduced) data["host_views"].back()["arguments"] = slot.name + ", int64_t{1}";
    if (slot.kind == Slot::Kind::texture) data["waits_on"] = slot.name;
    const bool is_value = slot.kind == Slot::Kind::value || slot.kind == Slot::Kind::raw;
    if (is_value && type.scalar == Scalar::boolean && entry.callable->parameters[slot.parameter].pointers == 0)
      data["bools"].push_back(slot.name);
    forwarded.push_back((is_view ? "&kb_view_" : "") + slot.name);
    arguments[slot.parameter] = (is_value || slot.kind == Slot::Kind::texture ? "&" : "") + slot.name;
  }
  if (entry.is(Callable::Kind::hand_written) && entry.callable->result) last.emplace_back("&kb_result");
  // Except for an index kernel, kb_run expects one argument after the parameters, even if it is unused.
  if (last.empty() && !entry.is(Callable::Kind::index)) last.emplace_back("nullptr");
  arguments.insert(arguments.end(), last.begin(), last.end());
  if (!entry.is(Callable::Kind::hand_written)) data["stream"] = entry.on_stream.slots.front().name;
  data["forwarded"] = join(forwarded, ", ", "");
  data["arguments"] = join(arguments, ", ", "nullptr");
}

// Why a kernel is GPU-only, as an expression.
std::string gpu_only_field(const Callable& callable) {
  if (callable.gpu_only) return quote(with_place(*callable.gpu_only));
  return callable.needs_lanes ? "KB_WITHOUT_LANES(" + quote(with_place(*callable.needs_lanes)) + ")" : "nullptr";
}

Json export_data(const Export& entry, const Interface& interface) {
  constexpr std::array kKinds{"INDEX", "BLOCKS", "HOST", "HAND_WRITTEN", "SETTER"};
  const Callable& callable = *entry.callable;
  const bool is_setter = entry.is(Callable::Kind::setter);
  const bool ignores_setters =
      (entry.is(Callable::Kind::index) || entry.is(Callable::Kind::global)) && !callable.may_read_constants &&
      std::ranges::any_of(interface.exports, [](const Export& other) { return other.is(Callable::Kind::setter); });
  Json data{
      {"id", entry.id},
      {"name", quote(is_setter ? entry.name : callable.name)},
      {"kind", kKinds.at(static_cast<std::size_t>(callable.kind))},
      {"gpu_only", is_setter ? "nullptr" : gpu_only_field(callable)},
      {"cpu", is_setter || callable.gpu_only ? "nullptr" : "&kb_cpu_entries::" + entry.id},
      {"cuda", is_setter ? "nullptr" : "KB_CUDA_CODE(" + entry.id + ")"},
      {"is_launched", false},
      {"result", callable.result ? c_type(*callable.result, interface) : "void"},
      {"convention", callable.is_stdcall ? "KB_CALL " : ""},
      {"rank", callable.rank},
      {"doc", c_comment(callable.doc)},
      {"flags", flags({{callable.has_loop.has_value(), "KB_KERNEL_HAS_LOOPS"},
                       {callable.uses_position, "KB_KERNEL_USES_POSITION"},
                       {callable.is_from_csharp, "KB_KERNEL_FROM_CSHARP"},
                       {callable.prints, "KB_KERNEL_PRINTS"},
                       {callable.result.has_value(), "KB_KERNEL_RETURNS"},
                       {callable.is_serial, "KB_KERNEL_SERIAL"},
                       {ignores_setters, "KB_KERNEL_NO_CONSTANTS"},
                       {callable.follows_device, "KB_KERNEL_ON_DEVICE"},
                       {(callable.is_serial && callable.is_stateful) || callable.shares_state, "KB_KERNEL_STATEFUL"},
                       {callable.uses_default_stream, "KB_KERNEL_DEFAULT_STREAM"}})},
      {"on_host", function_data(entry.on_host, callable, interface)},
      {"on_stream", function_data(entry.on_stream, callable, interface)},
      {"parameters", Json::array()},
      {"requirements", Json::array()}};
  const std::vector<ShapeRule> rules = shape_rules(callable);
  for (std::size_t k = 0; k < rules.size() && !entry.is(Callable::Kind::hand_written); ++k)
    data["parameters"].push_back(parameter_data(callable.parameters[k], rules[k]));
  for (const Requirement& requirement : callable.requirements) {
    if (!entry.is(Callable::Kind::index)) break;
    data["requirements"].push_back({{"text", quote(requirement.text)}, {"parameter", requirement.parameter}});
  }
  add_calls(data, entry);
  return data;
}

// Adds what links the tables to each source's generated code: the kernels whose tables kb::launch needs, and the
// functions that write each source's copy of a __constant__ variable.
void add_sources(Json& data, const Library& library, const Interface& interface) {
  data["constants"] = Json::array();
  for (const Source& source : library.sources) {
    for (const Callable& callable : source.callables) {
      if (can_be_launched(source, callable)) data["exports"][interface.export_of.at(&callable)]["is_launched"] = true;
      if (callable.kind != Callable::Kind::setter) continue;
      const std::string writer = writer_name(library, interface, source, callable);
      const std::string extents = fmt::to_string(fmt::join(callable.extents, ", "));
      data["constants"].push_back({{"setter", interface.exported(callable).id},
                                   {"writer", writer},
                                   {"cpu", callable.gpu_only ? "nullptr" : "&kb_cpu_entries::" + writer},
                                   {"extents", extents.empty() ? "{}" : "{ " + extents + " }"}});
    }
  }
}

}  // namespace

Json c_data(const Library& library, const Interface& interface) {
  Json data{{"name", library.name},
            {"header", quote(library.name + ".g.h")},
            {"guard", "KB_" + library.name + "_G_H"},
            {"abi_version", abi_version(interface)},
            {"checksum", fmt::format("{:#018x}", interface.checksum)},
            {"checksum_macro", interface.checksum_macro},
            {"library_symbol", interface.library_symbol},
            {"vectors", Json::array()},
            {"types", Json::array()},
            {"exports", Json::array()}};
  for (const auto& [name, type] : interface.vectors) {
    const std::string fields = std::string("x, y, z, w").substr(0, type.components * 3 - 2);
    data["vectors"].push_back({{"name", name}, {"component", c_scalar(type.scalar)}, {"fields", fields}});
  }
  for (const Mirror& mirror : interface.mirrors) data["types"].push_back(c_type_data(mirror, interface));
  for (const Export& entry : interface.exports) data["exports"].push_back(export_data(entry, interface));
  add_sources(data, library, interface);
  return data;
}

}  // namespace kbt
