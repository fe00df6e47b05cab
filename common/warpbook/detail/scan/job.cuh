// What one launch of the scan's engine is to do. Three parameters say what kind of scan it is.
//
// Input    load(strip, first, count): a warp fills its strip in shared memory with the `count`
//          values from index `first` on. prefetch(first, count): the block may start to fetch them.
//          value_bytes: how much it reads for each.
// Heads    A head is a value that starts a segment, and so is combined with nothing before it.
//          Value 0 is one. The whole block calls in_tile(first, size), for an object whose places
//          count from `first`:
//            from(place, end), after(head, end)    the next head, or anything from `end` up
//            segment_start                         no later than the head of the value at `first`
//            bits_from(place)                      optional: a bit for each value of that pack
// Output   store(first, strip, count, finish): a warp takes its results from shared memory.
//          They are complete only after finish(pack, is_first), as strip_store.cuh calls it.
//
// parts.cuh has those of a plain scan.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace warpbook::detail {

inline constexpr unsigned scan_max_stages = 2;

struct ScanTiles {
  unsigned packs_per_thread = 0;  // Odd, so that the threads' runs start in different banks.
  unsigned size = 0;
  unsigned most = 0;              // How many the count's bound fills.
  unsigned stages = 1;            // How many a block holds at once.
  bool is_flat = false;           // As in ScanTree.
  unsigned prefetched_first = 0;  // How many are fetched into L2 before any is drawn.
  unsigned prefetch_lead = 0;     // How far past each tile that a block draws; 0 for none.
};

template <class TotalType, class Input, class Heads, class Output, class Count>
struct ScanJob {
  using Total = TotalType;

  Input input;
  Heads heads;
  Output output;
  Count count;
  bool is_exclusive;
  Total initial;  // Only for an exclusive scan.

  ScanTiles tiles{};  // launch_scan fills it in.
};

struct ScanTile {
  std::uint64_t first;  // The index of its first value. The rest count places from there.
  unsigned count;

  // The tile of this index, which is empty if it lies past the values.
  __device__ ScanTile(std::uint64_t index, unsigned size, std::uint64_t values)
      : first(index * size),
        count(static_cast<unsigned>(min(values - min(first, values), std::uint64_t{size}))) {}

  // How many of the `most` places from `place` on hold a value.
  [[nodiscard]] __device__ unsigned count_from(unsigned place, unsigned most) const {
    return min(count - min(place, count), most);
  }
};

}  // namespace warpbook::detail
