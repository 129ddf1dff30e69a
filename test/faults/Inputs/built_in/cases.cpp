// cases LIBRARY: loads the library of this folder's sources, and runs each case in a process of its own.
#include <dlfcn.h>
#include <kernelbind/abi.h>
#include <kernelbind/cuda_abi.h>
#include <malloc.h>

#include <array>
#include <stdexcept>

#include "../trials.h"
#include "held.g.h"

namespace {

using namespace trials;

const char* path = nullptr;
void* handle = nullptr;

#define EXPORT(name) reinterpret_cast<decltype(&(name))>(dlsym(handle, #name))

void expect(bool condition, const std::string& otherwise) {
  if (!condition) throw std::logic_error(otherwise);
}

void check(kb_status status) { expect(status == KB_OK, kb_last_error()); }
bool contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }
int modules() { return fake::census()["module"]; }

fake::Work store_at(void** parameters, int value) {
  int* out = *static_cast<int**>(parameters[0]);
  return {out, [=] { *out = value; }};
}

void load() {
  handle = dlopen(path, RTLD_NOW);
  expect(handle, "the library does not load");
  const fake::Kernel store_argument = [](void** given) { return store_at(given, *static_cast<int*>(given[1])); };
  fake::define_kernels("5storeE", store_argument);
  fake::define_kernels("3putE", store_argument);
  fake::define_kernels("store_constantILi7E", [](void** given) { return store_at(given, 7); });
}

// Returns why the library runs on the CPU, or nothing if it runs on a GPU.
std::string why_on_cpu() {
  kb_device* device = nullptr;
  const char* reason = nullptr;
  check(kb_library_device(EXPORT(held_kb_library)(), &device, &reason));
  return kb_device_kind(device) == KB_DEVICE_CPU ? reason : "";
}

kb_status store() {
  const kb_launch_config config{{1, 1, 1}, {1, 1, 1}, 0};
  int found = 0;
  const kb_status status = EXPORT(held_store)(&config, &found, 1, 3);
  expect(status != KB_OK || found == 3, "the kernel did not run");
  return status;
}

kb_status call_each_kind() {
  std::array<int, 2> found{};
  kb_status status = EXPORT(held_set_amount)(4);
  if (status == KB_OK) status = EXPORT(held_add_amount)(found.data(), 2);
  if (status == KB_OK) status = EXPORT(held_visit)(found.data(), 2);
  if (status == KB_OK) status = EXPORT(held_store_twice)(found.data(), 2);
  expect(status != KB_OK || (found[0] == 5 && found[1] == 7), "a nested launch went wrong");
  return status == KB_OK ? store() : status;
}

void loads_lazily() {
  load();
  expect(fake::call_count() == 0, "loading the library called the driver");
  expect(why_on_cpu().empty() && modules() == 0 && fake::offered_texts().at(0).size() < 100, "the probe is not cheap");
  check(call_each_kind());
  check(call_each_kind());
  expect(modules() == 1 && fake::offered_texts().size() == 2, "not just the one source was loaded, and once");
  expect(!fake::has_current_context(), "a context was left current");
  expect(EXPORT(held_kb_library)()->abi_version == 3, "the ABI version is wrong");
}

void host_calls() {
  fake::set_gpu_count(2);
  load();
  const int line = EXPORT(first_wrong_line)();
  check(kb_last_status());
  check(EXPORT(held_do_nothing)());
  expect(line == 0, "host_calls.cu:" + std::to_string(line));
  expect(modules() == 2 && !fake::census().contains("memory") && !fake::census().contains("pinned"), "a leak");
}

void unloading() {
  for (int round = 0; round < 3; ++round) {
    load();
    check(call_each_kind());
    expect(modules() == 1, "an unloaded library's module stays");
    const long calls = fake::call_count();
    dlclose(handle);
    expect(!dlopen(path, RTLD_NOW | RTLD_NOLOAD), "the library stays loaded");
    expect(fake::call_count() == calls, "unloading the library called the driver");
  }
}

void module_stays_until_its_kernels_are_waited_for() {
  for (const int expected : {1, 2, 1}) {
    fake::refuse_context_waits(expected == 2);
    load();
    check(call_each_kind());
    expect(modules() == expected, "a module was unloaded with no wait, or was never unloaded");
    dlclose(handle);
  }
}

void falls_back(const std::string& reason) {
  load();
  expect(contains(why_on_cpu(), reason), why_on_cpu());
  expect(fake::context_references() == 0 && fake::census().empty(), "a GPU that is not used keeps something");
  check(call_each_kind());
}

