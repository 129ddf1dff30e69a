// What both back ends' host code shares: the way in from the runtime, and the checks that the tool writes into it.
#pragma once

#include <kernelbind/detail/arguments.h>
#include <kernelbind/detail/dll_main.h>

#include <atomic>
#include <exception>

namespace kb::inline KB_BACKEND::detail {

// Runs an export's body with current_call set. No exception may reach the runtime, so each becomes a status and the
// thread's last error.
template <class Body>
kb_status guarded(const kb_host_call* call, Body body) noexcept {
  const call_scope scope(call);
  const kb_kernel& kernel = *call->kernel;
  const auto report = [&](kb_status status, const char* lead, const char* message, int argument = -1) {
    char text[sizeof(failure) + 256];
    std::snprintf(text, sizeof text, "%s: %s%s", kernel.name, lead, message);
    return kb_set_error(status, text, argument);
  };
  try {
    attach(*call);
#ifdef KB_HAS_LATE_DIVISION
    const site outer = std::exchange(late_division, {});
    body();
    if (const site own = std::exchange(late_division, outer); own.file) detail::report(KB_FAULT_DIVISION, own);
#else
    body();
#endif
    return KB_OK;
  } catch (const failure& error) {
    return report(error.status, "", error.message);
  } catch (const requirement_failed& error) {
    int position = error.parameter ? kernel.parameter_count - 1 : -1;
    while (position >= 0 && std::strcmp(kernel.parameters[position].name, error.parameter) != 0) --position;
    return report(KB_ERROR_ARGUMENT, "the call must satisfy ", error.text ? error.text : "its kb::require", position);
  } catch (const std::exception& error) {
    return report(KB_ERROR_DEVICE, "", error.what());
  } catch (const char* message) {
    return report(KB_ERROR_DEVICE, "", message);
  } catch (...) {
    return report(KB_ERROR_DEVICE, "", "it threw something other than a std::exception");
  }
}

// Calls a function of this signature with the runtime's untyped arguments.
template <class Result, class... Args>
struct signature {
  using result = Result;

  // `Read::read<T>` converts each argument. The slot after the last argument points to where the result goes.
  template <class Read, class Function>
  static void call(Function function, const void* const* arguments) {
    call<Read>(function, arguments, std::index_sequence_for<Args...>());
  }

 private:
  template <class Read, class Function, std::size_t... K>
  static void call(Function function, [[maybe_unused]] const void* const* arguments, std::index_sequence<K...>) {
    if constexpr (std::is_void_v<Result>) {
      function(Read::template read<Args>(arguments[K])...);
    } else {
      const Result value = function(Read::template read<Args>(arguments[K])...);
      std::memcpy(const_cast<void*>(arguments[sizeof...(Args)]), &value, sizeof value);
    }
  }
};

template <class Result, class... Args>
signature<Result, Args...> signature_of(Result (*)(Args...));
#if defined(_WIN32) && !defined(_WIN64)
template <class Result, class... Args>
signature<Result, Args...> signature_of(Result(__stdcall*)(Args...));
#endif

// Reads the arguments of a KB_EXPORT function. The runtime has placed each view on the device, and passes a kb_operand.
struct as_placed {
  template <class T>
  static std::remove_cvref_t<T> read(const void* from) {
    return read_argument<std::remove_cvref_t<T>>(from);
  }
};

// Reads the arguments of a hand-written export, which the runtime passes on untouched. A reference arrives as a
// pointer.
struct as_given {
  template <class T>
  static T read(const void* from) {
    if constexpr (std::is_reference_v<T>) {
      return *read_argument<std::remove_reference_t<T>*>(from);
    } else {
      return read_argument<T>(from);
    }
  }
};

// Calls a hand-written export, and then checks CUDA's last error. It does not if the export returns a value, which is
// trusted to report errors, or if it has no device, as CUDA may then not even start.
template <auto Function>
void call_hand_written(const kb_host_call& call, const void* const* arguments) {
  using types = decltype(signature_of(Function));
  const bool is_watched = call.device && std::is_void_v<typename types::result>;
  if (is_watched) static_cast<void>(cudaGetLastError());
  types::template call<as_given>(Function, arguments);
  if (const cudaError_t error = is_watched ? cudaPeekAtLastError() : cudaSuccess)
    fail(KB_ERROR_DEVICE, "CUDA reports %s", cudaGetErrorString(error));
}

// For C++ AMP: the library that this code is in, once one of its exports has been called. It is null during static
// initialisers, when CUDA cannot be used yet.
inline std::atomic<const kb_library*> called_library;

// The entry of a hand-written export that may run kernels of C++ AMP. It waits for those that it has queued, so that a
// failure reaches the caller who caused it.
template <kb_host_entry Entry>
kb_status amp_entry(const kb_host_call* call, const void* const* arguments) {
  called_library = call->library;
  if (const kb_status status = Entry(call, arguments)) return status;
  return guarded(call, [&] {
    kb_stream* stream = nullptr;
    check(kb_device_stream(call->device, &stream));
    check(kb_stream_synchronize(stream));
  });
}

// The arguments of <<<...>>>.
struct launch_config {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  cudaStream_t stream;

