#include "emit/csharp_data.h"

#include <fmt/format.h>

#include <algorithm>

#include "abi/names.h"
#include "abi/type_names.h"
#include "emit/csharp_mapped.h"
#include "emit/csharp_methods.h"
#include "emit/csharp_mirrors.h"
#include "emit/csharp_overloads.h"
#include "emit/csharp_types.h"
#include "emit/csharp_values.h"

namespace kbt {
namespace {

bool uses_half(const Interface& interface) {
  const auto is_f16 = [](const auto& typed) { return typed.type.scalar == Scalar::f16; };
  const auto in_fields = [&](const Mirror& mirror) { return std::ranges::any_of(mirror.definition->fields, is_f16); };
  const auto in_parameters = [&](const Export& each) {
    return std::ranges::any_of(each.callable->parameters, is_f16) ||
           (each.callable->result && is_f16(*each.callable->result));
  };
  const auto in_constant = [&](const ConstantMember& member) { return is_f16(member.constant->declaration); };
  return std::ranges::any_of(interface.mirrors, in_fields) || std::ranges::any_of(interface.exports, in_parameters) ||
         std::ranges::any_of(interface.constants, in_constant);
}

bool is_hand_written(const Export& exported) { return exported.is(Callable::Kind::hand_written); }

}  // namespace

Json csharp_data(const Library& library, const Interface& interface) {
  const CSharpTypes types(library, interface);
  CSharpValues values(library, interface, types);
  Json structs = Json::array();
  Json enums = Json::array();
  Json handles = Json::array();
  for (const Mirror& mirror : interface.mirrors) {
    if (!mirror.is_generated || is_indexed(mirror.definition->type)) continue;
    if (mirror.definition->type.kind == Type::Kind::record) {
      structs.push_back(csharp_struct(mirror, types));
      structs.back()["initial"] = values.initial_value(mirror);
    } else if (mirror.definition->type.kind == Type::Kind::opaque) {
      handles.push_back(csharp_handle(mirror));
    } else {
      enums.push_back(csharp_enum(mirror));
    }
  }
  Json mapped = Json::array();
  for (const auto& [key, type] : interface.mapped) mapped.push_back(csharp_mapped(type, interface, types));

  NameScope members;
  members.claim(library.csharp_class);
  Json constants = Json::array();
  for (const ConstantMember& member : interface.constants) {
    members.claim(member.name);
    constants.push_back(values.constant(member));
  }
  Json methods = Json::array();
  Json overloads = Json::array();
  Json imports = Json::array();
  for (const Export& exported : interface.exports) {
    members.claim(exported.method);
    methods.push_back(csharp_method(exported, types, Results::returned));
    if (!exported.into_method.empty()) methods.push_back(csharp_method(exported, types, Results::into_views));
    if (const std::optional<Json> overload =
            is_hand_written(exported) ? csharp_overload(exported, types) : std::nullopt)
      overloads.push_back(*overload);
    imports.push_back(csharp_import(exported, exported.on_host, types));
    if (!is_hand_written(exported)) imports.push_back(csharp_import(exported, exported.on_stream, types));
  }
  return {
      {"library", library.name},
      {"library_symbol", interface.library_symbol},
      {"checksum", fmt::format("0x{:016X}", interface.checksum)},
      {"namespace", csharp_escape(library.csharp_namespace)},
      {"class", csharp_escape(library.csharp_class)},
      {"visibility", library.is_public ? "public" : "internal"},
      {"half", uses_half(interface) ? types.half() : ""},
      {"has_main", std::ranges::count(interface.exports, "Main", &Export::method) > 0},
      {"has_hand_written", std::ranges::any_of(interface.exports, is_hand_written)},
      {"library_field", members.claim("Library")},
      {"reload", members.claim("Reload")},
      {"check_layouts", members.claim("CheckLayouts")},
      {"check", members.claim("Check")},
      {"has_layouts", !structs.empty() || !mapped.empty()},
      {"reads_bytes", values.reads_bytes()},
      {"mapped", mapped},
      {"constants", constants},
      {"methods", methods},
      {"overloads", overloads},
      {"imports", imports},
      {"structs", structs},
      {"enums", enums},
      {"handles", handles},
  };
}

}  // namespace kbt