void old_gpu() {
  fake::set_platform(50, 11040);
  falls_back("cuda:0 (stand-in) is too old: it has compute capability 5.0, but the kernels need 5.2");
}

void old_driver() {
  fake::set_platform(75, 10020);
  falls_back(
      "the NVIDIA driver is too old: it supports CUDA 10.2, but the kernels for cuda:0 (stand-in) need CUDA 11.0");
}

void no_compiler() {
  fake::reject_ptx_with(".entry");
  falls_back("ptxas dislikes .entry");
}

// As inline PTX does that such a GPU lacks.
void source_that_an_old_gpu_refuses() {
  fake::set_platform(61, 11040);
  fake::reject_ptx_with("3putE");
  falls_back("ptxas dislikes 3putE");
}

void source_that_a_new_gpu_refuses() {
  fake::reject_ptx_with("3putE");
  load();
  check(call_each_kind());
  EXPORT(first_wrong_line)();
  expect(kb_last_status() == KB_ERROR_UNAVAILABLE && contains(kb_last_error(), "ptxas dislikes 3putE"),
         kb_last_error());
}

std::string text(const std::string& version, const std::string& target, const std::string& made_for) {
  return "// .target sm_10\n.version " + version + "\n.target sm_" + target + "\n.entry k(" + made_for + ")";
}

struct Choice {
  int capability;
  int driver;
  const char* rejected;
  // What is loaded. With no version, nothing is.
  const char* made_for;
  const char* version;
  const char* target;
};

constexpr Choice kChoices[] = {{52, 11040, "-", "52", "7.0", "52"},    {53, 11040, "-", "52", "7.0", "53"},
                               {62, 11040, "-", "52", "7.0", "61"},    {72, 13000, "-", "52", "7.0", "70"},
                               {75, 13000, "-", "52", "7.0", "75"},    {80, 11040, "-", "80", "7.0", "80"},
                               {86, 11000, "-", "80", "7.0", "80"},    {86, 11040, "-", "80", "7.1", "86"},
                               {87, 11040, "-", "87", "7.4", "87"},    {87, 11030, "-", "80", "7.1", "86"},
                               {89, 11080, "-", "87", "7.8", "89"},    {90, 11080, "-", "87", "7.8", "90"},
                               {90, 12000, "-", "90a", "8.0", "90a"},  {100, 12060, "-", "87", "8.0", "90"},
                               {120, 12070, "-", "100", "8.6", "100"}, {90, 13000, "(90a", "87", "8.0", "90"},
                               {86, 13000, "(8", "52", "7.1", "86"},   {50, 13000, "-", "", "", ""},
                               {90, 13000, "k(", "", "", ""}};

void chooses(const Choice& choice) {
  fake::set_platform(choice.capability, choice.driver);
  fake::reject_ptx_with(choice.rejected);
  std::string texts;
  for (const auto& [version, target] :
       {std::pair{"8.6", "100"}, {"8.0", "90a"}, {"7.4", "87"}, {"7.0", "80"}, {"7.0", "52"}})
    texts += text(version, target, target) + '\0';
  const kb_cuda_api& api = *kb_cuda_api_table(KB_TABLE_OF_GPUS);
  api.add_symbol(api.add_source(&texts, texts.c_str()), &choice, "k");
  int threads = 0;
  const std::string error = api.error_name(api.kernel_attribute(&threads, 0, &choice));
  const std::string on = " on sm_" + std::to_string(choice.capability) + " with " + std::to_string(choice.driver);
  if (*choice.version == '\0') {
    return expect(error == (choice.capability < 52 ? "cudaErrorNoKernelImageForDevice" : "cudaErrorInvalidPtx"),
                  error + on);
  }
  expect(error == "cudaSuccess", error + on);
  expect(fake::offered_texts().back() == text(choice.version, choice.target, choice.made_for),
         fake::offered_texts().back() + on);
}

// After any fault but a sticky one, the same calls work, on the GPU or the CPU, and one module at most is left.
Exit fail_in_first_calls(long skipped, int error) {
  load();
  fake::fail_after(skipped, error);
  const kb_status status = call_each_kind();
  if (!fake::disarm()) return kNoCallLeft;
  // The driver's text, or the host API's.
  const std::string message = kb_last_error();
  expect(status == KB_OK || contains(message, "an injected fault") ||
             contains(message, kb_cuda_api_table(KB_TABLE_OF_GPUS)->error_text(error)),
         message);
  if (error == fake::kIllegalAddress) return kHandled;
  check(call_each_kind());
  expect(modules() == (why_on_cpu().empty() ? 1 : 0), "a module leaked");
  return kHandled;
}

