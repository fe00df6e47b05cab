// What one launch of the scan's engine is to do. Three parameters say what kind of scan it is.
//
// Input    load(warp_tile, first, count): a warp fills its warp tile in shared memory with the
//          `count` values from index `first` on. prefetch(first, count): the block may start to
//          fetch them. value_bytes: how much it reads for each.
// Heads    A head is a value that starts a segment, and so is combined with nothing before it.
//          Value 0 is one. The whole block calls in_tile(first, size), for an object whose
//          positions count from `first`:
//            from(position, end), after(head, end)   the next head, or anything from `end` up
//            segment_start                           the head of the value at `first`
//            bits_from(position)                     optional: a bit for each value of that pack
// Output   store(first, warp_tile, count, finish): a warp takes its results from shared memory.
//          They are complete only after finish(pack, is_first), as warp_tile_store.cuh calls it.
//
// arrays.cuh has those of a plain scan, and ragged_segments.cuh the others.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/scan/maybe_total.cuh"

namespace warpbook::detail {

inline constexpr unsigned scan_max_stages = 2;

struct ScanTiles {
  unsigned packs_per_thread = 0;  // Odd, so that the threads' items start in different banks.
  unsigned size = 0;
  unsigned max_count = 0;         // How many the count's bound fills.
  bool looks_back = false;        // Otherwise each block takes the tile of its own index.
  unsigned stages = 1;            // How many a block holds at once.
  bool is_flat = false;           // As in LookBackTree.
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
  MaybeTotal<Total> initial;  // Of an exclusive scan.

  ScanTiles tiles{};  // launch_scan fills it in.
};

}  // namespace warpbook::detail
