// Links objects into a library, or into one object.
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

// Whether `--link name` asks for a part of the C or C++ library, or for one of Win32's common libraries.
bool is_carried_library(std::string_view name, Platform platform, const Installation& installation);

// Links the objects with the carried libraries into `library`, which needs glibc 2.28 and the runtime beside it.
// Returns the errors.
std::vector<Diagnostic> link_shared_object(const std::vector<Object>& objects, const std::filesystem::path& library,
                                           const Request& request, const Installation& installation, Cache& cache);

// Like link_shared_object, for a DLL, which needs Windows 10. Its import library and, with `debug`, its PDB are left
// beside it.
std::vector<Diagnostic> link_dll(const std::vector<Object>& objects, const std::filesystem::path& library,
                                 const Request& request, const Installation& installation);

// Joins objects, and all that is in archives, into the one object `joined`. Returns the errors.
std::vector<Diagnostic> join_objects(const std::vector<Object>& objects, const std::filesystem::path& joined);

}  // namespace kbt
