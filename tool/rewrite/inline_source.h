// A source and the user's headers as one text, edited for a back end, with #line back to each.
#pragma once

#include <string>
#include <string_view>

#include "model/library.h"
#include "rewrite/text_edit.h"

namespace kbt {

// The user's declarations end up in the inline namespace `scope`. The source must have passed check_for_overlaps.
std::string inline_source(const Source& source, Backend backend, const std::string& scope);

// The function that holds a kernel's opening calls in the CPU's text. It has the kernel's scope and parameters.
std::string prologue_name(const std::string& kernel);

// The text as a C string literal.
std::string quote(std::string_view text);

}  // namespace kbt
