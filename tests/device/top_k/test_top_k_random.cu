// warpbook's top-k equals the start of a stable sort on the host, for seeded types, segments, keys
// and k.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "device/top_k/checks.cuh"
#include "support/lengths.h"
#include "support/sort/choices.h"

namespace {

using top_k_test::FewThreads;
using top_k_test::Job;
using top_k_test::SmallK;
using top_k_test::TallTrees;

template <class Key, class... Policies>
void check_random_job(sort_test::Choices& choose, int size, int most_k_bits) {
  const std::vector<int> lengths = choose.lengths(support::segment_patterns(), size);
  const auto offsets = support::offsets_of(lengths, 21L * choose.below(3));
  const int count = offsets.back() + 21L * choose.below(3);
  auto [kind, keys] = choose.keys(count, 8 * sizeof(Key));
  if (choose.below(5) == 0) {
    kind += ", sorted";
    std::sort(keys.begin(), keys.end(), [](std::uint64_t a, std::uint64_t b) {
      return a << (64 - 8 * sizeof(Key)) < b << (64 - 8 * sizeof(Key));
    });
  }
  const int most_slots = std::max(4 * size, 1 << 14);
  const int k = std::min<int>(choose.count(1, most_k_bits), most_slots / lengths.size());
  Job job{kind, keys, offsets, 1UL * k, choose.below(2) == 0, 1UL * choose.below(40)};
  if (choose.below(3) == 0) job.ks.resize(lengths.size());
  for (std::int64_t& own : job.ks) own = choose.below(k + 3) - 1;
  choose.one_of<void (*)(const Job&, top_k_test::AsPointer)>(
      {top_k_test::check_ragged<Policies, Key>...})(job, {});
}

template <class Key, bool HasLargeK = false>
void add_type(support::Suite& suite, const std::string& type) {
  const auto add = [&](const char* size, int jobs, int most_bits) {
    suite.add(type + size, 1 << most_bits, [=, &suite] {
      sort_test::Choices choose(test_util::random_word(suite.seed(), type[0] * 99UL + sizeof(Key)));
      for (int i = 0; i < jobs; ++i) {
        const int count = choose.count(most_bits - 3, most_bits);
        if constexpr (HasLargeK) {
          check_random_job<Key, warpbook::TopKPolicy, TallTrees, FewThreads>(choose, count, 14);
        } else {
          check_random_job<Key, SmallK<warpbook::TopKPolicy>, SmallK<TallTrees>,
                           SmallK<FewThreads>>(choose, count, 11);
        }
      }
    });
  };
  add("/small", 8, 14);
  add("/large", 40, 19);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook's top-k on random types, segments, keys and k.");
  add_type<std::int8_t, true>(suite, "i8");
  add_type<std::uint8_t, true>(suite, "u8");
  add_type<std::int16_t>(suite, "i16");
  add_type<std::uint16_t>(suite, "u16");
  add_type<std::int32_t>(suite, "i32");
  add_type<std::uint32_t>(suite, "u32");
  add_type<std::int64_t>(suite, "i64");
  add_type<std::uint64_t>(suite, "u64");
  add_type<__half>(suite, "f16");
  add_type<__nv_bfloat16>(suite, "bf16");
  add_type<float, true>(suite, "f32");
  add_type<double>(suite, "f64");
  return suite.run(argc, argv);
}
