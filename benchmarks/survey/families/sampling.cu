// The sampler, beside FlashInfer's if the build has it, and beside CUB's sorts, with which a
// sampler that is built from library calls begins.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "../../sampling_peers.cuh"
#include "../families.h"
#include "../sorting.cuh"
#include "reference/sampling.h"
#include "warpbook/device/sampling.cuh"

namespace survey {
namespace {

// The values reach up to 1,000 in some distributions, so each temperature suits a few.
reference::Filters draw_filters(Trial& trial) {
  test_util::Random random(trial.drawn.seed);
  const float temperatures[] = {0.25, 1, 64, 256};
  const float top_ps[] = {0.5, 0.9, 0.95, 1};
  reference::Filters filters{temperatures[random.below(4)], 0, top_ps[random.below(4)]};
  const std::uint64_t kind = random.below(3);
  if (kind == 0) filters.top_k = trial.drawn.k;
  if (kind == 1) filters = {filters.temperature, 0, 1, 0.0625};
  trial.facts += test_util::concat("; temperature ", filters.temperature, ", top-k ", filters.top_k,
                                   ", top-p ", filters.top_p, ", min-p ", filters.min_p);
  return filters;
}

void set_up(Trial& trial) {
  const Segments segments = make_segments(trial);
  const int vocabulary = trial.drawn.length;
  const SortJob<float, Sorted::order> sort(trial, IndexInSegment{segment_of(segments)});
  const float* const logits = OurLayout(trial.drawn).input(trial, sort.keys);
  const reference::Filters filters = draw_filters(trial);
  const warpbook::EqualRows rows(segments.count, vocabulary, vocabulary + trial.drawn.gap);
  const warpbook::SamplingOptions options{
      filters.temperature,
      filters.top_k,
      filters.top_p,
      filters.min_p,
      trial.tabulate<std::uint64_t>(segments.count, bench::Indices{}),
      trial.drawn.seed};
  int* const tokens = trial.array<int>(segments.count);
  trial.set_ours(warpbook::sampling_scratch_bytes(rows), [=](auto&&... scratch) {
    return warpbook::sample_tokens(logits, rows, options, tokens, nullptr, scratch...);
  });

  // The reference sorts a row on the host, so it takes only the first and the last.
  trial.check = [=, &trial] {
    for (const std::ptrdiff_t row : {0, segments.count - 1}) {
      const int token = trial.read(tokens + row);
      std::vector<float> own(vocabulary);
      WARPBOOK_CHECK(cudaMemcpy(own.data(), sort.keys + row * vocabulary,
                                own.size() * sizeof(float), cudaMemcpyDeviceToHost));
      test_util::expect(test_util::concat("row ", row, " may draw token ", token),
                        reference::Sampler(own, filters).may_draw(row, trial.drawn.seed, token));
    }
  };

  // FlashInfer needs aligned rows.
  const float* const aligned = trial.tabulate<float>(segments.items, Copied<float>{sort.keys});
  if (const auto peer =
          bench::flashinfer_sampler({aligned, segments.count, vocabulary, filters,
                                     trial.array<int>(segments.count), trial.stream})) {
    trial.add_peer("FlashInfer", *peer);
  }
  add_segmented_sort_peers<true>(trial, sort.for_peer(trial), segments,
                                 PackedSort(trial, sort.keys, sort.values, segments, true));
}

}  // namespace

Variants sampling_variants() {
  return {{"sample_tokens", "f32", sizeof(float),
           Field::distribution | Field::segments | Field::vocabulary | Field::k, set_up}};
}

}  // namespace survey
