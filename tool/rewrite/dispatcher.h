// The text for C++ AMP's twins: two functions that differ only in restrict. Each twin gets a name of its own, and a
// dispatcher with the old name calls the one for the side that it runs on. So no caller changes.
#pragma once

#include <string>
#include <vector>

namespace kbt {

// The two sides on which C++ AMP's code runs.
enum class AmpSide { host, accelerator };

// Its strings are C++ that is valid where the twins are declared.
struct Dispatcher {
  enum class Kind {
    function,
    conversion,
    // No constructor can choose at run time which other it delegates to, so there are two ways round that.
    constructor_in_place,  // It leaves the members alone, and then runs a twin on its own storage.
    constructor_by_move,   // It moves from a temporary that a twin made.
  };

  struct Parameter {
    std::string declaration;
    std::string name;
    bool is_pack = false;
    std::string type = {};
    std::string host_default = {};  // Empty if there is none. A template's parameter has only this one.
    std::string accelerator_default = {};
  };

  Kind kind = Kind::function;
  std::string name;  // As in "area", "operator+" or "operator float". A constructor has its class's name.
  std::string stem;  // What twin_name makes the twins' names from.
  std::vector<Parameter> template_parameters;
  std::vector<Parameter> parameters;
  std::string result;
  bool is_friend = false;
  bool is_static = false;
  bool is_explicit = false;
  bool is_const = false;
};

// The new name of the twin for that side.
std::string twin_name(const std::string& stem, AmpSide side);
// The type of the first parameter that a twin constructor gains, since it cannot be renamed.
std::string twin_tag(AmpSide side);

// Each of these is one line. Only the first that is written of a dispatcher may have the default arguments.
std::string dispatcher_declaration(const Dispatcher& dispatcher);
std::string dispatcher_definition(const Dispatcher& dispatcher, bool with_defaults);

}  // namespace kbt
