#include "abi/names.h"

#include <algorithm>

namespace kbt {
namespace {

// These stand in for <cctype>, whose answers depend on the locale.
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_character(char c) { return is_upper(c) || is_lower(c) || is_digit(c) || c == '_'; }
char upper(char c) { return is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c; }
char lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

// `words` has a blank before and after each word.
bool is_among(std::string_view name, std::string_view words) {
  return words.find(" " + std::string(name) + " ") != std::string_view::npos;
}

constexpr std::string_view kCSharpKeywords =
    " abstract as base bool break byte case catch char checked class const continue decimal default delegate do double"
    " else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal"
    " is lock long namespace new null object operator out override params private protected public readonly ref return"
    " sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked"
    " unsafe ushort using virtual void volatile while __arglist __makeref __reftype __refvalue ";

constexpr std::string_view kReservedInC =
    " restrict typeof typeof_unqual complex imaginary I noreturn errno linux unix i386 near far small interface pascal"
    " IN OUT int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t ";

}  // namespace

std::string pascal_case(std::string_view name) {
  const bool is_all_capitals = std::ranges::none_of(name, is_lower);
  std::string result;
  char before = '_';
  for (const char c : name) {
    // An underscore between digits stays, or "m_1_2" and "m_12" would get the same name.
    if (before == '_' && is_digit(c) && (result.empty() || is_digit(result.back()))) result += '_';
    if (c != '_') result += before == '_' ? upper(c) : is_all_capitals ? lower(c) : c;
    before = c;
  }
  return result.empty() ? std::string(name) : result;
}

std::string camel_case(std::string_view name) {
  std::string result = pascal_case(name);
  // A leading acronym is lowered as a whole: "RGBImage" gives "rgbImage".
  for (std::size_t k = 0; k < result.size() && is_upper(result[k]); ++k) {
    if (k > 0 && is_lower(result[k + 1])) break;
    result[k] = lower(result[k]);
    if (!name.empty() && (k + 1 >= name.size() || !is_upper(name[k]) || !is_upper(name[k + 1]))) break;
  }
  return result;
}

std::string csharp_escape(std::string_view name) {
  const std::size_t dot = name.find('.');
  if (dot != std::string_view::npos)
    return csharp_escape(name.substr(0, dot)) + "." + csharp_escape(name.substr(dot + 1));
  return (is_among(name, kCSharpKeywords) ? "@" : "") + std::string(name);
}

bool is_reserved_in_c(std::string_view name) {
  return is_among(name, kReservedInC) || name.starts_with("kb_") || name.starts_with("KB_");
}

bool is_ascii_identifier(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_word_character);
}

std::string to_ascii_identifier(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (is_word_character(c)) {
      result += c;
    } else if (!result.ends_with('_')) {
      result += '_';
    }
  }
  return is_ascii_identifier(result) ? result : "_" + result;
}

std::string NameScope::claim(std::string wanted) {
  while (!taken_.insert(wanted).second) wanted += '_';
  return wanted;
}

}  // namespace kbt
