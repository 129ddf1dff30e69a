#include "backends/cuda/repeats.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "backends/cuda/functions.h"
#include "backends/cuda/gpu_stream.h"
#include "backends/cuda/launch.h"
#include "call/placement.h"
#include "queue/submit.h"
#include "support/profiler.h"
#include "support/settings.h"

namespace kbrt::cuda {
namespace {

const kb_view& view_at(const void* const* arguments, int position) {
  return *static_cast<const kb_view*>(arguments[position]);
}

bool is_same(const kb_view& known, const kb_view& given) {
  if (known.data != given.data || known.buffer != given.buffer || known.rank != given.rank) return false;
  for (int axis = 0; axis < known.rank; ++axis) {
    if (known.extents[axis] != given.extents[axis] || known.strides[axis] != given.strides[axis]) return false;
  }
  return true;
}

// Whether the call is only launches: it copies no view, and waits for no constant.
bool is_only_launches(const Call& call) {
  if (call.debug || call.buffers.empty() || volume(call.range) == 0) return false;
  if (reads_constants(*call.library, *call.kernel)) return false;
  if (call.is_global_kernel() && call.config().shared_bytes > 0) return false;  // It may have to opt in to that.
  return std::ranges::none_of(call.owners, [](const Operand* owner) { return owner->needs_repacking(); });
}

}  // namespace

// All that a call's launches need, but for its values.
class Repeats::Plan {
 public:
  Plan(Gpu& gpu, const Call& call) : gpu_(gpu), library_(call.library), kernel_(*call.kernel) {
    const Arguments placed(call);
    views_.reserve(call.operands.size());
    pointers_.resize(kernel_.parameters.size() + 2);
    for (const Operand& operand : call.operands) {
      const int position = operand.position();
      const auto& as_placed = *static_cast<const kb_operand*>(placed.pointers()[position]);
      pointers_[position + 1] =
          &views_.emplace_back(View{position, view_at(call.arguments, position), as_placed}).placed;
    }
    for (const Parameter& parameter : kernel_.parameters) {
      if (parameter.is_value()) values_.push_back(parameter.position);
    }
    for (const BufferUse& use : call.buffers) {
      remembered_buffers_.push_back(use.buffer);
      buffers_.push_back({nullptr, use.is_written});
    }
    if (call.is_global_kernel()) {
      grids_.push_back({functions_of(gpu, kernel_)[KB_CUDA_PLAIN].function, call.config(), {}});
    } else {
      grids_ = plan_launches(gpu, call, placed);
    }
    take_values(call.arguments);
    run_prologue(range_);
  }

  // Takes the call's values, and returns whether it would pass its checks and make these launches.
  bool fits(const kb_library& library, const void* const* arguments) {
    const auto is_given = [&](const View& view) { return is_same(view.given, view_at(arguments, view.position)); };
    if (&library != library_ || !std::ranges::all_of(views_, is_given) || !take_values(arguments)) return false;
    if (kernel_.kind == Kernel::Kind::global) {
      const void* config = arguments[kernel_.parameter_count()];
      return config && std::memcmp(config, &grids_[0].config, sizeof(kb_launch_config)) == 0;
    }
    Extents range{};
    return run_prologue(range) && range == range_;
  }

  // Returns false if a buffer has been released, or if the launches would have to wait.
  bool try_to_queue(GpuStream& stream) {
    struct Holder {
      Buffers& buffers;
      ~Holder() {
        for (BufferUse& use : buffers) use.buffer.reset();
      }
    } const holder{buffers_};
    for (std::size_t k = 0; k < buffers_.size(); ++k) {
      buffers_[k].buffer = remembered_buffers_[k].lock();
      if (!buffers_[k].buffer || buffers_[k]->is_released) return false;
    }
    return try_submit({stream, buffers_}, [&] { queue(stream); });
  }

 private:
  struct View {
    int position;
    kb_view given;
    kb_operand placed;
  };

  bool take_values(const void* const* arguments) {
    return std::ranges::all_of(
        values_, [&](int position) { return (pointers_[position + 1] = arguments[position]) != nullptr; });
  }

  // The kernel's kb::require and kb::over may depend on the values. Returns whether the requirements hold.
  bool run_prologue(Extents& range) const {
    if (!kernel_.prologue || kernel_.kind != Kernel::Kind::index) return true;
    kb_fault fault;
    fault.kind = KB_FAULT_NONE;
    return kernel_.prologue(&pointers_[1], range.data(), &fault) < 0 && fault.kind == KB_FAULT_NONE;
  }

