// Collects the user's files and the #includes between them.
#pragma once

#include <string>
#include <vector>

#include "analysis/source/landmarks.h"
#include "analysis/source/unit.h"
#include "parse/parse.h"

namespace kbt {

// Adds to the files of earlier readings, and keeps a survey for each.
void collect_files(Unit& unit, const Parsed& parsed, const std::string& root, std::vector<Survey>& surveys);

}  // namespace kbt
