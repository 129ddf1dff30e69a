// copy and copy_async.
#pragma once

#include <kernelbind/amp/parts/array_view.h>

#include <algorithm>
#include <iterator>

namespace Concurrency::inline KB_BACKEND {

namespace parts {

template <class T>
concept iterator = requires(T at) {
  *at;
  ++at;
};

template <class T, int N>
const array_view<T, N>& as_view(const array_view<T, N>& view) {
  return view;
}
template <class T, int N>
const array_view<T, N>& as_view(const array<T, N>& owner) {
  return private_access::view_of(owner);
}

template <class T>
concept viewable = requires(const T& object) { parts::as_view(object); };

// One side of a copy, as the runtime takes it. Storage that lives on the host is brought up to date and copied there;
// for any other, the runtime gets the buffer.
template <class T, int N>
kb_view describe(const array_view<T, N>& view, bool writes) {
  const pointer<T>& first = private_access::pointer_of(view);
  storage* source = first.owner();
  if (source) source->lives_on_host ? source->access(writes) : source->hand_to_device();
  kb_view result{const_cast<std::remove_const_t<T>*>(first.address()),
                 nullptr,
                 source && !source->lives_on_host ? source->buffer : nullptr,
                 N,
                 {},
                 {}};
  for (int axis = 0; axis < N; ++axis) {
    result.extents[axis] = view.extent[axis];
    result.strides[axis] = private_access::stride_of(view, axis) * std::int64_t{sizeof(T)};
  }
  return result;
}

template <class From, class T, int N>
void copy_view(const array_view<From, N>& from, const array_view<T, N>& to) {
  static_assert(std::is_same_v<std::remove_const_t<From>, T>, "a copy needs a writable destination of the same type");
  if (from.extent != to.extent)
    throw_invalid_argument("cannot copy from the extent " + to_string(from.extent) + " to " + to_string(to.extent));
  if constexpr (N > 3) {
    for (int k = 0; k < from.extent[0]; ++k) copy_view(from[k], to[k]);
  } else {
    const kb_view source = describe(from, false);
    const kb_view destination = describe(to, true);
    check(kb_copy(destination.buffer ? target().stream : nullptr, &destination, &source, sizeof(T)));
  }
}

template <class Iterator, class T>
concept points_into =
    std::contiguous_iterator<Iterator> && std::is_same_v<std::iter_value_t<Iterator>, std::remove_const_t<T>>;

}  // namespace parts

template <parts::viewable Source, parts::viewable Destination>
void copy(const Source& source, Destination&& destination) {
  parts::copy_view(parts::as_view(source), parts::as_view(destination));
}

template <parts::iterator Iterator, class T, int N>
void copy(Iterator first, const array_view<T, N>& destination) {
  if constexpr (parts::points_into<Iterator, T>) {
    parts::copy_view(array_view<const T, N>(destination.extent, std::to_address(first)), destination);
  } else {
    std::vector<T> elements;
    std::copy_n(first, destination.extent.size(), std::back_inserter(elements));
    Concurrency::copy(elements.data(), destination);
  }
}

// A range that is shorter than the destination fills its first elements.
template <parts::iterator Iterator, class T, int N>
void copy(Iterator first, Iterator last, const array_view<T, N>& destination) {
  if constexpr (parts::points_into<Iterator, T>) {
    const auto count = static_cast<std::size_t>(last - first);
    parts::require(count <= destination.extent.size(), "the range is longer than the destination");
    if (count == destination.extent.size()) return Concurrency::copy(first, destination);
    for (unsigned k = 0; k < count; ++k) destination[parts::index_at(destination.extent, k)] = first[k];
  } else {
    const std::vector<T> elements(first, last);
    Concurrency::copy(elements.data(), elements.data() + elements.size(), destination);
  }
}

template <parts::iterator Iterator, class T, int N>
void copy(Iterator first, array<T, N>& destination) {
  Concurrency::copy(first, parts::as_view(destination));
}

template <parts::iterator Iterator, class T, int N>
void copy(Iterator first, Iterator last, array<T, N>& destination) {
  Concurrency::copy(first, last, parts::as_view(destination));
}

template <parts::viewable Source, parts::iterator Iterator>
void copy(const Source& source, Iterator first) {
  using T = std::remove_const_t<typename Source::value_type>;
  if constexpr (parts::points_into<Iterator, T>) {
    parts::copy_view(parts::as_view(source), array_view<T, Source::rank>(source.extent, std::to_address(first)));
  } else {
    std::vector<T> elements(source.extent.size());
    Concurrency::copy(source, elements.data());
    std::copy(elements.begin(), elements.end(), first);
  }
}

template <class... Arguments>
  requires requires(Arguments&... arguments) { Concurrency::copy(arguments...); }
completion_future copy_async(Arguments&&... arguments) {
  Concurrency::copy(arguments...);
  return completion_future(true);
}

}  // namespace Concurrency::inline KB_BACKEND
