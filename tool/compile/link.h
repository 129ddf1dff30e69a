// Runs LLD in this process.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "compile/cache.h"
#include "compile/installation.h"
#include "compile/places.h"
#include "compile/request.h"

namespace kbt {

struct Object {
  std::filesystem::path file;
  Origin origin;
};

// Whether `--link name` asks for a part of the C or C++ library.
bool is_carried_library(std::string_view name);

// Links the objects with the carried libraries into `library`, which needs glibc 2.28 and the runtime beside it.
// Returns the errors.
std::vector<Diagnostic> link_library(const std::vector<Object>& objects, const std::filesystem::path& library,
                                     const Request& request, const Installation& installation, Cache& cache);

// Joins objects, and all that is in archives, into the one object `joined`. Returns the errors.
std::vector<Diagnostic> join_objects(const std::vector<Object>& objects, const std::filesystem::path& joined);

}  // namespace kbt
