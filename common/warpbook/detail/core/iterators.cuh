// Treating pointers and random-access iterators alike.
#pragma once

#include <cstdint>
#include <cuda/std/iterator>
#include <type_traits>
#include <utility>

#include "warpbook/detail/core/opaque.cuh"

namespace warpbook::detail {

template <class Iterator>
using ValueOf = std::remove_cv_t<typename cuda::std::iterator_traits<Iterator>::value_type>;

// Whether it may travel as bytes. The tuples of a zip iterator may, though they define assignment.
template <class T>
inline constexpr bool is_plain_data =
    std::is_trivially_copyable_v<T> ||
    (std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>);

template <class Iterator>
__device__ __forceinline__ Iterator advanced(Iterator start, std::int64_t distance) {
  using Difference = typename cuda::std::iterator_traits<Iterator>::difference_type;
  return start + static_cast<Difference>(distance);
}

// Never a proxy, which could not be converted further.
template <class Iterator>
__device__ __forceinline__ ValueOf<Iterator> value_at(Iterator start, std::uint64_t index) {
  if constexpr (std::is_integral_v<ValueOf<Iterator>> && !std::is_pointer_v<Iterator>) {
    return detail::opaque<ValueOf<Iterator>>(*detail::advanced(start, index));
  } else {
    return *detail::advanced(start, index);
  }
}

// A pointer as one to const, so that the two share their kernels.
template <class Iterator>
using ReadOnly = std::conditional_t<std::is_pointer_v<Iterator>,
                                    const std::remove_pointer_t<Iterator>*, Iterator>;

// Whether an output holds values, as an array does. One that transforms or discards them does not.
template <class Output, class Held = ValueOf<Output>>
constexpr bool holds_values() {
  if constexpr (std::is_void_v<Held>) {
    return false;
  } else {
    return !std::is_empty_v<Held> && std::is_convertible_v<decltype(*std::declval<Output>()), Held>;
  }
}

// The type in which values are combined on their way to an output.
template <class Input, class Output>
using TotalFor = std::conditional_t<holds_values<Output>(), ValueOf<Output>, ValueOf<Input>>;

}  // namespace warpbook::detail
