// The user's comments, as documentation in generated code.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kbt {

// The lines of a Callable::doc or the like, without comment markers. The C header quotes them.
std::vector<std::string> plain_doc(const std::string& doc);

// Any text as the content of an XML element, in a form that C# also sees as one line.
std::string xml_text(std::string_view text);
// Escaped text in a <c> element.
std::string xml_code(std::string_view text);
std::string xml_parameter(std::string_view csharp_name);

struct DocParameter {
  std::string name;  // The name in C++; empty if only C# has the parameter.
  std::string csharp_name;
  std::string fallback;  // Used if the comment does not describe it.
  std::string addition;  // Appended to the description, whoever wrote that.
};

// What the tool adds to the user's comment on a declaration. The texts are XML already.
struct DocFacts {
  std::string fallback;  // The summary, if the comment has none.
  std::vector<std::string> remarks;
  std::vector<DocParameter> parameters;
};

// A C# documentation comment, each line with its ///. Doxygen's common commands and Markdown's code spans become tags,
// and everything else that the user wrote stays text.
std::vector<std::string> xml_doc(const std::string& doc, const DocFacts& facts);

}  // namespace kbt
