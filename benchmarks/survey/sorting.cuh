// What the families that sort share: the arrays of a sort, and CUB's ways to sort segments.
#pragma once

#include <cstdint>
#include <type_traits>

#include "data.cuh"
#include "peers/sorts.cuh"
#include "segment_forms.cuh"
#include "trial.cuh"

namespace survey {

enum class Sorted : std::uint8_t { keys, pairs, order };

template <class Key, Sorted What>
struct SortJob {
  static constexpr bool has_values = What != Sorted::keys;
  using Value = std::conditional_t<has_values, std::uint32_t, void>;

  const Key* keys;
  const std::uint32_t* values;  // The indices, which CUB needs for an argsort too.
  Outputs<Key> sorted_keys;
  Outputs<std::uint32_t> sorted_values;

  template <class IndexOf>
  SortJob(Trial& trial, IndexOf index_of)
      : keys(make_values<Key>(trial)),
        values(has_values ? trial.input<std::uint32_t>(index_of) : nullptr),
        sorted_keys(trial),
        sorted_values(trial, has_values ? trial.drawn.bound : 0) {}

  [[nodiscard]] SortArrays<Key> for_peer(const Trial& trial) const {
    return {keys, sorted_keys.peers, values, sorted_values.peers, trial.drawn.size, trial.stream};
  }

  void expect_same(Trial& trial) const {
    sorted_keys.expect_same(trial, "keys");
    sorted_values.expect_same(trial, "values");
  }
};

struct IndexInSegment {
  bench::SegmentOf segment_of;

  __device__ std::uint64_t operator()(std::uint64_t item) const {
    return item - segment_of.offsets[segment_of(item)];
  }
};

// One flat sort of packed keys, which is stable and takes any shape. Packing and unpacking are not
// timed, and only the bits in use are sorted.
struct PackedSort {
  SortArrays<std::uint64_t> arrays;
  SortBits bits{0, 32};

  // It sorts `indices`, which count from the start of each segment.
  template <class Key>
  PackedSort(Trial& trial, const Key* keys, const std::uint32_t* indices, const Segments& segments,
             bool is_descending)
      : arrays{
            trial.tabulate<std::uint64_t>(
                segments.items, bench::PackedKey<Key>{keys, segment_of(segments), is_descending}),
            trial.array<std::uint64_t>(segments.items),
            indices,
            trial.array<std::uint32_t>(segments.items),
            segments.items,
            trial.stream} {
    while ((segments.count - 1) >> (bits.end - 32) != 0) ++bits.end;
  }

  [[nodiscard]] CubCall call(bool has_values = true) const {
    SortArrays<std::uint64_t> chosen = arrays;
    if (!has_values) chosen.values = nullptr;
    return cub_radix_sort(chosen, bits);
  }
};

template <bool HasValues, class Key>
void add_segmented_sort_peers(Trial& trial, const SortArrays<Key>& arrays, const Segments& segments,
                              const PackedSort& packed) {
  if (trial.drawn.shape == Shape::equal_rows && segments.count == 1) {
    trial.add_peer("DeviceRadixSort", cub_radix_sort(arrays, {0, 8 * sizeof(Key)}));
  }
  trial.add_peer("DeviceRadixSort of packed keys", packed.call(HasValues));
  if (!segments.has_dominant_one() && trial.drawn.distribution != Distribution::some_nan) {
    trial.add_peer("DeviceSegmentedSort",
                   cub_segmented_sort<Key, HasValues>(arrays, segments.offsets, segments.count));
  }
  // Its blocks make several passes over even the shortest segment.
  const bool are_tiny = segments.count > 1 << 16 && segments.items / segments.count < 64;
  if (segments.suit_blocks() && !are_tiny) {
    trial.add_peer("DeviceSegmentedRadixSort", cub_segmented_radix_sort<Key, HasValues>(
                                                   arrays, segments.offsets, segments.count));
  }
}

}  // namespace survey
