// One kernel lists work items of any size, and the next divides their tiles among all its blocks.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace warpbook::detail::radix_select {

struct WorkItem {
  std::uint64_t first_tile;
  std::uint64_t end_tile;
  std::uint64_t first_job;
  int jobs;  // That read the same keys.
};

// One counter holds the numbers of both items and tiles, so the items are in their tiles' order.
class WorkList {
 public:
  // The counter starts at zero.
  WorkList(unsigned long long* counter, WorkItem* items) : counter_(counter), items_(items) {}

  __device__ void append(std::uint64_t first_job, int jobs, std::uint64_t tiles) const {
    const std::uint64_t before = atomicAdd(counter_, tiles << item_bits | 1U);
    const std::uint64_t first_tile = before >> item_bits;
    items_[before % max_items] = {first_tile, first_tile + tiles, first_job, jobs};
  }

  [[nodiscard]] __device__ std::uint64_t tiles() const { return *counter_ >> item_bits; }

  [[nodiscard]] __device__ WorkItem item_of(std::uint64_t tile) const {
    unsigned low = 0;
    for (unsigned high = *counter_ % max_items; high - low > 1;) {
      const unsigned middle = (low + high) / 2;
      (items_[middle].first_tile <= tile ? low : high) = middle;
    }
    return items_[low];
  }

 private:
  static constexpr unsigned item_bits = 30;
  static constexpr std::uint64_t max_items = std::uint64_t{1} << item_bits;

  unsigned long long* counter_;
  WorkItem* items_;
};

}  // namespace warpbook::detail::radix_select
