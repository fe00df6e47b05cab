// An output of signed integers whose width is a run-time value, so that both share their kernels.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

namespace warpbook::detail {

template <class Index>
inline constexpr bool is_signed_index =
    std::is_integral_v<Index> && std::is_signed_v<Index> && sizeof(Index) >= 4;

class AnyIndices {
 public:
  template <class Index>
  explicit AnyIndices(Index* array) : array_(array), is_wide_(sizeof(Index) == 8) {}

  [[nodiscard]] __host__ __device__ bool is_null() const { return array_ == nullptr; }

  __device__ __forceinline__ void write(std::uint64_t at, std::int64_t value) const {
    if (is_wide_) {
      static_cast<std::int64_t*>(array_)[at] = value;
    } else {
      static_cast<std::int32_t*>(array_)[at] = static_cast<std::int32_t>(value);
    }
  }

  [[nodiscard]] __device__ __forceinline__ std::int64_t read(std::uint64_t at) const {
    return is_wide_ ? static_cast<std::int64_t*>(array_)[at]
                    : static_cast<std::int32_t*>(array_)[at];
  }

 private:
  void* array_;
  bool is_wide_;
};

}  // namespace warpbook::detail
