// Quantiles, beside CUB's sorts.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "../../sorted_quantiles.cuh"
#include "../families.h"
#include "../sorting.cuh"
#include "warpbook/device/quantile.cuh"

namespace survey {
namespace {

template <class Key>
struct InSortedOrder {
  const Key* keys;
  const std::uint32_t* order;

  __device__ Key operator()(std::uint64_t item) const { return keys[order[item]]; }
};

template <class Key>
struct OneLevel {
  bench::SortedQuantiles<Key> all;
  std::uint64_t level;

  __device__ double operator()(std::uint64_t segment) const {
    return all(level * all.segments + segment);
  }
};

// The median is the most common. There are fewer levels where the results would be too many.
std::vector<double> draw_levels(Trial& trial, int segments) {
  const int choices[] = {2, 2, 2, 4, 10, 17};
  int parts = choices[trial.drawn.seed % 6];
  if (segments > max_size / parts) parts = 2;
  std::vector<double> levels;
  for (int part = 1; part < parts; ++part) levels.push_back(1.0 * part / parts);
  trial.facts += test_util::concat("; ", levels.size(), " levels");
  return levels;
}

template <class Key>
struct Job {
  Segments segments;
  SortJob<Key, Sorted::keys> sort;
  std::vector<double> levels;
  Outputs<float> results;

  Job(Trial& trial, const Segments& divided)
      : segments(divided),
        sort(trial, bench::Indices{}),
        levels(draw_levels(trial, segments.bound)),
        results(trial, levels.size() * segments.bound) {}

  [[nodiscard]] warpbook::Quantiles quantiles() const { return {{levels.data(), levels.size()}}; }

  // Gives the sort that the check uses.
  PackedSort set_check(Trial& trial) const {
    const PackedSort packed(trial, sort.keys,
                            trial.tabulate<std::uint32_t>(segments.items, bench::Indices{}),
                            segments, false);
    trial.check = [*this, packed, &trial] {
      trial.run(packed.call());
      const Key* const sorted =
          trial.fill(sort.sorted_keys.ours, segments.items,
                     InSortedOrder<Key>{sort.keys, packed.arrays.sorted_values});
      const int parts = static_cast<int>(levels.size()) + 1;
      for (std::size_t level = 0; level < levels.size(); ++level) {
        trial.fill(results.peers + level * segments.bound, segments.count,
                   OneLevel<Key>{{sorted, segments.offsets, segments.count, parts}, level});
      }
      results.expect_same(trial, "quantiles");
    };
    return packed;
  }
};

template <class Key, Form Kind>
void set_up_flat(Trial& trial) {
  const Job<Key> job(trial, one_segment(trial));
  trial.set_ours(warpbook::quantile_scratch_bytes<Key>(trial.drawn.bound, job.levels.size()),
                 [keys = job.sort.keys, count = count_as<Kind>(trial), quantiles = job.quantiles(),
                  results = job.results.ours](auto&&... scratch) {
                   return warpbook::quantile(keys, count, quantiles, results, scratch...);
                 });
  job.set_check(trial);
  trial.add_peer("DeviceRadixSort", cub_radix_sort(job.sort.for_peer(trial), {0, 8 * sizeof(Key)}));
}

template <class Key>
void set_up_segmented(Trial& trial) {
  const Job<Key> job(trial, make_segments(trial));
  const Key* const keys = OurLayout(trial.drawn).input(trial, job.sort.keys);
  visit_segments(trial, job.segments, [&](auto divided) {
    trial.set_ours(warpbook::segmented_quantile_scratch_bytes<Key>(divided, job.levels.size()),
                   [=, quantiles = job.quantiles(), results = job.results.ours](auto&&... scratch) {
                     return warpbook::segmented_quantile(keys, divided, quantiles, results,
                                                         scratch...);
                   });
  });
  add_segmented_sort_peers<false>(trial, job.sort.for_peer(trial), job.segments,
                                  job.set_check(trial));
}

}  // namespace

Variants quantile_variants() {
  constexpr unsigned fields = Field::distribution;
  return {variant_of<Form::pointer, float>("quantile", "f32", fields | Field::nans,
                                           set_up_flat<float, Form::pointer>),
          variant_of<Form::device_count, std::uint32_t>(
              "quantile", "u32", fields, set_up_flat<std::uint32_t, Form::device_count>),
          {"segmented_quantile", "f32", sizeof(float),
           fields | Field::nans | Field::segments | Field::either_count, set_up_segmented<float>}};
}

}  // namespace survey
