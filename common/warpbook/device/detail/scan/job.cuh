// What one launch of a scan is to do, and how that is cut into tiles.
//
// A head is a value that starts a segment, and so is combined with nothing before it. Equal
// segments need no flags, since the heads follow from the index. A plain scan is one segment.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace warpbook::detail {

// The values that one 16-byte access moves. A type that does not divide 16 bytes goes singly.
template <class T>
struct alignas(16 % sizeof(T) == 0 ? 16 : alignof(T)) ScanPack {
  static constexpr unsigned size = 16 % sizeof(T) == 0 ? 16 / sizeof(T) : 1;
  T values[size];
};

struct ScanTile {
  std::uint64_t first;  // The index of its first value. The rest count places from there.
  unsigned count;
  unsigned first_head;  // At most `count`, since the input ends where a segment does.
  unsigned period;      // From one head to the next, or else a tile's size.
  unsigned first_tile;  // Where the segment of its first value starts.

  // How many of the `most` places from `place` on hold a value.
  [[nodiscard]] __device__ unsigned count_from(unsigned place, unsigned most) const {
    return min(count - min(place, count), most);
  }

  // A place past the input's end counts as a head, which keeps it from the operator.
  [[nodiscard]] __device__ unsigned distance_to_head(unsigned place) const {
    if (place <= first_head) return first_head - place;
    return place >= count ? 0 : period - 1 - (place - first_head - 1) % period;
  }
};

template <class T, class Result>
struct ScanJob {
  const T* values;
  Result* results;
  std::uint64_t count;
  std::uint64_t segment_length;
  bool is_exclusive;
  Result initial;  // Only for an exclusive scan.

  unsigned packs_per_thread = 0;  // Odd, so that the threads' runs start in different banks.
  unsigned tile_size = 0;
  unsigned tiles = 0;
  unsigned stages = 1;          // How many tiles a block holds at once.
  bool prefetches_own = false;  // The tile of its index, while a block draws its first.
  unsigned prefetch_lead = 0;   // How far past each tile that it draws; 0 for none.

  [[nodiscard]] __device__ ScanTile tile(unsigned index) const {
    const std::uint64_t size = tile_size;
    const std::uint64_t first = index * size;
    // Dividing in 64 bits is slow, and a plain scan has no need of it.
    const bool is_first_segment = first < segment_length;
    const std::uint64_t head = is_first_segment ? 0 : first - first % segment_length;
    const std::uint64_t to_head = head == first ? 0 : head + segment_length - first;
    return {first, static_cast<unsigned>(min(count - first, size)),
            static_cast<unsigned>(min(to_head, size)),
            static_cast<unsigned>(min(segment_length, size)),
            is_first_segment ? 0 : static_cast<unsigned>(head / size)};
  }
};

}  // namespace warpbook::detail