  void queue(GpuStream& stream) {
    const ProfilerRange range(kernel_.name);
    const Gpu::Scope scope(gpu_);
    stream.begin_use(buffers_);
    for (const PlannedLaunch& grid : grids_) {
      pointers_[0] = &grid.part;
      start_kernel(gpu_, stream.queue(), grid.function, grid.config,
                   &pointers_[kernel_.kind == Kernel::Kind::index ? 0 : 1]);
    }
    stream.end_use(buffers_);
    gpu_.flush(stream.queue());
  }

  Gpu& gpu_;
  const kb_library* library_;
  const Kernel& kernel_;
  std::vector<View> views_;
  std::vector<int> values_;            // The positions of the parameters that are values.
  std::vector<const void*> pointers_;  // As Arguments::after gives them.
  std::vector<std::weak_ptr<Buffer>> remembered_buffers_;
  Buffers buffers_;  // Null between calls.
  std::vector<PlannedLaunch> grids_;
  Extents range_{};  // As the prologue gives it.
};

Repeats::Repeats(Gpu& gpu, const Kernel& kernel) : gpu_(gpu), kernel_(kernel) {}

Repeats::~Repeats() = default;

bool Repeats::can_repeat(const Kernel& kernel) {
  const auto is_plain = [](const Parameter& each) {
    return each.is_value() || (each.as<Parameter::View>() && !each.is_bins());
  };
  const bool runtime_launches =
      kernel.kind == Kernel::Kind::index || (kernel.kind == Kernel::Kind::global && !kernel.table.cuda->host);
  return runtime_launches && settings().fast_paths && std::ranges::all_of(kernel.parameters, is_plain) &&
         !(kernel.prints || kernel.is_serial || kernel.is_stateful || kernel.uses_legacy_stream);
}

std::uint64_t Repeats::hash_of(const void* const* arguments) const {
  std::uint64_t hash = 0;
  for (const Parameter& parameter : kernel_.parameters) {
    if (parameter.is_value()) continue;
    const auto* view = static_cast<const kb_view*>(arguments[parameter.position]);
    if (!view || view->device != &gpu_ || !view->buffer) return 0;
    const auto place = reinterpret_cast<std::uintptr_t>(view->data) + reinterpret_cast<std::uintptr_t>(view->buffer);
    hash = (std::rotl(hash, 23) ^ place ^ static_cast<std::uint64_t>(view->extents[0]) << 40) * 0x9E3779B97F4A7C15;
  }
  return hash;
}

// A plan is made when a bucket gets the same views twice in a row. If the plan then does not fit, as when the range
// depends on a value, no other is made until the bucket has had other views.
void Repeats::remember(const Call& call) {
  const std::uint64_t hash = hash_of(call.arguments);
  if (hash == 0 || Recording::current()) return;
  Bucket& bucket = bucket_for(hash);
  const std::uint64_t last = bucket.last_hash.load(std::memory_order_relaxed);
  if (last == ~hash) return;
  bucket.last_hash.store(last == hash ? ~hash : hash, std::memory_order_relaxed);
  if (last != hash || !is_only_launches(call)) return;
  // The call has been queued, so it must not fail now.
  if (const std::unique_lock lock(bucket.mutex, std::try_to_lock); lock)
    guarded([&] { bucket.plan = std::make_unique<Plan>(gpu_, call); });
}

bool Repeats::repeat(const kb_library& library, kb_stream* stream, const void* const* arguments) {
  const std::uint64_t hash = hash_of(arguments);
  if (hash == 0) return false;
  Bucket& bucket = bucket_for(hash);
  const std::unique_lock lock(bucket.mutex, std::try_to_lock);
  if (!lock || !bucket.plan || !bucket.plan->fits(library, arguments)) return false;
  const std::shared_ptr<Stream> named = find_stream(stream);
  if (named && (&named->device != &gpu_ || named->is_cancelled)) return false;
  if (!bucket.plan->try_to_queue(static_cast<GpuStream&>(named ? *named : gpu_.default_stream()))) return false;
  count(gpu_.position, Counter::calls, 1);
  return true;
}

}  // namespace kbrt::cuda
