// What the calls of device/quantile.cuh are asked for. Both types copy their numbers from the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

namespace warpbook {

namespace detail {

template <class T>
class FewNumbers {
 public:
  static constexpr std::size_t max_size = 16;  // A call refuses more.

  // A template, so that the 0 of Ranks(0, 99) cannot pass for a pointer.
  template <class Given, class = std::enable_if_t<std::is_same_v<Given, T>>>
  constexpr FewNumbers(const Given* numbers, std::size_t count) : size_(count) {
    for (std::size_t i = 0; i < count && i < max_size; ++i) numbers_[i] = numbers[i];
  }
  constexpr FewNumbers(std::initializer_list<T> numbers)
      : FewNumbers(numbers.begin(), numbers.size()) {}

  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  constexpr T operator[](std::size_t index) const { return numbers_[index]; }

 private:
  T numbers_[max_size]{};
  std::size_t size_;
};

}  // namespace detail

// Positions in the ascending order, from 0. Write Ranks{0, 99}, or Ranks(pointer, count).
using Ranks = detail::FewNumbers<std::uint64_t>;

// What a quantile is when it falls between two values, as in numpy.quantile.
enum class QuantileMethod : std::uint8_t { linear, lower, higher, nearest };

enum class Nans : std::uint8_t { propagate, skip };

struct Quantiles {
  detail::FewNumbers<double> levels;  // From 0 to 1. Write {0.25, 0.5}, or {pointer, count}.
  QuantileMethod method = QuantileMethod::linear;
  Nans nans = Nans::propagate;
};

}  // namespace warpbook
