// What the runtime needs to know of its threads and its process, which differs between the systems.
#pragma once

#include <cstddef>

namespace kbrt {

struct PhysicalMemory {
  std::size_t all_bytes;
  std::size_t free_bytes;  // With what the system could take back from its caches.
};
PhysicalMemory physical_memory();

// Gives the calling thread the name "kernelbind" in debuggers and profilers.
void name_this_thread();

// Loads a library for good, and returns one of its symbols. Null if either is missing.
void* load_symbol(const char* library, const char* name);

// Writes out what kernels have printed.
void flush_output();

// Whether the process is exiting and its other threads have been ended, wherever they were and with whatever locks
// they held. Windows does that before it unloads libraries.
bool other_threads_were_ended();

}  // namespace kbrt
