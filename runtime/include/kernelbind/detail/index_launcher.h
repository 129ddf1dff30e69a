// kb::launch, by which a host function runs an index kernel through the runtime, as a call from C# does.
#pragma once

#include <kernelbind/detail/bins.h>
#include <kernelbind/detail/host.h>
#include <kernelbind/detail/reducers.h>
#include <kernelbind/detail/texture.h>

#include <tuple>

namespace kb::inline KB_BACKEND {

namespace detail {

// Holds an argument in the form that kb_run takes: a value, a kb_view or a kb_texture*.
template <class T>
struct run_argument {
  const T& value;

  run_argument(const T& argument, kb_device* /*device*/) : value(argument) {}
};

template <class T, int N>
struct run_argument<view<T, N>> {
  kb_view value;

  run_argument(const view<T, N>& argument, kb_device* device) : value(view_factory::describe(argument, device)) {}
};

template <class T>
  requires is_texture<T>
struct run_argument<T> {
  kb_texture* value;

  run_argument(const T& argument, kb_device* /*device*/) : value(texture_factory::handle(argument)) {}
};

// The table that describes Kernel to the runtime. Generated code specialises this, after the user's text.
template <auto Kernel>
const kb_kernel* table_of();

template <class... Types>
struct type_list {};

// Splits a kernel's parameters (Rest) into its inputs and the value types of its reducers. Bit k of Mask is set if
// parameter k is a reducer.
template <class Inputs, class Results, std::uint64_t Mask, class... Rest>
struct split_parameters {
  using inputs = Inputs;
  using results = Results;
  static constexpr std::uint64_t mask = Mask;
};

template <class... Inputs, class... Results, std::uint64_t Mask, class Next, class... Rest>
struct split_parameters<type_list<Inputs...>, type_list<Results...>, Mask, Next, Rest...>
    : split_parameters<type_list<Inputs..., Next>, type_list<Results...>, Mask, Rest...> {};

template <class... Inputs, class... Results, std::uint64_t Mask, class Next, class... Rest>
  requires is_reducer<Next>
struct split_parameters<type_list<Inputs...>, type_list<Results...>, Mask, Next&, Rest...>
    : split_parameters<type_list<Inputs...>, type_list<Results..., typename Next::value_type>,
                       Mask | std::uint64_t{1} << (sizeof...(Inputs) + sizeof...(Results)), Rest...> {};

// The caller passes a view for bins.
template <class... Inputs, class... Results, std::uint64_t Mask, class Next, class... Rest>
  requires is_bins<std::remove_cvref_t<Next>>
struct split_parameters<type_list<Inputs...>, type_list<Results...>, Mask, Next, Rest...>
    : split_parameters<type_list<Inputs..., view<typename std::remove_cvref_t<Next>::value_type>>,
                       type_list<Results...>, Mask, Rest...> {};

template <auto Kernel, class Inputs, class Results, std::uint64_t Mask>
struct index_call;

// The function object behind kb::launch. Its call operators have the kernel's own parameter types, so that an argument
// is converted in the user's code, where the tool can check the conversion. The tool knows this type by its name.
template <auto Kernel, class... Inputs, class... Results, std::uint64_t Mask>
struct index_call<Kernel, type_list<Inputs...>, type_list<Results...>, Mask> {
  KB_IN_HOST_FUNCTION void operator()(Inputs... inputs, view<Results>... results) const {
    kb_device* device = this_call().device;
    run(run_argument<std::remove_cvref_t<Inputs>>(inputs, device)..., run_argument<view<Results>>(results, device)...);
  }

  KB_IN_HOST_FUNCTION auto operator()(Inputs... inputs) const
    requires(sizeof...(Results) > 0)
  {
    std::tuple<Results...> values;
    std::apply(
        [&](Results&... value) {
          run(run_argument<std::remove_cvref_t<Inputs>>(inputs, this_call().device)...,
              run_argument<view<Results>>(view_factory::dense(&value, shape<1>{{1}}), nullptr)...);
        },
        values);
    if constexpr (sizeof...(Results) == 1) {
      return std::get<0>(values);
    } else {
      return values;
    }
  }

 private:
  // The arguments come with the inputs first and the reducers last. Mask puts them back in the kernel's order.
  template <class... RunArguments>
  static void run(const RunArguments&... arguments) {
    const void* const given[] = {&arguments.value..., nullptr};
    const void* pointers[sizeof...(RunArguments) + 1] = {};
    for (std::size_t k = 0, input = 0, result = sizeof...(Inputs); k != sizeof...(RunArguments); ++k) {
      pointers[k] = given[(Mask >> k & 1) != 0 ? result++ : input++];
    }
    const kb_host_call& call = this_call();
    const call_scope in_kernel(nullptr);
    check(kb_run(call.library, table_of<Kernel>(), call.stream, pointers));
  }
};

template <auto Kernel, class Split>
using index_call_of = index_call<Kernel, typename Split::inputs, typename Split::results, Split::mask>;

template <auto Kernel, class Signature = decltype(Kernel)>
struct index_launcher {
  static_assert(sizeof(Signature) == 0, "kb::launch takes a KB_KERNEL; launch a __global__ kernel with <<<...>>>");
};

template <auto Kernel, class Index, class... Args>
struct index_launcher<Kernel, void (*)(Index, Args...)>
    : index_call_of<Kernel, split_parameters<type_list<>, type_list<>, 0, Args...>> {};

template <auto Kernel, class Index, class... Args>
struct index_launcher<Kernel, void (*)(Index, Args...) noexcept> : index_launcher<Kernel, void (*)(Index, Args...)> {};

}  // namespace detail

/// `kb::launch<kernel>(arguments...)` runs an index kernel, with the checks of a call from C#. If the kernel has
/// reducers, this waits and returns the value, or a tuple of several. To leave the values on the device instead, add a
/// view of one element for each reducer after the other arguments.
template <auto Kernel>
inline constexpr detail::index_launcher<Kernel> launch{};

}  // namespace kb::inline KB_BACKEND
