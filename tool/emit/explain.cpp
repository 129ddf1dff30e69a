#include "emit/explain.h"

#include <fmt/format.h>

#include <array>
#include <filesystem>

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

// The reports have absolute paths, and the rest has the sources as the user named them.
Json lane_data(const LaneReport& report, const Library& library) {
  const auto as_named = [&](Location location) {
    for (const Source& source : library.sources) {
      std::error_code missing;
      for (const Callable& callable : source.callables) {
        if (std::filesystem::equivalent(callable.location.file, location.file, missing))
          location.file = callable.location.file;
      }
    }
    return location;
  };
  Json data{{"location", place(as_named(report.kernel))},
            {"lanes", {{"sse2", report.widths[0]}, {"avx2", report.widths[1]}, {"avx512", report.widths[2]}}},
            {"warps", report.runs_as_warps},
            {"notes", Json::array()}};
  for (const Note& note : report.notes) data["notes"].push_back(reason(Note{as_named(note.location), note.message}));
  return data;
}

// How well a report fits a kernel that C# calls, or 0 if it is another's. A line alone would not do: an instantiation
// has its template's, and the user's own #line changes it.
int fit(const Json& kernel, const std::string& name, const Json& location) {
  const auto without_arguments = [](const std::string& text) { return text.substr(0, text.find('<')); };
  std::string own = kernel["name"];
  if (const std::size_t scope = without_arguments(own).rfind("::"); scope != std::string::npos) own.erase(0, scope + 2);
  if ((kernel["kind"] != "index" && kernel["kind"] != "global") || without_arguments(own) != without_arguments(name))
    return 0;
  const bool is_in_file = kernel["location"]["file"] == location["file"];
  return 1 + (own == name ? 4 : 0) + (is_in_file ? 1 : 0) +
         (is_in_file && kernel["location"]["line"] == location["line"] ? 1 : 0);
}

// Gives each report to the kernels that it fits best. The rest are of kernels that C# does not call itself.
void add_lane_reports(Json& data, const std::vector<LaneReport>& reports, const Library& library) {
  data["launched"] = Json::array();
  for (Json& kernel : data["kernels"]) kernel["cpu"] = Json::array();
  for (const LaneReport& report : reports) {
    const Json found = lane_data(report, library);
    const auto add_to = [&](Json& list) {
      if (std::find(list.begin(), list.end(), found) == list.end()) list.push_back(found);
    };
    int best = 0;
    for (const Json& kernel : data["kernels"]) best = std::max(best, fit(kernel, report.name, found["location"]));
    if (best == 0) add_to(data["launched"]);
    for (Json& kernel : data["kernels"]) {
      if (best > 0 && fit(kernel, report.name, found["location"]) == best) add_to(kernel["cpu"]);
    }
  }
}

Json followed_axes(unsigned bits) {
  Json pairs = Json::array();
  for (int bit = 0; bit < 9; ++bit) {
    if ((bits >> bit & 1) != 0) pairs.push_back({{"view", bit / 3}, {"range", bit % 3}});
  }
  return pairs;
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
               {"followed_axes", followed_axes(rule == ShapeRule::none ? use.followed_axes : 0)},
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
            {"needs_lanes",
             reason(entry.is(Callable::Kind::setter) || callable.gpu_only ? std::nullopt : callable.needs_lanes)},
            {"serial", callable.is_serial},
            {"default_stream", entry.is(Callable::Kind::host) && callable.uses_default_stream},
            {"result", callable.result ? Json(identity(callable.result->type)) : Json()},
            {"method", entry.method},
            {"symbol", entry.on_host.symbol},
            {"rank", callable.rank},
            {"over", callable.over ? Json(*callable.over) : Json()},
            {"requirements", Json::array()},
            {"parameters", Json::array()},
            {"gpu_lanes", packed.indices},
            {"gpu_rows", stacking(callable).indices},
            {"not_packed", reason(packed.obstacle)},
            {"not_lanes", reason(is_index ? omp_simd_obstacle(callable) : std::nullopt)}};
  // The generator has added a hash to the name of the C# method.
  if (callable.is_from_csharp) data["csharp_name"] = callable.name.substr(0, callable.name.rfind('_'));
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

std::string explain(const Library& library, const Interface& interface, const std::vector<LaneReport>& reports,
                    bool as_json) {
  Json data{{"library", library.name},
            {"class", library.csharp_namespace + "." + library.csharp_class},
            {"checksum", fmt::format("{:#018x}", interface.checksum)},
            {"kernels", Json::array()},
            {"types", Json::array()}};
  for (const Export& entry : interface.exports) data["kernels"].push_back(kernel_data(entry));
  add_lane_reports(data, reports, library);
  for (const Mirror& mirror : interface.mirrors) data["types"].push_back(type_data(mirror));
  return as_json ? data.dump(2, ' ', false, Json::error_handler_t::replace) + "\n" : render("explain", data);
}

}  // namespace kbt
