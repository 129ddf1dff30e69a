#include "compile/compile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

#include <atomic>
#include <functional>

#include "compile/commands.h"
#include "compile/link.h"
#include "compile/llvm_setup.h"
#include "compile/products.h"
#include "compile/whole_file.h"

namespace kbt {

namespace fs = std::filesystem;

namespace {

using Task = std::function<void()>;

// Runs tasks in their order, one on each core. After one has thrown no more start, and the exception of the earliest
// is thrown again, so that what is reported does not depend on timing.
void run_on_all_cores(const std::vector<Task>& tasks, const Task& after_each) {
  std::vector<std::exception_ptr> failures(tasks.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t k = next++; k < tasks.size(); k = next++) {
      try {
        tasks[k]();
        after_each();
      } catch (...) {
        failures[k] = std::current_exception();
        next = tasks.size();
      }
    }
  };
  // Clang recurses as deep as expressions nest.
  constexpr std::optional<unsigned> kStackBytes = 256U << 20;
  const std::size_t count = std::min<std::size_t>(tasks.size(), llvm::hardware_concurrency().compute_thread_count());
  std::vector<llvm::thread> threads;
  while (threads.size() < count) threads.emplace_back(kStackBytes, work);
  for (llvm::thread& thread : threads) thread.join();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

std::set<GpuTarget> requested_targets(const Request& request) {
  std::set<GpuTarget> targets;
  llvm::SmallVector<llvm::StringRef> entries;
  llvm::SplitString(request.architectures, entries, ";, ");
  for (const llvm::StringRef entry : entries) {
    const std::optional<GpuTarget> target = find_gpu_target(entry);
    if (!target) {
      const std::string message = request.name + ": '" + entry.str() +
                                  "' is not a CUDA architecture; the built-in compiler knows " + known_gpu_targets();
      throw CompileFailure{{{Severity::error, Code::build_failed, {}, message, {}, {}}}, {}};
    }
    targets.insert(*target);
  }
  return targets;
}

class Build {
 public:
  Build(const Request& request, const Installation& installation, const Arguments& header_flags, const fs::path& work)
      : request_(request),
        installation_(installation),
        work_(work),
        commands_(request, installation, header_flags),
        cache_(work / "built-in", installation.tool),
        products_(cache_) {}

  Compiled run(const StepListener& on_step) {
    plan();
    set_up_llvm();
    std::size_t done = 0;
    on_step(done, tasks_.size() + 1);
    run_on_all_cores(tasks_, [&] {
      const std::lock_guard guard(mutex_);
      on_step(++done, tasks_.size() + 1);
    });
    link();
    write_whole(work_ / "compile_commands.json", commands_.for_editors(), cache_.folder());
    cache_.remove_unused();
    Compiled compiled{{}, cache_.inputs()};
    for (const GpuTarget& target : used_targets_) compiled.gpu_targets.push_back("compute_" + target.name);
    return compiled;
  }

 private:
  Object add_object(const std::string& file, const std::string& source) {
    return objects_.emplace_back(cache_.path_of(file + ".o"),
                                 Origin{request_.generated / file, source, request_.root()});
  }

  void add_plain_task(const Object& object, const Arguments& command) {
    tasks_.emplace_back([=, this] { products_.make(object.file.filename().string(), "cpu", command, object.origin); });
  }

  // A source's GPU side is first, because it takes two steps, and most often shows a need for the system's compiler.
  void plan() {
    const bool has_cuda = request_.cuda != "off";
    if (has_cuda) requested_targets_ = requested_targets(request_);
    for (const auto& [source, stem] : llvm::zip(request_.sources, output_stems(request_.sources))) {
      if (has_cuda) tasks_.emplace_back([this, object = add_object(stem + ".g.cu", source)] { compile_cuda(object); });
      add_plain_task(add_object(stem + ".g.cpp", source), commands_.for_cpu());
    }
    std::vector<fs::path> generated;
    generated.reserve(objects_.size());
    for (const Object& object : objects_) generated.push_back(object.origin.generated);
    products_.plan(generated);
    // With a core to spare, the host side's header is ready by the time that the device side is.
    if (has_cuda)
      tasks_.emplace_back([this] { products_.precompile("host", commands_.for_host(), objects_.front().origin); });
    add_plain_task(add_object(request_.name + ".exports.g.cpp", request_.sources.front()), commands_.for_exports());
  }

