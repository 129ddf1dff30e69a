// What both back ends' host code shares: the way in from the runtime, and the checks that the tool writes into it.
#pragma once

#include <kernelbind/detail/arguments.h>

#include <exception>

namespace kb::inline KB_BACKEND::detail {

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
    body();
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

template <class Result, class... Args>
struct signature {
  using result = Result;

  // `read<T>` gives an argument. The one after the last receives the result.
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

// Views are kb_operands.
struct as_placed {
  template <class T>
  static std::remove_cvref_t<T> read(const void* from) {
    return read_argument<std::remove_cvref_t<T>>(from);
  }
};

// A reference is a pointer.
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

// The arguments of <<<...>>>.
struct launch_config {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  cudaStream_t stream;
};

// `kernel<<<config>>>(arguments)` becomes KB_LAUNCH(kernel)(config)(arguments). Each back end has its `start`.
template <class Start>
auto launcher(Start start) {
  return [start](dim3 grid, dim3 block, std::size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
    return [start, config = launch_config{grid, block, shared_bytes, stream}](auto... arguments) {
      start(config, arguments...);
    };
  };
}

template <class To, class From>
From fitting(From value, const char* text, const char* file, int line) {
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
#if KB_DEBUG
  report(KB_FAULT_ASSERTION, {file, line});
#endif
}

[[noreturn]] inline void leave(int status = 1) {
  if (!current_call) std::exit(status);
  fail(KB_ERROR_DEVICE, "it tried to end the process, with status %d", status);
}

}  // namespace kb::inline KB_BACKEND::detail

// The tool writes these into host code: around an extent that is narrowed, around the condition of a kb::require, in
// place of assert, which old code trusts to be evaluated, and in place of exit and abort.
#define KB_FITS(To, ...) ::kb::detail::fitting<To>(__VA_ARGS__, #__VA_ARGS__, __FILE__, __LINE__)
#define KB_REQUIRED(text, parameter, ...) (::kb::detail::requirement{static_cast<bool>(__VA_ARGS__), {text, parameter}})
#define KB_HOST_ASSERT(...) ((__VA_ARGS__) ? void() : ::kb::detail::assertion_failed(#__VA_ARGS__, __FILE__, __LINE__))
#define KB_EXIT ::kb::detail::leave
