// Errors, warnings and notes, as data. The driver prints them.
#pragma once

#include <string>
#include <vector>

namespace kbt {

struct Location {
  std::string file;  // As the user named it; empty for none.
  unsigned line = 0;
  unsigned column = 0;
  std::string text;  // The whole line.

  bool operator==(const Location&) const = default;
};

// Printed as KB0001 and so on. docs/diagnostics.md lists each; a number is never given a new meaning.
enum class Code {
  clang = 1,
  file_access = 2,
  no_kernels = 3,
  same_stem = 4,
  build_failed = 5,
  stale_output = 6,
  unknown_name = 7,
  duplicate_definition = 8,
  project = 9,

  kernel_signature = 1001,
  unsupported_type = 1002,
  unportable_type = 1003,
  past_limit = 1004,
  no_instantiation = 1005,
  no_range = 1006,
  misplaced_opening_call = 1007,
  opening_call_per_index = 1008,
  bad_opening_call = 1009,
  inconsistent_declaration = 1010,
  inside_macro = 1011,
  not_bound = 1012,
  overlapping_edits = 1013,
  unset_variable = 1014,

  exceptions = 2001,
  allocation = 2002,
  virtual_call = 2003,
  host_only_function = 2004,
  undefined_function = 2005,
  mutable_global = 2006,
  block_level = 2007,
  unsupported_construct = 2008,
  race = 2009,
  unchecked_branch = 2010,
  gpu_only = 2011,
  host_code = 2012,
  device_reset = 2013,
  unchecked_name = 2014,

  name_collision = 3001,
  unusable_name = 3002,
  ambiguous_name = 3003,
};

struct Note {
  Location location;
  std::string message;

  bool operator==(const Note&) const = default;
};

// As in "blur.cu:12: why". The file's folder is left out, so that generated text is the same in every checkout.
std::string with_place(const Note& note);

enum class Severity { note, warning, error };

struct Diagnostic {
  Severity severity;
  Code code;
  Location location;
  std::string message;
  std::string fix_it;  // Text to insert at the location.
  std::vector<Note> notes;

  Diagnostic& note(Location where, std::string text);
};

class Diagnostics {
 public:
  // The returned reference is valid until the next diagnostic is added.
  Diagnostic& error(Code code, Location location, std::string message);
  Diagnostic& warning(Code code, Location location, std::string message);
  Diagnostic& add(Diagnostic diagnostic);

  int error_count() const { return errors_; }
  // The diagnostics in the order of their lines, without the repeats that come from a header in several sources, or a
  // template's instantiations.
  std::vector<Diagnostic> distinct() const;

 private:
  std::vector<Diagnostic> all_;
  int errors_ = 0;
};

}  // namespace kbt
