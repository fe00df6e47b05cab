// CUB's top-k calls that take a shape: DeviceTopK from CCCL 3.2, and DeviceBatchedTopK from 3.5.
#pragma once

#include <cuda_runtime.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstddef>
#include <cstdint>
#include <cub/version.cuh>
#include <functional>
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

#if CUB_VERSION >= 300200
// The indices come from counting iterators, so CUB reads only the keys, as warpbook does.
template <class Key>
struct CubTopK {
  const Key* keys;
  TopKShape shape;
  Key* top;
  int* indices;
  cudaStream_t stream;

  template <class... More>
  [[nodiscard]] auto in_any_order(More... more) const {
    namespace execution = cuda::execution;
    return cuda::std::execution::env{
        cuda::stream_ref{stream},
        execution::require(execution::determinism::not_guaranteed, more...,
                           execution::output_ordering::unsorted)};
  }

  [[nodiscard]] CubCall::Call of_one_row() const {
    return [*this](void* memory, std::size_t& bytes) {
      return cub::DeviceTopK::MaxPairs(memory, bytes, keys, top, thrust::counting_iterator<int>(0),
                                       indices, shape.length, shape.k, in_any_order());
    };
  }

#if CUB_VERSION >= 300500
  // It chooses its kernel by a bound on the length that is known at compile time.
  template <int MaxLength, class Length>
  [[nodiscard]] CubCall::Call of_rows(Length length) const {
    return [*this, length](void* memory, std::size_t& bytes) {
      return cub::DeviceBatchedTopK::MaxPairs(
          memory, bytes, row_starts(keys, shape.length), row_starts(top, shape.k),
          cuda::make_constant_iterator(thrust::counting_iterator<int>(0)),
          row_starts(indices, shape.k), length,
          cuda::args::immediate{shape.k, cuda::args::bounds<1, MaxLength>()}, shape.rows,
          in_any_order(cuda::execution::tie_break::unspecified));
    };
  }
#endif
};
#endif

// Those that take the shape, each with its scratch.
template <class Key>
std::vector<std::function<void()>> cub_top_k_calls([[maybe_unused]] const Key* keys,
                                                   [[maybe_unused]] const TopKShape& shape,
                                                   [[maybe_unused]] Key* top,
                                                   [[maybe_unused]] int* indices,
                                                   [[maybe_unused]] cudaStream_t stream) {
  std::vector<std::function<void()>> calls;
#if CUB_VERSION >= 300200
  const auto add = [&](const CubCall::Call& call) {
    calls.emplace_back([shared = std::make_shared<CubCall>(call)] { (*shared)(); });
  };
  const CubTopK<Key> top_k{keys, shape, top, indices, stream};
  if (shape.rows == 1) add(top_k.of_one_row());
#endif
#if CUB_VERSION >= 300500
  const auto add_batched = [&](auto length) {
    constexpr int known = decltype(length)::value;
    if (shape.length == known) add(top_k.template of_rows<known>(cuda::args::constant<known>{}));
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
