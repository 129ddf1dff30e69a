// Keeps <kernelbind/kernel.h> precompiled from run to run. Parsing it is nearly all of the tool's time.
#pragma once

#include <string>
#include <vector>

namespace kbt {

class PrecompiledHeader {
 public:
  // `command` is Clang's, without an input. `variant` are those of its flags that differ within one run.
  PrecompiledHeader(const std::string& folder, std::vector<std::string> command,
                    const std::vector<std::string>& variant);

  // Whether the folder has a header that was compiled with this command. Clang finds out whether the headers have
  // changed since.
  bool exists() const;
  // A failure only costs time, so it is not reported.
  bool build() const;
  std::vector<std::string> flags() const;

 private:
  std::string stem_;
  std::vector<std::string> command_;
  std::string header_;  // The text that is compiled. It holds a hash of the command.
};

}  // namespace kbt
