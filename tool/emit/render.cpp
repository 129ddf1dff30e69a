#include "emit/render.h"

#include <inja/inja.hpp>

#include <map>

namespace kbt {

std::string render(const std::string& name, const Json& data) {
  static const std::map<std::string, std::string> kTemplates{
#include "templates.inc"
  };
  inja::Environment environment;
  environment.set_trim_blocks(true);
  environment.set_lstrip_blocks(true);
  environment.set_line_statement("\x01");  // The default, ##, has a meaning in C.
  environment.set_search_included_templates_in_files(false);
  environment.set_include_callback(
      [&](const auto& /*folder*/, const std::string& included) { return environment.parse(kTemplates.at(included)); });
  return environment.render(environment.parse(kTemplates.at(name)), data);
}

}  // namespace kbt
