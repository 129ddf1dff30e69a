#include "emit/doc.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <utility>

namespace kbt {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t kWidth = 108;  // 120 columns, less a member's indent and "/// ".

// A paragraph of the user's comment, or a block of code in it.
struct Block {
  enum class Kind { text, brief, remark, parameter, code };

  Kind kind;
  std::string subject;  // A remark's label, or a parameter's name.
  Lines lines;
};

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// Removes the longest prefix of characters that pass the test, and returns it.
template <class Test>
std::string_view take(std::string_view& text, Test test) {
  const auto end = std::ranges::find_if_not(text, [&](char c) { return test(static_cast<unsigned char>(c)); });
  const std::string_view taken = text.substr(0, end - text.begin());
  text.remove_prefix(taken.size());
  return taken;
}

bool is_in_name(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; }

// Removes @word or \word, and returns the word.
std::string_view take_command(std::string_view& text) {
  if (!text.starts_with('@') && !text.starts_with('\\')) return {};
  text.remove_prefix(1);
  return take(text, is_in_name);
}

// The block that a line opens with a Doxygen command, or a text block that holds all of it.
Block read_line(std::string_view line) {
  static const std::map<std::string_view, const char*> kLabels{{"details", ""},
                                                               {"remark", ""},
                                                               {"remarks", ""},
                                                               {"note", "Note"},
                                                               {"warning", "Warning"},
                                                               {"pre", "Requires"},
                                                               {"post", "Ensures"},
                                                               {"attention", "Attention"},
                                                               {"see", "See"},
                                                               {"sa", "See"},
                                                               {"since", "Since"},
                                                               {"deprecated", "Deprecated"},
                                                               {"return", "Returns"},
                                                               {"returns", "Returns"},
                                                               {"tparam", "Template parameter"}};
  std::string_view rest = line;
  const std::string_view command = take_command(rest);
  if (command == "brief" || command == "short") return {Block::Kind::brief, "", {std::string(trim(rest))}};
  if (const auto label = kLabels.find(command); label != kLabels.end()) {
    return {Block::Kind::remark, label->second, {std::string(trim(rest))}};
  }
  if (command != "param") return {Block::Kind::text, "", {std::string(line)}};
  rest = trim(rest);
  if (rest.starts_with('[')) rest = trim(rest.substr(rest.find(']') + 1));  // Drops [in] and [out].
  const std::string names(take(rest, [](unsigned char c) { return is_in_name(c) || c == ','; }));
  if (rest.starts_with(':')) rest.remove_prefix(1);
  return {Block::Kind::parameter, names, {std::string(trim(rest))}};
}

bool is_fence(std::string_view line, std::string_view code, std::string_view verbatim) {
  if (line.starts_with("```")) return line.find('`', 3) == std::string_view::npos;
  const std::string_view command = take_command(line);
  return (command == code || command == verbatim) && (line.empty() || line.starts_with('{'));
}

bool is_list_item(std::string_view line) {
  const bool numbered = !take(line, [](unsigned char c) { return std::isdigit(c) != 0; }).empty();
  return numbered ? line.starts_with(". ") : line.starts_with("- ") || line.starts_with("* ");
}

std::vector<Block> read_blocks(const std::string& doc) {
  std::vector<Block> blocks;
  bool open = false;  // Whether the next line may continue the last block.
  for (const std::string& whole : plain_doc(doc)) {
    const std::string_view line = trim(whole);
    if (open && blocks.back().kind == Block::Kind::code) {
      open = !is_fence(line, "endcode", "endverbatim");
      if (open) blocks.back().lines.push_back(whole);
    } else if (is_fence(line, "code", "verbatim")) {
      blocks.push_back({Block::Kind::code, "", {}});
      open = true;
    } else if (line.empty()) {
      open = false;
    } else {
      Block block = read_line(line);
      const bool continues = open && block.kind == Block::Kind::text &&
                             (!is_list_item(line) || blocks.back().kind == Block::Kind::parameter);
      if (continues) {
        blocks.back().lines.emplace_back(line);
      } else {
        blocks.push_back(std::move(block));
      }
      open = true;
    }
  }
  return blocks;
}

// A paragraph as XML, with tags for `name`, @p name, @a name and @c name.
std::string to_xml(const Block& block, const DocFacts& facts) {
  const auto mention = [&](std::string_view name) {
    const auto found = std::ranges::find(facts.parameters, name, &DocParameter::name);
    return found == facts.parameters.end() ? xml_code(name) : xml_parameter(found->csharp_name);
  };
  const std::string joined = fmt::format("{}", fmt::join(block.lines, " "));
  std::string xml;
  for (std::string_view text = trim(joined); !text.empty();) {
    xml += xml_text(take(text, [](unsigned char c) { return c != '`' && c != '@' && c != '\\'; }));
    if (text.empty()) break;
    std::string_view rest = text;
    const std::string_view command = take_command(rest);
    const bool is_markup = (command == "p" || command == "a" || command == "c") && rest.size() > 1 && rest[0] == ' ' &&
                           is_in_name(rest[1]) && (xml.empty() || xml.back() == ' ' || xml.back() == '(');
    const std::size_t close = text.starts_with('`') ? text.find('`', 1) : 0;
    if (is_markup) {
      text = rest.substr(1);
      xml += mention(take(text, is_in_name));
    } else if (close > 1 && close != std::string_view::npos) {
      xml += mention(text.substr(1, close - 1));
      text.remove_prefix(close + 1);
    } else {
      xml += text[0];
      text.remove_prefix(1);
    }
  }
  return xml;
}

// Breaks XML at the spaces outside its tags.
Lines wrap(std::string_view xml) {
  Lines lines;
  for (xml = trim(xml); !xml.empty(); xml = trim(xml)) {
    bool in_tag = false;
    const std::string_view word = take(xml, [&](unsigned char c) {
      in_tag = c == '<' || (in_tag && c != '>');
      return in_tag || c != ' ';
    });
    if (lines.empty() || lines.back().size() + 1 + word.size() > kWidth) {
      lines.emplace_back(word);
    } else {
      lines.back().append(" ").append(word);
    }
  }
  return lines;
}

void append(Lines& to, const Lines& more) { to.insert(to.end(), more.begin(), more.end()); }

Lines element(std::string_view tag, const Lines& content, std::string_view attributes = "") {
  const std::string open = fmt::format("<{}{}>", tag, attributes);
  const std::string close = fmt::format("</{}>", tag);
  if (content.size() == 1 && open.size() + content[0].size() + close.size() <= kWidth) {
    return {open + content[0] + close};
  }
  Lines lines{open};
  append(lines, content);
  lines.push_back(close);
  return lines;
}

// The user's comment, sorted into the sections of an XML one.
struct Sections {
  std::string summary;
  std::vector<Lines> remarks;
  std::map<std::string, std::string> parameters;
};

// Files a @param block under each parameter that it names. Returns false if C# lacks one of them, such as the index;
// the caller then keeps the text as a remark.
bool describe_parameters(const Block& block, const std::string& xml, const DocFacts& facts, Sections& sections) {
  bool known = !block.subject.empty();
  for (std::string_view names = block.subject; !names.empty();) {
    const std::string name(take(names, is_in_name));
    take(names, [](unsigned char c) { return c == ','; });
    known &= std::ranges::count(facts.parameters, name, &DocParameter::name) > 0;
    if (!name.empty()) sections.parameters[name] += xml + " ";
  }
  return known;
}

Sections read_sections(const std::string& doc, const DocFacts& facts) {
  const std::vector<Block> blocks = read_blocks(doc);
  auto summary = std::ranges::find(blocks, Block::Kind::brief, &Block::kind);
  if (summary == blocks.end()) summary = std::ranges::find(blocks, Block::Kind::text, &Block::kind);
  Sections sections;
  for (auto block = blocks.begin(); block != blocks.end(); ++block) {
    if (block->kind == Block::Kind::code) {
      Lines& code = sections.remarks.emplace_back(Lines{"<code>"});
      for (const std::string& line : block->lines) code.push_back(xml_text(line));
      code.emplace_back("</code>");
      continue;
    }
    const std::string xml = to_xml(*block, facts);
    if (block == summary) {
      sections.summary = xml;
    } else if (block->kind != Block::Kind::parameter || !describe_parameters(*block, xml, facts, sections)) {
      const std::string label = block->subject.empty() ? "" : xml_text(block->subject) + ": ";
      if (!xml.empty()) sections.remarks.push_back(element("para", wrap(label + xml)));
    }
  }
  return sections;
}

}  // namespace

