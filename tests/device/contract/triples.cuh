// Segments whose sums follow from a formula, for the adapters of the segmented primitives. The
// suite's item is three values, so `count` segments have at most `count` items.
#pragma once

#include <cstdint>
#include <type_traits>

#include "device/contract/adapter.cuh"
#include "support/periodic.cuh"
#include "warpbook/segments.h"

namespace contract {

struct Triple {
  std::uint32_t values[3];

  __device__ bool operator==(const Triple& other) const {
    return values[0] == other.values[0] && values[1] == other.values[1] &&
           values[2] == other.values[2];
  }
};

// With no Offset, each triple is a row.
template <class OffsetOrVoid>
struct Triples : Adapter {
  using Input = Triple;
  using Offset = OffsetOrVoid;
  static constexpr bool takes_device_count = !std::is_void_v<Offset>;

  __device__ static Triple input(Job job, int /*array*/, std::uint64_t index) {
    const auto value = [&](std::uint64_t i) { return sum(job, 3 * index + i, 3 * index + i + 1); };
    return {{value(0), value(1), value(2)}};
  }

  // Of the values from `first` up to `end`.
  __device__ static std::uint32_t sum(Job job, std::uint64_t first, std::uint64_t end) {
    const std::uint64_t skipped = job.seed % support::period;
    return support::periodic_sum(skipped + end) - support::periodic_sum(skipped + first);
  }

  // One ragged segment of 2^k triples follows 2^k - 1 empty ones, for a k that changes every 4,096
  // segments. So this is also where the segment starts that holds triple number `index`.
  __host__ __device__ static std::uint64_t offset(Job job, std::uint64_t index) {
    const unsigned k = log_length(job, index);
    return 3 * (index >> k << k);
  }

  __host__ __device__ static unsigned log_length(Job job, std::uint64_t index) {
    return std::is_void_v<Offset> ? 0 : (index / 4096 + job.seed % 3) % 13;
  }

  static warpbook::EqualRows segments(std::uint64_t count) { return {count, 3}; }

  static auto segments(const Offset* offsets, std::uint64_t count) {
    return warpbook::RaggedSegments<Offset>(offsets, count, 3 * count);
  }

  static auto segments(const Offset* offsets, warpbook::DeviceCount count) {
    return warpbook::RaggedSegments<Offset>(offsets, count, 3 * count.bound());
  }

  // For the size of the scratch, which depends on no offset.
  static auto bounds(std::uint64_t count) {
    if constexpr (std::is_void_v<Offset>) {
      return segments(count);
    } else {
      return segments(nullptr, count);
    }
  }

  static std::uint32_t* values_of(Triple* triples) {
    return reinterpret_cast<std::uint32_t*>(triples);
  }
};

// Each triple is a row of one matrix, whose three columns are the segments.
struct Columns : Triples<void> {
  using Output = Triple;

  // Of the rows from `first` up to `end`. Each column starts elsewhere in the period.
  __device__ static Triple sums(Job job, std::uint64_t first, std::uint64_t end) {
    return {{sum(job, first, end), sum(job, first + 7, end + 7), sum(job, first + 50, end + 50)}};
  }

  __device__ static Triple input(Job job, int /*array*/, std::uint64_t index) {
    return sums(job, index, index + 1);
  }

  static warpbook::Axis axis(std::uint64_t count) { return {1, count, 3}; }
};

}  // namespace contract
