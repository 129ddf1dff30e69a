#include "rewrite/dispatcher.h"

namespace kbt {
namespace {

using Parameters = std::vector<Dispatcher::Parameter>;

// The macros here are in runtime/include/kernelbind/amp/parts/sides.h.
std::string by_side(const std::string& on_accelerator, const std::string& on_host) {
  return "KB_AMP_BY_SIDE((" + on_accelerator + "), (" + on_host + "))";
}

template <class Text>
std::string list_of(const Parameters& parameters, Text text) {
  std::string list;
  for (const Dispatcher::Parameter& parameter : parameters) list += (list.empty() ? "" : ", ") + text(parameter);
  return list;
}

std::string default_of(const Dispatcher::Parameter& parameter) {
  const std::string &host = parameter.host_default, &accelerator = parameter.accelerator_default;
  if (host.empty()) return accelerator;
  if (accelerator.empty() || accelerator == host) return host;
  const std::string cast = "static_cast<" + parameter.type + ">(";
  return by_side(cast + accelerator + ")", cast + host + ")");
}

std::string declared(const Parameters& parameters, bool with_defaults) {
  return list_of(parameters, [&](const Dispatcher::Parameter& parameter) {
    const std::string value = with_defaults ? default_of(parameter) : "";
    return value.empty() ? parameter.declaration : parameter.declaration + " = " + value;
  });
}

bool is_constructor(const Dispatcher& dispatcher) {
  return dispatcher.kind == Dispatcher::Kind::constructor_in_place ||
         dispatcher.kind == Dispatcher::Kind::constructor_by_move;
}

std::string head(const Dispatcher& dispatcher, bool with_defaults) {
  const bool has_result = dispatcher.kind == Dispatcher::Kind::function;
  std::string text;
  if (!dispatcher.template_parameters.empty())
    text += "template <" + declared(dispatcher.template_parameters, with_defaults) + "> ";
  text += "inline KB_AMP_DISPATCHER ";
  if (dispatcher.is_friend) text += "friend ";
  if (dispatcher.is_static) text += "static ";
  if (dispatcher.is_explicit) text += "explicit ";
  text += (has_result ? "auto " : "") + dispatcher.name + "(" + declared(dispatcher.parameters, with_defaults) + ")";
  if (dispatcher.is_const) text += " const";
  return text + " restrict(amp, cpu)" + (has_result ? " -> " + dispatcher.result : "");
}

std::string call_of(const Dispatcher& dispatcher, AmpSide side) {
  const std::string arguments = list_of(dispatcher.parameters, [](const Dispatcher::Parameter& parameter) {
    return "static_cast<decltype(" + parameter.name + ")&&>(" + parameter.name + (parameter.is_pack ? ")..." : ")");
  });
  if (is_constructor(dispatcher)) {
    const bool is_in_place = dispatcher.kind == Dispatcher::Kind::constructor_in_place;
    return (is_in_place ? "::new (static_cast<void*>(this)) " : "") + dispatcher.name + "(" + twin_tag(side) + "()" +
           (arguments.empty() ? "" : ", ") + arguments + ")";
  }
  const std::string chosen = list_of(dispatcher.template_parameters, [](const Dispatcher::Parameter& parameter) {
    return parameter.name + (parameter.is_pack ? "..." : "");
  });
  return twin_name(dispatcher.stem, side) + (chosen.empty() ? "" : "<" + chosen + ">") + "(" + arguments + ")";
}

}  // namespace

std::string twin_name(const std::string& stem, AmpSide side) {
  return (side == AmpSide::host ? "kb_cpu_" : "kb_amp_") + stem;
}

std::string twin_tag(AmpSide side) {
  return side == AmpSide::host ? "::Concurrency::parts::for_cpu" : "::Concurrency::parts::for_amp";
}

std::string dispatcher_declaration(const Dispatcher& dispatcher) { return head(dispatcher, true) + "; "; }

std::string dispatcher_definition(const Dispatcher& dispatcher, bool with_defaults) {
  const std::string start = " " + head(dispatcher, with_defaults);
  const std::string call = by_side(call_of(dispatcher, AmpSide::accelerator), call_of(dispatcher, AmpSide::host));
  if (dispatcher.kind == Dispatcher::Kind::constructor_by_move)
    return start + " : " + dispatcher.name + "(" + call + ") {}";
  return start + (is_constructor(dispatcher) ? " { " : " { return ") + call + "; }";
}

}  // namespace kbt
