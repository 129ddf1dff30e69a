// Collects the user's files and the #includes between them.
#pragma once

#include <string>
#include <vector>

#include "analysis/source/survey.h"
#include "analysis/source/unit.h"
#include "parse/parse.h"

namespace kbt {

// Fills in the files of the unit and its source, and returns a survey of each. `root` is the folder that their names
// are relative to.
std::vector<Survey> collect_files(Unit& unit, const Parsed& parsed, const std::string& root);

// Records that the #include at the start of this line enters that file. Returns false if it enters another one too.
bool record_include(SourceFile& includer, unsigned line, int entered);

// The message for when record_include returns false.
constexpr const char* kAmbiguousInclude =
    "this #include names more than one file; write an #include for each, under #if";

}  // namespace kbt
