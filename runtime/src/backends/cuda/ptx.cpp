#include "backends/cuda/ptx.h"

#include <algorithm>
#include <charconv>

#include "support/error.h"

namespace kbrt::cuda {
namespace {

constexpr std::string_view kVersion = ".version ";
constexpr std::string_view kTarget = ".target sm_";

struct Level {
  int target;
  int version;
};

// Newest first. The targets after sm_90 add nothing that works on later GPUs too.
constexpr Level kLevels[] = {{90, 80}, {90, 78}, {89, 78}, {86, 71}, {80, 70},
                             {75, 70}, {70, 70}, {61, 70}, {60, 70}, {53, 70}};

// The oldest driver that knows a version of PTX. CUDA 12.6 brought no new one.
int driver_for(int version) {
  const int skipped = version >= 86 && version < 90 ? 1 : 0;
  return (version / 10 + 4) * 1000 + (version % 10 + skipped) * 10;
}

// Returns the word after a directive at the start of a line.
std::string_view operand_of(std::string_view directive, std::string_view text) {
  std::size_t at = text.find(directive);
  while (at != std::string_view::npos && at > 0 && text[at - 1] != '\n') at = text.find(directive, at + 1);
  if (at == std::string_view::npos) throw Error(KB_ERROR_UNAVAILABLE, "the library's GPU code is damaged; rebuild it");
  const std::string_view rest = text.substr(at + directive.size());
  return rest.substr(0, rest.find_first_of(", \t\r\n"));
}

int leading_number(std::string_view word) {
  int number = 0;
  std::from_chars(word.data(), word.data() + word.size(), number);
  return number;
}

std::string dotted(int tenths) { return std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10); }
std::string cuda_release(int driver) {
  return "CUDA " + std::to_string(driver / 1000) + '.' + std::to_string(driver % 1000 / 10);
}

bool reaches_target(const Ptx& ptx, Platform platform) {
  return ptx.is_for_one_gpu ? platform.capability == ptx.target : platform.capability >= ptx.target;
}

void replace_operand(std::string& text, std::string_view directive, const std::string& operand) {
  const std::string_view old = operand_of(directive, text);
  text.replace(static_cast<std::size_t>(old.data() - text.data()), old.size(), operand);
}

}  // namespace

std::vector<Ptx> read_texts(const char* texts) {
  std::vector<Ptx> all;
  for (std::string_view text = texts; !text.empty(); text = texts += text.size() + 1) {
    const std::string_view version = operand_of(kVersion, text);
    const std::string_view target = operand_of(kTarget, text);
    const int tenths = leading_number(version) * 10 + leading_number(version.substr(version.find('.') + 1));
    all.push_back({text, tenths, leading_number(target), target.ends_with('a')});
  }
  if (all.empty()) throw Error(KB_ERROR_UNAVAILABLE, "the library's GPU code is missing; rebuild it");
  return all;
}

bool suits(const Ptx& ptx, Platform platform) {
  return reaches_target(ptx, platform) && platform.driver_version >= driver_for(ptx.version);
}

std::string why_none_suits(const std::vector<Ptx>& texts, Platform platform, const std::string& gpu) {
  const auto oldest_reached =
      std::find_if(texts.rbegin(), texts.rend(), [&](const Ptx& ptx) { return reaches_target(ptx, platform); });
  if (oldest_reached != texts.rend()) {
    return "the NVIDIA driver is too old: it supports " + cuda_release(platform.driver_version) +
           ", but the kernels for " + gpu + " need " + cuda_release(driver_for(oldest_reached->version));
  }
  const int oldest = texts.back().target;
  const std::string has = "compute capability " + dotted(platform.capability);
  if (platform.capability < oldest)
    return gpu + " is too old: it has " + has + ", but the kernels need " + dotted(oldest);
  return gpu + " has " + has + ", but the kernels were built for sm_" + std::to_string(oldest) + "a alone";
}

std::string raised(const Ptx& ptx, Platform platform) {
  std::string text(ptx.text);
  const auto* level = std::ranges::find_if(kLevels, [&](Level each) {
    return platform.capability >= each.target && platform.driver_version >= driver_for(each.version);
  });
  if (level == std::end(kLevels)) return text;
  if (level->version > ptx.version) replace_operand(text, kVersion, dotted(level->version));
  if (level->target > ptx.target && !ptx.is_for_one_gpu) replace_operand(text, kTarget, std::to_string(level->target));
  return text;
}

}  // namespace kbrt::cuda
