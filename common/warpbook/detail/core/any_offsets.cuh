// Where each segment begins. Equal rows and both widths of offsets are told apart at run time, so
// that they share their kernels.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/offsets.cuh"
#include "warpbook/segments.h"

namespace warpbook::detail {

class AnyOffsets {
 public:
  AnyOffsets() = default;

  explicit AnyOffsets(const EqualRows& rows)
      : segments_(CountOnHost{rows.segment_bound()}),
        length_(rows.length()),
        gap_(rows.stride() - rows.length()) {}

  template <class Offset>
  explicit AnyOffsets(const RaggedSegments<Offset>& segments)
      : offsets_(OffsetsView<Offset>(segments).data()),
        segments_(OffsetsView<Offset>(segments).count()),
        length_(segments.item_bound()),
        offset_bytes_(sizeof(Offset)) {}

  [[nodiscard]] __device__ std::uint64_t segments() const { return segments_.read(); }

  // The items between two rows. Ragged segments have none.
  [[nodiscard]] __device__ std::uint64_t gap() const { return gap_; }
  [[nodiscard]] __device__ std::uint64_t row_length() const { return length_; }

  [[nodiscard]] __device__ __forceinline__ AnyOffsets without_gaps() const {
    AnyOffsets dense = *this;
    dense.gap_ = 0;
    return dense;
  }

  // Two offsets, loaded together. They are inside the arrays, but bad ones may decrease. Among rows
  // with gaps, it is for one row or none.
  [[nodiscard]] __device__ ItemRange between(std::uint64_t first, std::uint64_t past) const {
    if (offset_bytes_ == 0) return {first * (length_ + gap_), past * length_ + first * gap_};
    return offset_bytes_ == 8 ? load<std::uint64_t>(first, past) : load<std::uint32_t>(first, past);
  }

 private:
  template <class Offset>
  [[nodiscard]] __device__ ItemRange load(std::uint64_t first, std::uint64_t past) const {
    const auto* const offsets = static_cast<const Offset*>(offsets_);
    return {min(std::uint64_t{__ldg(offsets + first)}, length_),
            min(std::uint64_t{__ldg(offsets + past)}, length_)};
  }

  const void* offsets_ = nullptr;
  AnyCount segments_;
  std::uint64_t length_ = 0;  // Of a row, or else of the arrays.
  std::uint64_t gap_ = 0;
  unsigned offset_bytes_ = 0;
};

}  // namespace warpbook::detail
