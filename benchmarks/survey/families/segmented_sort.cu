// The segmented sorts, beside CUB's two, and its flat sort of packed keys.

#include <cstdint>
#include <string>
#include <type_traits>

#include "../families.h"
#include "../sorting.cuh"
#include "warpbook/device/segmented_sort.cuh"

namespace survey {
namespace {

template <class Key>
struct KeysInOrder {
  const Key* keys;
  const std::uint32_t* order;
  bench::SegmentOf segment_of;

  __device__ Key operator()(std::uint64_t item) const {
    return keys[segment_of.offsets[segment_of(item)] + order[item]];
  }
};

template <class Key, Sorted What>
void set_up_sort(Trial& trial) {
  using Job = SortJob<Key, What>;
  const Segments segments = make_segments(trial);
  const IndexInSegment index_of{segment_of(segments)};
  const Job job(trial, index_of);
  const OurLayout layout(trial.drawn);
  const Key* const keys = layout.input(trial, job.keys);
  [[maybe_unused]] const std::uint32_t* const values = layout.input(trial, job.values);
  Key* const sorted_keys = layout.output(trial, job.sorted_keys);
  std::uint32_t* const sorted_values = layout.output(trial, job.sorted_values);
  visit_segments(trial, segments, [&](auto divided) {
    const auto bytes = warpbook::segmented_sort_scratch_bytes<Key, typename Job::Value>(divided);
    trial.set_ours(bytes, [=](auto&&... scratch) {
      if constexpr (What == Sorted::keys) {
        return warpbook::segmented_sort_keys(keys, divided, sorted_keys, {}, scratch...);
      } else if constexpr (What == Sorted::pairs) {
        return warpbook::segmented_sort_pairs(keys, values, divided, sorted_keys, sorted_values, {},
                                              scratch...);
      } else {
        return warpbook::segmented_argsort(keys, divided, sorted_keys, sorted_values, {},
                                           scratch...);
      }
    });
  });

  const std::uint32_t* const indices =
      Job::has_values ? job.values : trial.tabulate<std::uint32_t>(segments.items, index_of);
  const PackedSort packed(trial, job.keys, indices, segments, false);
  add_segmented_sort_peers<Job::has_values>(trial, job.for_peer(trial), segments, packed);
  trial.check = [=, &trial] {
    trial.run(packed.call());
    const std::uint32_t* const order = packed.arrays.sorted_values;
    trial.fill(job.sorted_keys.peers, segments.items,
               KeysInOrder<Key>{job.keys, order, segment_of(segments)});
    job.sorted_keys.expect_same(trial, "keys");
    trial.expect_same("values", job.sorted_values.ours, order, job.sorted_values.count);
  };
  layout.gather_before_check(trial, sorted_keys, job.sorted_keys);
  layout.gather_before_check(trial, sorted_values, job.sorted_values);
}

template <class Key, Sorted What>
Variant sort(const std::string& type) {
  const char* const calls[] = {"segmented_sort_keys", "segmented_sort_pairs", "segmented_argsort"};
  const unsigned fields = Field::distribution | Field::segments | Field::either_count;
  return {calls[static_cast<int>(What)], type, sizeof(Key),
          std::is_integral_v<Key> ? fields : fields | Field::nans, set_up_sort<Key, What>};
}

}  // namespace

Variants segmented_sort_variants() {
  return {sort<std::uint32_t, Sorted::keys>("u32"), sort<float, Sorted::pairs>("f32_u32"),
          sort<float, Sorted::order>("f32_u32")};
}

}  // namespace survey
