#include "support/settings.h"

#include <kernelbind/abi.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <initializer_list>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

#include "support/error.h"

namespace kbrt {
namespace {

// What takes the place of the process's environment.
struct Overrides {
  std::recursive_mutex mutex;
  std::map<std::string, std::string> values;      // From kb_set_variable. Empty for a variable that is not set.
  std::map<std::string, std::string> configured;  // From kb_configure, which comes first.
  bool are_read = false;
};

Overrides& overrides() {
  static auto& instance = *new Overrides;
  return instance;
}

std::string variable(const char* name) {
  const std::lock_guard lock(overrides().mutex);
  for (const auto* given : {&overrides().configured, &overrides().values}) {
    if (const auto found = given->find(name); found != given->end()) return found->second;
  }
  const char* value = std::getenv(name);
  return value ? value : "";
}

// Empty text if the process started without the variable. Only Linux can tell.
std::optional<std::string> value_at_start([[maybe_unused]] const std::string& name) {
#ifdef __linux__
  std::ifstream assignments("/proc/self/environ");
  if (!assignments) return std::nullopt;
  for (std::string each; std::getline(assignments, each, '\0');) {
    if (each.starts_with(name + '=')) return each.substr(name.size() + 1);
  }
  return "";
#else
  return std::nullopt;
#endif
}

[[noreturn]] void reject(const char* name, const std::string& expected) {
  throw Error(KB_ERROR_UNAVAILABLE, std::string(name) + " is '" + variable(name) + "', but must be " + expected);
}

int number(const char* name, int fallback, int least, int most) {
  const std::string text = variable(name);
  if (text.empty()) return fallback;
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value < least || value > most) {
    reject(name, "a number from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return value;
}

// The position of the variable's value among the words; the last when it is not set.
int word(const char* name, std::initializer_list<const char*> words) {
  const std::string text = variable(name);
  if (text.empty()) return static_cast<int>(words.size()) - 1;
  const auto* found = std::find(words.begin(), words.end(), text);
  if (found != words.end()) return static_cast<int>(found - words.begin());
  std::string expected = "one of";
  for (const char* choice : words) expected += std::string(" ") + choice;
  reject(name, expected);
}

int usable_cores() {
  std::int64_t cores = std::max(1U, std::thread::hardware_concurrency());
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);

  const auto limit = [&](std::istream& quota_file, std::istream& period_file) {
    std::int64_t quota = 0;
    std::int64_t period = 0;
    if (quota_file >> quota && period_file >> period && quota > 0 && period > 0) {
      cores = std::min(cores, (quota + period - 1) / period);
    }
  };
  std::ifstream v1_quota("/sys/fs/cgroup/cpu/cpu.cfs_quota_us");
  std::ifstream v1_period("/sys/fs/cgroup/cpu/cpu.cfs_period_us");
  limit(v1_quota, v1_period);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    // Any enclosing group may hold the limit.
    for (std::string group = line.substr(3);; group.erase(group.rfind('/'))) {
      std::ifstream file("/sys/fs/cgroup" + group + "/cpu.max");
      limit(file, file);
      if (group.empty()) break;
    }
  }
#endif
  return static_cast<int>(cores);
}

// Must test each feature that backend/cpu/variants.h and tool/compile/lanes/lanes.cpp compile for.
int best_isa() {
#if defined(__GNUC__) && defined(__x86_64__)
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
      __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt")) {
    const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    return wide ? KB_ISA_AVX512 : KB_ISA_AVX2;
  }
#endif
  return KB_ISA_BASELINE;
}

struct Variable {
  const char* name;
  void (*read)(const char* name, Settings& into);
};

constexpr Variable kVariables[] = {
    {"KERNELBIND_DEVICE", [](const char* name, Settings& into) { into.device = variable(name); }},
    {"KERNELBIND_THREADS",
     [](const char* name, Settings& into) { into.threads = number(name, usable_cores(), 1, 1024); }},
    {"KERNELBIND_STAGING_MB",
     [](const char* name, Settings& into) { into.staging_bytes = std::int64_t{number(name, 256, 4, 65536)} << 20; }},
    {"KERNELBIND_CPU_ISA",
     [](const char* name, Settings& into) {
       into.isa = std::min(best_isa(), word(name, {"baseline", "avx2", "avx512"}));
     }},
    {"KERNELBIND_FAST_PATHS",
     [](const char* name, Settings& into) { into.fast_paths = word(name, {"off", "on"}) == 1; }},
};

Settings read_settings() {
  const std::lock_guard lock(overrides().mutex);
  Settings all{};
  for (const Variable& each : kVariables) each.read(each.name, all);
  overrides().are_read = true;
  return all;
}

// Whether the device exists is found out when a library chooses one.
bool names_a_device(const std::string& text) {
  const std::string numbered = "cuda:";
  if (!text.starts_with(numbered)) return text.empty() || text == "cpu" || text == "cuda";
  return text != numbered && text.find_first_not_of("0123456789", numbered.size()) == std::string::npos;
}

}  // namespace

void set_variable(const char* name, const char* value) {
  const std::string given = value ? value : "";
  const bool is_unchanged = value_at_start(name) == given;
  const std::lock_guard lock(overrides().mutex);
  // What the caller has not changed is left to the environment, where native code may have changed it.
  if (is_unchanged) {
    overrides().values.erase(name);
  } else {
    overrides().values[name] = given;
  }
}

void configure(const std::string& name, const char* value) {
  const auto* known = std::ranges::find(kVariables, name, &Variable::name);
  if (known == std::end(kVariables)) throw Error(KB_ERROR_ARGUMENT, "there is no setting '" + name + "'", 0);
  const std::lock_guard lock(overrides().mutex);
  auto changed = overrides().configured;
  if (value) {
    changed[name] = value;
  } else {
    changed.erase(name);
  }
  if (changed == overrides().configured) return;
  if (overrides().are_read)
    throw Error(KB_ERROR_STATE, name + " can be set only before the first use of a device or a kernel");
  changed.swap(overrides().configured);
  if (!value) return;
  try {
    Settings trial{};
    known->read(known->name, trial);
    if (!names_a_device(trial.device)) reject(known->name, "cpu, cuda or cuda:N");
  } catch (const Error& error) {
    changed.swap(overrides().configured);
    throw Error(KB_ERROR_ARGUMENT, error.what(), 1);
  }
}

const Settings& settings() {
  static const Settings& read = *new Settings(read_settings());
  return read;
}

}  // namespace kbrt
