#include "emit/explain.h"

#include <fmt/format.h>

#include <array>

#include "emit/render.h"

namespace kbt {
namespace {

Json place(const Location& location) {
  return {{"file", location.file}, {"line", location.line}, {"column", location.column}};
}

Json reason(const Obstacle& obstacle) {
  if (!obstacle) return nullptr;
  Json data = place(obstacle->location);
  data["message"] = obstacle->message;
  return data;
}

Json explain_parameter(const Parameter& parameter, ShapeRule rule) {
  Json data{{"name", parameter.name},
            {"type", identity(parameter.type)},
            {"cpp", parameter.type.cpp},
            {"rank", parameter.rank},
            {"form", parameter.form == Parameter::Form::plain ? Json() : Json(form_name(parameter))}};
  if (parameter.rank == 0) {
    data["default"] = parameter.default_value ? Json(*parameter.default_value) : Json();
    return data;
  }
  constexpr std::array kRules{"any", "range", "covers"};
  const ViewUse& use = parameter.use;
  const bool uploaded = parameter.is_view() && use.touched && !use.discarded && !use.is_overwritten();
  // A view that is not element-wise is uploaded for that very reason, which is not given twice.
  const bool says_why = uploaded && use.written && use.is_elementwise();
  data.update({{"const", parameter.is_const},
               {"shape", kRules.at(static_cast<std::size_t>(rule))},
               {"touched", use.touched},
               {"written", use.written},
               {"discarded", use.discarded},
               {"dense", use.needs_dense},
               {"small", use.is_small},
               {"elementwise", use.is_elementwise()},
               {"uploaded", uploaded},
               {"not_elementwise", reason(use.touched ? use.not_elementwise : std::nullopt)},
               {"needs_upload", reason(says_why ? use.needs_upload : std::nullopt)}});
  return data;
}

Json kernel_data(const Export& entry) {
  const Callable& callable = *entry.callable;
  constexpr std::array kKinds{"index", "global", "host", "hand_written", "setter"};
  const bool is_index = entry.is(Callable::Kind::index);
  const Packing packed = is_index ? packing(callable) : Packing();
  Json data{{"name", callable.display_name()},
            {"location", place(callable.location)},
            {"kind", kKinds.at(static_cast<std::size_t>(callable.kind))},
            {"gpu_only", reason(entry.is(Callable::Kind::setter) ? std::nullopt : callable.gpu_only)},
            {"serial", callable.is_serial},
            {"default_stream", entry.is(Callable::Kind::host) && callable.uses_default_stream},
            {"result", callable.result ? Json(identity(callable.result->type)) : Json()},
            {"method", entry.method},
            {"symbol", entry.on_host.symbol},
            {"rank", callable.rank},
            {"over", callable.over ? Json(*callable.over) : Json()},
            {"requirements", Json::array()},
            {"parameters", Json::array()},
            {"gpu_lanes", packed.lanes},
            {"gpu_rows", stacking(callable).lanes},
            {"not_packed", reason(packed.obstacle)},
            {"not_lanes", reason(is_index ? lanes_obstacle(callable) : std::nullopt)}};
  for (const Requirement& requirement : callable.requirements) data["requirements"].push_back(requirement.text);
  const std::vector<ShapeRule> rules = shape_rules(callable);
  for (std::size_t k = 0; k < rules.size(); ++k)
    data["parameters"].push_back(explain_parameter(callable.parameters[k], rules[k]));
  return data;
}

Json type_data(const Mirror& mirror) {
  const Definition& definition = *mirror.definition;
  Json data{{"name", definition.type.cpp},  {"csharp", mirror.csharp_name},
            {"size", definition.type.size}, {"alignment", definition.type.alignment},
            {"fields", Json::array()},      {"enumerators", Json::array()}};
  for (const Field& field : definition.fields) {
    data["fields"].push_back({{"name", field.name},
                              {"type", identity(field.type)},
                              {"dimensions", field.dimensions},
                              {"offset", field.offset}});
  }
  for (const Enumerator& enumerator : definition.enumerators)
    data["enumerators"].push_back({{"name", enumerator.name}, {"value", enumerator.value}});
  return data;
}

}  // namespace

std::string explain(const Library& library, const Interface& interface, bool as_json) {
  Json data{{"library", library.name},
            {"class", library.csharp_namespace + "." + library.csharp_class},
            {"checksum", fmt::format("{:#018x}", interface.checksum)},
            {"kernels", Json::array()},
            {"types", Json::array()}};
  for (const Export& entry : interface.exports) data["kernels"].push_back(kernel_data(entry));
  for (const Mirror& mirror : interface.mirrors) data["types"].push_back(type_data(mirror));
  return as_json ? data.dump(2, ' ', false, Json::error_handler_t::replace) + "\n" : render("explain", data);
}

}  // namespace kbt
