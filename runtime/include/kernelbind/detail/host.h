// What a KB_EXPORT function can call. All of it works on the call's device, in the order of the call's stream.
#pragma once

#include <kernelbind/detail/failure.h>
#include <kernelbind/detail/view_factory.h>
#include <kernelbind/emulation/vocabulary.h>

#include <limits>
#include <utility>

namespace kb::inline KB_BACKEND {

namespace detail {

inline const kb_host_call& this_call() {
  if (!current_call || !current_call->stream) fail(KB_ERROR_DEVICE, "this can be used only in a KB_EXPORT function");
  return *current_call;
}

// Sets current_call while it exists.
class call_scope {
 public:
  explicit call_scope(const kb_host_call* call) : outer_(current_call) { current_call = call; }
  call_scope(const call_scope&) = delete;
  call_scope& operator=(const call_scope&) = delete;
  ~call_scope() { current_call = outer_; }

 private:
  const kb_host_call* outer_;
};

template <class From, class To, int N>
void copy(const view<From, N>& from, bool from_host, const view<To, N>& to, bool to_host) {
  static_assert(std::is_same_v<std::remove_const_t<From>, To>, "kb::copy needs a writable view of the same type");
  const kb_host_call& call = this_call();
  const kb_view source = view_factory::describe(from, from_host ? nullptr : call.device);
  const kb_view destination = view_factory::describe(to, to_host ? nullptr : call.device);
  check(kb_copy(call.stream, &destination, &source, sizeof(To)));
}

// The memory of a kb::buffer, with a count of the copies that share it.
struct allocation {
  kb_buffer* handle;
  long owners;
};

// Runs `body` for each index in the range. Each back end's host.h defines this.
template <int N, class Body>
void run_indices(const shape<N>& range, const Body& body);

}  // namespace detail

/// A dense, zeroed temporary. Copies share the memory, which is kept until the last has gone and the work is done.
template <class T, int N = 1>
class buffer : public view<T, N> {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>, "a buffer holds plain, writable values");

 public:
  KB_IN_HOST_FUNCTION explicit buffer(const kb::shape<N>& extents) : buffer(extents, allocate(extents)) {}

  template <class... Ints>
    requires(sizeof...(Ints) == N && (std::is_integral_v<Ints> && ...))
  KB_IN_HOST_FUNCTION explicit buffer(Ints... extents)
      : buffer(kb::shape<N>{{static_cast<std::int64_t>(extents)...}}) {}

  KB_INLINE buffer(const buffer& other) : view<T, N>(other), memory_(other.memory_) { own(1); }

  buffer& operator=(buffer other) {
    static_cast<view<T, N>&>(*this) = other;
    std::swap(memory_, other.memory_);
    return *this;
  }

  KB_INLINE ~buffer() { own(-1); }

 private:
  struct allocated {
    kb_buffer* handle;
    void* data;
  };

  buffer(const kb::shape<N>& extents, const allocated& block)
      : view<T, N>(detail::view_factory::dense(static_cast<T*>(block.data), extents)),
        memory_(new detail::allocation{block.handle, 1}) {}

  static allocated allocate(const kb::shape<N>& extents) {
    std::int64_t bytes = sizeof(T);
    for (const std::int64_t extent : extents.extents) {
      if (extent < 0 || (extent > 0 && bytes > std::numeric_limits<std::int64_t>::max() / extent)) {
        detail::fail(KB_ERROR_ARGUMENT, "a kb::buffer cannot have the extent %lld", static_cast<long long>(extent));
      }
      bytes *= extent;
    }
    allocated block{};
    detail::check(kb_stream_allocate(detail::this_call().stream, bytes, &block.handle, &block.data));
    return block;
  }

  // Adds `change` to the count of owners, and frees the memory at zero. A copy that a kernel makes is not counted:
  // kernels run on other threads or on a GPU, and the copy that their launch holds outlives theirs.
  KB_INLINE void own([[maybe_unused]] long change) {
#if !KB_NVCC || !defined(__CUDA_ARCH__)
    if (!detail::current_call || (memory_->owners += change) > 0) return;
    kb_buffer_release(memory_->handle);
    delete memory_;
#endif
  }

  detail::allocation* memory_;
};

/// How many blocks of `threads` cover `count`.
inline unsigned blocks(std::int64_t count, std::int64_t threads) {
  if (count < 0 || threads <= 0 || (count - 1) / threads >= std::numeric_limits<int>::max()) {
    detail::fail(KB_ERROR_ARGUMENT, "no grid covers %lld with blocks of %lld", static_cast<long long>(count),
                 static_cast<long long>(threads));
  }
  return count == 0 ? 0 : static_cast<unsigned>((count - 1) / threads + 1);
}

/// The call's stream, for CUDA's libraries. Null on the CPU.
KB_IN_HOST_FUNCTION inline cudaStream_t stream() { return static_cast<cudaStream_t>(detail::this_call().queue); }

/// Copies between views of one shape.
template <class From, class To, int N>
KB_IN_HOST_FUNCTION void copy(const view<From, N>& from, const view<To, N>& to) {
  detail::copy(from, false, to, false);
}

/// Fills a view from dense host memory.
template <class T, int N>
KB_IN_HOST_FUNCTION void copy(const std::type_identity_t<T>* from, const view<T, N>& to) {
  detail::copy(detail::view_factory::dense(from, to.shape()), true, to, false);
}

/// Copies a view to dense host memory, once the work queued before it is done.
template <class T, int N>
KB_IN_HOST_FUNCTION void copy(const view<T, N>& from, std::remove_const_t<T>* to) {
  detail::copy(from, false, detail::view_factory::dense(to, from.shape()), true);
}

/// Returns one element of a view, once the work queued before it is done.
template <class T, int N, class... Ints>
  requires(sizeof...(Ints) == N)
KB_IN_HOST_FUNCTION std::remove_const_t<T> read(const view<T, N>& from, Ints... position) {
  const index<N> i(position...);
  std::int64_t offset = 0;
  for (int axis = 0; axis < N; ++axis) {
    if (i[axis] < 0 || i[axis] >= from.extent(axis)) {
      detail::fail(KB_ERROR_DEVICE, "kb::read: index %lld is outside the extent %lld", static_cast<long long>(i[axis]),
                   static_cast<long long>(from.extent(axis)));
    }
    offset = offset * from.extent(axis) + i[axis];
  }
  alignas(T) unsigned char bytes[sizeof(T)];
  auto* element = reinterpret_cast<std::remove_const_t<T>*>(bytes);
  kb::copy(detail::view_factory::dense(from.data() + offset, shape<1>{{1}}), element);
  return *element;
}

/// Runs a lambda, which takes a kb::index<N> and captures by value, once for each index in the range.
template <int N, class Body>
KB_IN_HOST_FUNCTION void parallel_for(const shape<N>& range, Body body) {
  for (const std::int64_t extent : range.extents) {
    if (extent < 0) detail::fail(KB_ERROR_ARGUMENT, "kb::parallel_for has a negative extent");
  }
#if defined(KB_PARSE) || defined(__clang_analyzer__)
  const index<N>* const some = nullptr;
  if (range.size() > 0) body(*some);  // The call instantiates a generic lambda, so that the tool can analyse it.
#else
  if (range.size() > 0) detail::run_indices(range, body);
#endif
}

template <class Body>
KB_IN_HOST_FUNCTION void parallel_for(std::int64_t count, Body body) {
  parallel_for(shape<1>{{count}}, body);
}

}  // namespace kb::inline KB_BACKEND
