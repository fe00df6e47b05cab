// CUB's top-k calls that take a shape: DeviceTopK from CCCL 3.2, and DeviceBatchedTopK from 3.5.
#pragma once

#include <cuda_runtime.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstddef>
#include <cstdint>
#include <cub/version.cuh>
#include <memory>
#include <type_traits>
#include <vector>

#if CUB_VERSION >= 300200
#include <cub/device/device_topk.cuh>
#endif
#if CUB_VERSION >= 300500
#include <cub/device/device_batched_topk.cuh>
#include <cuda/iterator>
#endif

#include "cub_call.cuh"
#include "race.cuh"

namespace bench {

struct TopKShape {
  int rows;
  int length;
  int k;
};

template <class T>
struct RowStart {
  T* first;
  std::int64_t length;

  __host__ __device__ T* operator()(std::int64_t row) const { return first + row * length; }
};

template <class T>
auto row_starts(T* first, int length) {
  return thrust::make_transform_iterator(thrust::counting_iterator<std::int64_t>(0),
                                         RowStart<T>{first, length});
}

// The indices come from counting iterators, so CUB reads only the keys, as warpbook does.
template <class Key>
std::vector<Race::Work> cub_top_k_calls([[maybe_unused]] const Key* keys,
                                        [[maybe_unused]] const TopKShape& shape,
                                        [[maybe_unused]] Key* top, [[maybe_unused]] int* indices,
                                        [[maybe_unused]] cudaStream_t stream) {
  std::vector<Race::Work> calls;
#if CUB_VERSION >= 300200
  namespace execution = cuda::execution;
  const auto add = [&](const CubCall::Call& call) {
    calls.emplace_back([shared = std::make_shared<CubCall>(call)] { (*shared)(); });
  };
  const auto in_any_order = [=](auto... more) {
    return cuda::std::execution::env{
        cuda::stream_ref{stream},
        execution::require(execution::determinism::not_guaranteed, more...,
                           execution::output_ordering::unsorted)};
  };
  const thrust::counting_iterator<int> columns(0);
  if (shape.rows == 1) {
    add([=](void* memory, std::size_t& bytes) {
      return cub::DeviceTopK::MaxPairs(memory, bytes, keys, top, columns, indices, shape.length,
                                       shape.k, in_any_order());
    });
  }
#endif
#if CUB_VERSION >= 300500
  // It chooses its kernel by a length that is known at compile time.
  const auto add_batched = [&](auto length) {
    constexpr int known = decltype(length)::value;
    if (shape.length != known) return;
    add([=](void* memory, std::size_t& bytes) {
      return cub::DeviceBatchedTopK::MaxPairs(
          memory, bytes, row_starts(keys, known), row_starts(top, shape.k),
          cuda::make_constant_iterator(columns), row_starts(indices, shape.k),
          cuda::args::constant<known>{},
          cuda::args::immediate{shape.k, cuda::args::bounds<1, known>()}, shape.rows,
          in_any_order(execution::tie_break::unspecified));
    });
  };
  add_batched(std::integral_constant<int, 8>{});
  add_batched(std::integral_constant<int, 64>{});
  add_batched(std::integral_constant<int, 256>{});
  add_batched(std::integral_constant<int, 1024>{});
  add_batched(std::integral_constant<int, 4096>{});
  add_batched(std::integral_constant<int, 8192>{});
#endif
  return calls;
}

}  // namespace bench