// Whether or not the reload succeeds, the library works afterwards, and has no more modules than its builds need.
int fail_in_reload(long skipped, int error) {
  load();
  check(call_each_kind());
  const kb_library* library = EXPORT(held_kb_library)();
  check(kb_library_reload(library, nullptr, 0));
  fake::fail_after(skipped, error);
  const kb_status status = kb_library_reload(library, nullptr, 0);
  if (!fake::disarm()) return kNoCallLeft;
  expect(status == KB_OK || contains(kb_last_error(), "an injected fault"), kb_last_error());
  if (error == fake::kIllegalAddress) return kHandled;
  check(call_each_kind());
  for (int round = 0; round < 2; ++round) check(kb_library_reload(library, nullptr, 0));
  check(call_each_kind());
  // The first build's, the running one's, and the one that the GPU's next load frees.
  expect(modules() <= 3, "a module leaked");
  return kHandled;
}

void code_that_the_gpu_refuses_is_not_switched_to() {
  load();
  check(call_each_kind());
  fake::reject_ptx_with("store");
  expect(kb_library_reload(EXPORT(held_kb_library)(), nullptr, 0) == KB_ERROR_UNAVAILABLE, "it was reloaded");
  check(call_each_kind());
}

// The system may keep a closed library loaded, and its destructors may make calls.
void code_that_outlives_its_library_still_runs() {
  mallopt(M_PERTURB, 0x5A);  // Freed memory is overwritten.
  const kb_library* library = nullptr;
  check(kb_library_open(path, "held", &library));
  Dl_info copy{};
  expect(dladdr(library, &copy) != 0, "the copy is not loaded");
  path = copy.dli_fname;
  load();
  check(call_each_kind());
  check(kb_library_close(library));
  check(call_each_kind());
}

void run_graph_on_new_stream(const kb_library* library) {
  kb_view view{nullptr, nullptr, nullptr, 1, {2}, {sizeof(int)}};
  kb_stream* stream = nullptr;
  kb_graph* graph = nullptr;
  check(kb_library_device(library, &view.device, nullptr));
  check(kb_stream_create(view.device, &stream));
  check(kb_buffer_create(view.device, 2 * sizeof(int), &view.buffer, &view.data));
  check(kb_graph_begin(stream));
  check(EXPORT(held_store_twice_on)(stream, &view));
  check(kb_graph_end(&graph));
  check(kb_graph_run(graph, nullptr));
  for (int call = 0; call < 3; ++call) check(EXPORT(held_add_amount_on)(stream, &view));
  kb_graph_release(graph);
  kb_buffer_release(view.buffer);
  kb_stream_release(stream);
}

void reloads_give_everything_back() {
  load();
  const auto census_after = [library = EXPORT(held_kb_library)()](int reloads) {
    while (reloads-- > 0) {
      check(call_each_kind());
      run_graph_on_new_stream(library);
      check(kb_library_reload(library, nullptr, 0));
    }
    return fake::census();
  };
  const auto settled = census_after(3);
  expect(census_after(10) == settled, "the driver has more objects after more reloads");
}

template <class Case>
int count_wrong(const Case& run) {
  return in_child([&] { return run(), kHandled; }) == kHandled ? 0 : 1;
}

}  // namespace

int main(int /*count*/, char** arguments) {
  path = arguments[1];
  int wrong = 0;
  for (const auto run : {loads_lazily, host_calls, unloading, old_gpu, old_driver, no_compiler,
                         source_that_an_old_gpu_refuses, source_that_a_new_gpu_refuses}) {
    wrong += count_wrong(run);
  }
  wrong += count_wrong(module_stays_until_its_kernels_are_waited_for);
  wrong += count_wrong(code_that_outlives_its_library_still_runs);
  wrong += count_wrong(reloads_give_everything_back);
  wrong += count_wrong(code_that_the_gpu_refuses_is_not_switched_to);
  for (const Choice& choice : kChoices) wrong += count_wrong([&] { chooses(choice); });
  wrong += sweep("the first calls", fail_in_first_calls);
  wrong += sweep("a reload", fail_in_reload);
  return wrong == 0 ? 0 : 1;
}
