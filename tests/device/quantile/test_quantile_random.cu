// warpbook's quantiles and values of ranks equal those of a sort on the host, for seeded types,
// segments, values and levels.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <string>
#include <vector>

#include "device/quantile/checks.cuh"
#include "support/lengths.h"
#include "support/sort/choices.h"

namespace {

using warpbook::QuantilePolicy;

template <class Key>
void check_random_job(sort_test::Choices& choose, test_util::Random& random, int size) {
  const auto offsets =
      support::offsets_of(choose.lengths(support::segment_patterns(), size), 21L * choose.below(3));
  const auto drawn = choose.keys(offsets.back() + 21L * choose.below(3), 8 * sizeof(Key));
  const std::vector<Key> keys = sort_test::keys_from<Key>(drawn.second);
  const support::Guarded<Key> on_device(keys, choose.below(40));
  const test_util::DeviceBuffer<std::int64_t> device_offsets(offsets);
  const warpbook::RaggedSegments segments(device_offsets.data(), offsets.size() - 1, keys.size());
  const auto check = [&](auto policy) {
    quantile_test::check<decltype(policy)>(quantile_test::draw_job(drawn.first, offsets, random),
                                           keys, on_device.data(), segments);
  };
  const int policy = choose.below(3);
  if (policy == 0) check(QuantilePolicy{});
  if (policy == 1) check(sort_test::ManySieves<QuantilePolicy>{});
  if (policy == 2) check(sort_test::ClosePivots<QuantilePolicy>{});
}

template <class Key>
void add_type(support::Suite& suite, const std::string& type) {
  for (const int most_bits : {14, 19}) {
    suite.add(type + (most_bits == 14 ? "/small" : "/large"), 1 << most_bits, [=, &suite] {
      const std::uint64_t seed = test_util::random_word(suite.seed(), type[0] * 99UL + sizeof(Key));
      sort_test::Choices choose(seed);
      test_util::Random random(~seed);
      for (int job = 0; job < (most_bits == 14 ? 8 : 30); ++job) {
        check_random_job<Key>(choose, random, choose.count(most_bits - 3, most_bits));
      }
    });
  }
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook's quantiles on random types, segments, values and levels.");
  add_type<std::int8_t>(suite, "i8");
  add_type<std::uint16_t>(suite, "u16");
  add_type<std::int32_t>(suite, "i32");
  add_type<std::uint32_t>(suite, "u32");
  add_type<std::int64_t>(suite, "i64");
  add_type<std::uint64_t>(suite, "u64");
  add_type<__half>(suite, "f16");
  add_type<__nv_bfloat16>(suite, "bf16");
  add_type<float>(suite, "f32");
  add_type<double>(suite, "f64");
  return suite.run(argc, argv);
}
