// Top-k, beside CUB's top-k calls and its sorts.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include "../families.h"
#include "../peers/top_k.cuh"
#include "../sorting.cuh"
#include "warpbook/device/top_k.cuh"

namespace survey {
namespace {

// The same kernels as the default's for any k that is drawn, but no sort is compiled.
struct SmallK : warpbook::TopKPolicy {
  static constexpr std::uint64_t largest_k = 2048;
};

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
  TopIndices indices;

  __device__ Key operator()(std::uint64_t slot) const {
    const int index = indices(slot);
    return index < 0 ? Key{} : keys[indices.offsets[slot / indices.k] + index];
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
  PackedSort set_check(Trial& trial) const {
    const PackedSort packed(trial, sort.keys, sort.values, segments, true);
    trial.check = [*this, packed, &trial] {
      trial.run(packed.call());
      const TopIndices best{segments.offsets, packed.arrays.sorted_values,
                            static_cast<unsigned>(k)};
      trial.fill(indices.peers, indices.count, best);
      trial.fill(top.peers, top.count, TopKeys<Key>{sort.keys, best});
      indices.expect_same(trial, "indices");
      top.expect_same(trial, "keys");
    };
    return packed;
  }
};

struct OneSegment {
  int items;

  __device__ std::uint64_t operator()(std::uint64_t entry) const { return entry * items; }
};

template <class Key, Form Kind>
void set_up_flat(Trial& trial) {
  const int size = trial.drawn.size;
  const Job<Key> job(trial, {trial.tabulate<int>(2, OneSegment{size}), 1, 1, size, size});
  trial.set_ours(warpbook::top_k_scratch_bytes<Key, SmallK>(trial.drawn.bound, job.k),
                 [=, count = count_as<Kind>(trial)](auto&&... scratch) {
                   return warpbook::top_k<SmallK>(job.sort.keys, count, job.k, job.top.ours,
                                                  job.indices.ours, warpbook::TopK::largest,
                                                  scratch...);
                 });
  job.set_check(trial);
  add_top_k_peers(trial, job.sort.keys, 1, job.k);
  trial.add_peer("DeviceRadixSort",
                 cub_radix_sort(job.sort.for_peer(trial), {0, 8 * sizeof(Key), true}));
}

template <class Key>
void set_up_segmented(Trial& trial) {
  const Job<Key> job(trial, make_segments(trial));
  const Key* const keys = OurLayout(trial.drawn).input(trial, job.sort.keys);
  visit_segments(trial, job.segments, [&](auto divided) {
    const auto bytes = warpbook::segmented_top_k_scratch_bytes<Key, SmallK>(divided, job.k);
    trial.set_ours(bytes, [=](auto&&... scratch) {
      return warpbook::segmented_top_k<SmallK>(keys, divided, job.k, job.top.ours, job.indices.ours,
                                               nullptr, warpbook::TopK::largest, scratch...);
    });
  });
  const PackedSort packed = job.set_check(trial);
  if (trial.drawn.shape == Shape::equal_rows) {
    add_top_k_peers(trial, job.sort.keys, job.segments.count, job.k);
  }
  // An ascending sort leaves the largest keys at each segment's end.
  add_segmented_sort_peers<true>(trial, job.sort.for_peer(trial), job.segments, packed);
}

constexpr unsigned fields = Field::distribution | Field::k;

}  // namespace

Variants top_k_variants() {
  return {variant_of<Form::pointer, float>("top_k", "f32", fields | Field::nans,
                                           set_up_flat<float, Form::pointer>),
          variant_of<Form::device_count, std::uint32_t>(
              "top_k", "u32", fields, set_up_flat<std::uint32_t, Form::device_count>),
          {"segmented_top_k", "f32", sizeof(float), fields | Field::nans | Field::segments,
           set_up_segmented<float>}};
}

}  // namespace survey