std::vector<std::string> plain_doc(const std::string& doc) {
  Lines lines;
  for (std::string_view text = doc; !text.empty();) {
    const std::string_view line = take(text, [](unsigned char c) { return c != '\n' && c != '\r'; });
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    if (!lines.empty() || !trim(line).empty()) lines.emplace_back(line.substr(0, line.find_last_not_of(" \t") + 1));
  }
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  return lines;
}

std::string xml_text(std::string_view text) {
  // XML's three special characters, then the three that end a line in C#, then two that XML cannot hold.
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kEscapes{{
      {"<", "&lt;"},
      {">", "&gt;"},
      {"&", "&amp;"},
      {"\xC2\x85", "&#x85;"},
      {"\xE2\x80\xA8", "&#x2028;"},
      {"\xE2\x80\xA9", "&#x2029;"},
      {"\xEF\xBF\xBE", "&#xFFFD;"},
      {"\xEF\xBF\xBF", "&#xFFFD;"},
  }};
  std::string xml;
  while (!text.empty()) {
    const auto escape =
        std::ranges::find_if(kEscapes, [&](const auto& entry) { return text.starts_with(entry.first); });
    if (escape != kEscapes.end()) {
      xml += escape->second;
      text.remove_prefix(escape->first.size());
    } else {
      xml += static_cast<unsigned char>(text[0]) < ' ' ? ' ' : text[0];
      text.remove_prefix(1);
    }
  }
  return xml;
}

std::string xml_code(std::string_view text) { return "<c>" + xml_text(text) + "</c>"; }

std::string xml_parameter(std::string_view csharp_name) { return fmt::format("<paramref name=\"{}\"/>", csharp_name); }

std::vector<std::string> xml_doc(const std::string& doc, const DocFacts& facts) {
  Sections sections = read_sections(doc, facts);
  Lines lines = element("summary", wrap(sections.summary.empty() ? facts.fallback : sections.summary));

  Lines remarks;
  for (const Lines& remark : sections.remarks) append(remarks, remark);
  const bool alone = remarks.empty() && facts.remarks.size() == 1;
  for (const std::string& remark : facts.remarks) append(remarks, alone ? wrap(remark) : element("para", wrap(remark)));
  if (!remarks.empty()) append(lines, element("remarks", remarks));

  for (const DocParameter& parameter : facts.parameters) {
    std::string text(trim(sections.parameters[parameter.name]));
    if (text.empty()) text = parameter.fallback;
    const bool unfinished = !text.empty() && text.find_last_of(".!?") != text.size() - 1;
    if (!parameter.addition.empty()) text += (unfinished ? ". " : " ") + parameter.addition;
    append(lines, element("param", wrap(text), fmt::format(" name=\"{}\"", parameter.csharp_name)));
  }
  for (std::string& line : lines) line.insert(0, line.empty() ? "///" : "/// ");
  return lines;
}

}  // namespace kbt