  kb_launch_config for_runtime() const {
    const auto bytes = static_cast<std::uint32_t>(shared_bytes < UINT32_MAX ? shared_bytes : UINT32_MAX);
    return {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, bytes};
  }
};

// The tool rewrites `kernel<<<config>>>(arguments)` as KB_LAUNCH(kernel)(config)(arguments). This makes the function
// object that takes those two lists, and hands them to the back end's `start`.
template <class Start>
auto launcher(Start start) {
  return [start](dim3 grid, dim3 block, std::size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
    return [start, config = launch_config{grid, block, shared_bytes, stream}](auto... arguments) {
      start(config, arguments...);
    };
  };
}

// Returns `value` unchanged, or fails the call if converting it to To would change it.
template <class To, class From>
From check_fits(From value, const char* text, const char* file, int line) {
  if (static_cast<From>(static_cast<To>(value)) != value || (value < From{1}) != (static_cast<To>(value) < To{1})) {
    fail(KB_ERROR_ARGUMENT, "%s:%d: %s is %lld, which does not fit in %zu bits", file, line, text,
         static_cast<long long>(value), sizeof(To) * 8);
  }
  return value;
}

KB_INLINE void assertion_failed([[maybe_unused]] const char* text, [[maybe_unused]] const char* file,
                                [[maybe_unused]] int line) {
#ifndef __CUDA_ARCH__
  if (current_call) fail(KB_ERROR_DEVICE, "%s:%d: the assertion %s failed", file, line, text);
#endif
#if KB_CHECKS
  report(KB_FAULT_ASSERTION, {file, line});
#endif
}

// Stands in for exit and abort. Within a call it fails that call, so that the host process lives on.
[[noreturn]] inline void fail_instead_of_exit(int status = 1) {
  if (!current_call) std::exit(status);
  fail(KB_ERROR_DEVICE, "it tried to end the process, with status %d", status);
}

}  // namespace kb::inline KB_BACKEND::detail

// The tool writes these into host code. KB_FITS goes around an extent that is converted to a narrower type, and
// KB_REQUIRED around the condition of a kb::require. KB_HOST_ASSERT replaces assert, and evaluates its condition in
// every build, because existing code relies on the side effects. KB_EXIT replaces exit and abort.
#define KB_FITS(To, ...) ::kb::detail::check_fits<To>(__VA_ARGS__, #__VA_ARGS__, __FILE__, __LINE__)
#define KB_REQUIRED(text, parameter, ...) (::kb::detail::requirement{static_cast<bool>(__VA_ARGS__), {text, parameter}})
#define KB_HOST_ASSERT(...) ((__VA_ARGS__) ? void() : ::kb::detail::assertion_failed(#__VA_ARGS__, __FILE__, __LINE__))
#define KB_EXIT ::kb::detail::fail_instead_of_exit
