// What the environment says about how to run. Read once.
#pragma once

#include <cstdint>
#include <string>

namespace kbrt {

struct Settings {
  std::string device;          // KERNELBIND_DEVICE; empty for the automatic choice.
  int threads;                 // KERNELBIND_THREADS, or the cores that this process may use.
  std::int64_t staging_bytes;  // KERNELBIND_STAGING_MB: page-locked memory for each GPU.
  int isa;                     // KB_ISA_*: the processor's best, at most KERNELBIND_CPU_ISA.
  bool fast_paths;             // KERNELBIND_FAST_PATHS is not "off".
};

// Throws if a variable has a value that it cannot have.
const Settings& settings();

// As kb_configure.
void configure(const std::string& name, const char* value);

// Takes the place of an environment variable, unless the settings have been read. A null value means not set.
void set_variable(const char* name, const char* value);

}  // namespace kbrt
