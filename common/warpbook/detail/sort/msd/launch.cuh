// The host's side of the MSD sort, which takes many 32-bit keys with no values.
//
// Equal keys cannot be told apart, so no pass has to be stable. Two passes from the most
// significant digit down leave 65,536 buckets, and each is finished in shared memory. That moves 24
// bytes for each key, where four stable passes move 36.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/sort/msd/buckets.cuh"
#include "warpbook/detail/sort/msd/large_buckets.cuh"
#include "warpbook/detail/sort/msd/sample.cuh"
#include "warpbook/detail/sort/msd/scatter.cuh"
#include "warpbook/detail/sort/msd/small_buckets.cuh"

namespace warpbook::detail::sort::msd {

inline constexpr std::size_t shared_bytes = sizeof(ScatterStorage<ScatterShape<true>>);

inline namespace WARPBOOK_DETAIL_BUILD {

// Sorts the keys, or else leaves them all to the stable sort.
template <bool AreFloats>
void launch(Launcher& launcher, const Job& job) {
  const auto fill_gpu = [&](auto kernel, int threads, std::size_t bytes) {
    launcher.launch_overlapping(
        kernel, {launcher.resident_blocks(kernel, threads, bytes), threads, bytes}, job);
  };
  const auto scatter = [&](auto shape) {
    using Shape = decltype(shape);
    fill_gpu(scatter_by_digit<Shape>, Shape::threads, sizeof(ScatterStorage<Shape>));
  };
  const auto sort_small = [&](auto list) {
    constexpr int threads = small_bucket_threads(list);
    fill_gpu(sort_small_buckets<list>, threads, sizeof(SmallBucketStorage<threads>));
  };
  launcher.launch(sample_keys<sample_threads>,
                  {1 + zeroing_blocks, sample_threads, sizeof(PrefixTable)}, job);
  fill_gpu(count_prefixes<AreFloats>, bucket_threads, sizeof(PrefixCounts));
  launcher.launch_overlapping(list_buckets<bucket_threads>,
                              {bucket_count / bucket_threads, bucket_threads}, job);
  scatter(ScatterShape<true>{});
  scatter(ScatterShape<false>{});
  sort_small(std::integral_constant<int, 0>{});
  sort_small(std::integral_constant<int, 1>{});
  sort_small(std::integral_constant<int, 2>{});
  fill_gpu(sort_large_buckets<large_bucket_threads>, large_bucket_threads,
           sizeof(LargeBucketStorage));
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort::msd
