// Top-k, beside the peers' top-k calls and CUB's sorts. The sorted form meets only peers that sort.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "../families.h"
#include "../peers/top_k.cuh"
#include "../sorting.cuh"
#include "warpbook/device/top_k.cuh"

namespace survey {
namespace {

// The first k of each segment's stable sort, and -1 where it has fewer.
struct TopIndices {
  const int* offsets;
  const std::uint32_t* order;
  std::uint64_t k;

  __device__ int operator()(std::uint64_t slot) const {
    const int item = offsets[slot / k] + static_cast<int>(slot % k);
    return item < offsets[slot / k + 1] ? static_cast<int>(order[item]) : -1;
  }
};

template <class Key>
struct TopKeys {
  const Key* keys;
  const int* offsets;
  const int* indices;
  std::uint64_t k;

  __device__ Key operator()(std::uint64_t slot) const {
    return indices[slot] < 0 ? Key{} : keys[offsets[slot / k] + indices[slot]];
  }
};

// An empty slot sorts last.
struct SegmentAndIndex {
  const int* indices;
  std::uint64_t k;

  __device__ std::uint64_t operator()(std::uint64_t slot) const {
    return slot / k << 32U | static_cast<unsigned>(indices[slot]);
  }
};

template <class Key>
struct Job {
  Segments segments;
  int k;
  SortJob<Key, Sorted::order> sort;
  Outputs<Key> top;
  Outputs<int> indices;

  // Ragged segments take any k, so it is lowered until the slots are at most four for each key.
  Job(Trial& trial, const Segments& divided)
      : segments(divided),
        k(std::clamp(4 * segments.items / segments.count, 1, trial.drawn.k)),
        sort(trial, IndexInSegment{segment_of(segments)}),
        top(trial, static_cast<std::size_t>(segments.count) * k),
        indices(trial, top.count) {
    if (k != trial.drawn.k) trial.facts += test_util::concat("; k lowered to ", k);
  }

  // Gives the sort that the check uses.
  PackedSort set_check(Trial& trial, bool is_sorted) const {
    const PackedSort packed(trial, sort.keys, sort.values, segments, true);
    trial.check = [*this, packed, is_sorted, &trial] {
      trial.run(packed.call());
      const TopIndices best{segments.offsets, packed.arrays.sorted_values,
                            static_cast<unsigned>(k)};
      trial.fill(indices.peers, indices.count, best);
      if (!is_sorted) sort_by_index(trial);
      trial.fill(top.peers, top.count,
                 TopKeys<Key>{sort.keys, segments.offsets, indices.peers, best.k});
      indices.expect_same(trial, "indices");
      top.expect_same(trial, "keys");
    };
    return packed;
  }

  void sort_by_index(Trial& trial) const {
    const int slots = static_cast<int>(indices.count);
    const SortArrays<std::uint64_t> arrays{
        trial.tabulate<std::uint64_t>(slots,
                                      SegmentAndIndex{indices.peers, static_cast<unsigned>(k)}),
        trial.array<std::uint64_t>(slots),
        nullptr,
        nullptr,
        slots,
        trial.stream};
    trial.run(cub_radix_sort(arrays, {0, 64}));
    trial.fill(indices.peers, slots, Copied<std::uint64_t>{arrays.sorted_keys});
  }
};

template <class Key, Form Kind, bool IsSorted>
void set_up_flat(Trial& trial) {
  const Job<Key> job(trial, one_segment(trial));
  trial.set_ours(warpbook::top_k_scratch_bytes<Key>(trial.drawn.bound, job.k),
                 [=, count = count_as<Kind>(trial)](auto&&... scratch) {
                   constexpr auto largest = warpbook::TopK::largest;
                   if constexpr (IsSorted) {
                     return warpbook::top_k(job.sort.keys, count, job.k, job.top.ours,
                                            job.indices.ours, largest, scratch...);
                   } else {
                     return warpbook::top_k_unsorted(job.sort.keys, count, job.k, job.top.ours,
                                                     job.indices.ours, largest, scratch...);
                   }
                 });
  job.set_check(trial, IsSorted);
  add_top_k_peers(trial, job.sort.keys, 1, job.k, IsSorted);
  trial.add_peer("DeviceRadixSort",
                 cub_radix_sort(job.sort.for_peer(trial), {0, 8 * sizeof(Key), true}));
}

template <class Key, bool IsSorted>
void set_up_segmented(Trial& trial) {
  const Job<Key> job(trial, make_segments(trial));
  const Key* const keys = OurLayout(trial.drawn).input(trial, job.sort.keys);
  visit_segments(trial, job.segments, [&](auto divided) {
    const auto bytes = warpbook::segmented_top_k_scratch_bytes<Key>(divided, job.k);
    trial.set_ours(bytes, [=](auto&&... scratch) {
      constexpr auto largest = warpbook::TopK::largest;
      if constexpr (IsSorted) {
        return warpbook::segmented_top_k(keys, divided, job.k, job.top.ours, job.indices.ours,
                                         nullptr, largest, scratch...);
      } else {
        return warpbook::segmented_top_k_unsorted(keys, divided, job.k, job.top.ours,
                                                  job.indices.ours, nullptr, largest, scratch...);
      }
    });
  });
  const PackedSort packed = job.set_check(trial, IsSorted);
  if (trial.drawn.shape == Shape::equal_rows) {
    add_top_k_peers(trial, job.sort.keys, job.segments.count, job.k, IsSorted);
  }
  // An ascending sort leaves the largest keys at each segment's end.
  add_segmented_sort_peers<true>(trial, job.sort.for_peer(trial), job.segments, packed);
}

template <bool IsSorted>
void add_variants(Variants& variants, const std::string& call) {
  constexpr unsigned fields = Field::distribution | Field::k;
  variants.push_back(variant_of<Form::pointer, float>(call, "f32", fields | Field::nans,
                                                      set_up_flat<float, Form::pointer, IsSorted>));
  variants.push_back(variant_of<Form::device_count, std::uint32_t>(
      call, "u32", fields, set_up_flat<std::uint32_t, Form::device_count, IsSorted>));
  variants.push_back({"segmented_" + call, "f32", sizeof(float),
                      fields | Field::nans | Field::segments, set_up_segmented<float, IsSorted>});
}

}  // namespace

Variants top_k_variants() {
  Variants variants;
  add_variants<true>(variants, "top_k");
  add_variants<false>(variants, "top_k_unsorted");
  return variants;
}

}  // namespace survey