  std::map<GpuTarget, std::string> compile_device_side(const Origin& origin) {
    std::map<GpuTarget, std::string> texts;
    const auto add = [&](const GpuTarget& target) {
      if (texts.contains(target)) return;
      const std::string side = "sm_" + target.name;
      const std::string name = origin.generated.filename().string() + "." + side + ".ptx";
      texts.emplace(target, read_whole(products_.make(name, side, commands_.for_device(target), origin)));
    };
    for (const GpuTarget& target : requested_targets_) add(target);
    if (!texts.empty()) return texts;

    add(oldest_gpu_target());
    for (const GpuTarget& target : faster_targets(texts.begin()->second)) add(target);
    for (const GpuTarget& target : branching_targets(read_whole(origin.generated))) {
      try {
        add(target);
      } catch (const CompileFailure&) {  // NOLINT(bugprone-empty-catch)
        // Nobody asked for this target's branches, and its GPUs can run an older text.
      }
    }
    return texts;
  }

  // The host side holds the texts for the runtime: the newest first, each ended by a NUL, and then another NUL.
  void compile_cuda(const Object& object) {
    const std::map<GpuTarget, std::string> texts = compile_device_side(object.origin);
    std::string all;
    for (const auto& [target, text] : llvm::reverse(texts)) {
      all += text + '\0';
      const std::lock_guard guard(mutex_);
      used_targets_.insert(target);
    }
    const fs::path embedded = cache_.write(object.origin.generated.filename().string() + ".texts", all + '\0');
    products_.make(object.file.filename().string(), "host", commands_.for_host(), object.origin,
                   {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", embedded.string()});
  }

  static void throw_if_any(std::vector<Diagnostic> errors) {
    if (!errors.empty()) throw CompileFailure{std::move(errors), {}};
  }

  void publish(const fs::path& file, bool is_executable) {
    write_whole(request_.output / file.filename(), read_whole(file), cache_.folder(), is_executable);
  }

  void link() {
    if (!request_.object.empty()) {
      const fs::path joined = cache_.folder() / "joined.o";
      throw_if_any(join_objects(objects_, joined));
      return write_whole(request_.object, read_whole(joined), cache_.folder());
    }
    const Platform platform = request_.platform();
    const fs::path library = cache_.folder() / library_file(platform, request_.name);
    const fs::path runtime = installation_.runtime(platform);
    if (platform == Platform::win_x64) {
      throw_if_any(link_dll(objects_, library, request_, installation_));
      for (fs::path dll : {runtime, library}) publish(dll.replace_extension(".lib"), /*is_executable=*/false);
      if (request_.debug) publish(fs::path(library).replace_extension(".pdb"), /*is_executable=*/false);
    } else {
      throw_if_any(link_shared_object(objects_, library, request_, installation_, cache_));
    }
    for (const fs::path& file : {runtime, library}) publish(file, /*is_executable=*/true);
  }

  const Request& request_;
  const Installation& installation_;
  fs::path work_;
  Commands commands_;
  Cache cache_;
  Products products_;
  std::set<GpuTarget> requested_targets_;
  std::vector<Task> tasks_;
  std::vector<Object> objects_;
  std::mutex mutex_;
  std::set<GpuTarget> used_targets_;
};

}  // namespace

std::variant<Compiled, CompileFailure> compile(const Request& request, const Installation& installation,
                                               const std::vector<std::string>& header_flags, const fs::path& work,
                                               const StepListener& on_step) {
  try {
    return Build(request, installation, header_flags, work).run(on_step);
  } catch (CompileFailure& failure) {
    return std::move(failure);
  }
}

}  // namespace kbt
