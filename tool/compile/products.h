// Compiles one generated file for one side, unless the cache has the result. Threads may share the object.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "compile/cache.h"
#include "compile/clang_run.h"
#include "compile/commands.h"
#include "compile/openings.h"
#include "compile/places.h"

namespace kbt {

// `side` names a command that sources share, such as "cpu". A failure throws CompileFailure.
class Products {
 public:
  explicit Products(Cache& cache) : cache_(cache) {}

  // Finds out which of the generated files can share more than our own header. To be called before `make`.
  void plan(const std::vector<std::filesystem::path>& generated);

  // Returns the path of the product `name`. `own` are flags for this file alone.
  std::filesystem::path make(const std::string& name, const std::string& side, Arguments command, const Origin& origin,
                             const Arguments& own = {});

  // Precompiles the header of ours that the generated file starts with, which is most of the text that Clang reads.
  // Returns the flags that use it.
  Arguments precompile(const std::string& side, Arguments command, const Origin& origin);

 private:
  struct Header {
    std::mutex mutex;            // The first thread that needs the header precompiles it, and the others wait.
    std::filesystem::path file;  // Empty until then.
  };

  Arguments precompile_once(const std::string& name, const std::string& text, Arguments command, const Origin& origin);
  std::filesystem::path update(const std::string& name, const Arguments& command, Product product, const Origin& origin,
                               std::string_view text = {});

  Cache& cache_;
  std::map<std::filesystem::path, Opening> openings_;  // By the generated file.
  std::mutex mutex_;
  std::map<std::string, Header> headers_;  // By their names in the cache.
};

}  // namespace kbt
