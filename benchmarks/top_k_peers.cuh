// The top-k calls of other libraries that take a shape. CUB has DeviceTopK from CCCL 3.2, and
// DeviceBatchedTopK from 3.5, which takes long rows and sorts from 3.6. FlashInfer is optional.
#pragma once

#include <cuda_runtime.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_radix_sort.cuh>
#include <cub/version.cuh>
#include <type_traits>
#include <utility>
#include <vector>

#if CUB_VERSION >= 300200
#include <cub/device/device_topk.cuh>
#endif
#if CUB_VERSION >= 300500
#define CUB_DISABLE_TOPK_UNSUPPORTED_ARCH_ASSERT
#include <cub/device/device_batched_topk.cuh>
#include <cuda/iterator>
#endif

#ifdef WARPBOOK_HAS_FLASHINFER
#include <flashinfer/math.cuh>  // topk.cuh uses it, and does not include it.
#include <flashinfer/topk.cuh>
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

struct TopKPeer {
  const char* name;
  bool sorts;
  CubCall::Call call;
};

// They all break ties as they please.
template <class Key>
struct TopKPeers {
  const Key* keys;
  TopKShape shape;
  Key* top;  // For one row, these have space for twice the results.
  int* indices;
  cudaStream_t stream;
  std::vector<TopKPeer> all{};

  void add_for_any_length() {
#if CUB_VERSION >= 300200
    if (shape.rows == 1) add_for_one_row();
#endif
#if CUB_VERSION >= 300600
    if (shape.length > 8192) add_batched_up_to<1 << 21>();
#endif
#ifdef WARPBOOK_HAS_FLASHINFER
    if constexpr (!std::is_integral_v<Key>) {
      // It needs aligned keys, and spends a large block on even the shortest row.
      const bool is_aligned = reinterpret_cast<std::uintptr_t>(keys) % 16 == 0;
      if (!is_aligned || shape.rows > 1 << 20 || !flashinfer_holds_a_row()) return;
      add_flashinfer(false);
      if (shape.k <= max_sorted_k) add_flashinfer(true);
    }
#endif
  }

  // CUB chooses its kernel by a bound on the length that is known at compile time.
  template <int MaxLength>
  bool add_batched_up_to() {
    const bool fits = shape.length <= MaxLength;
#if CUB_VERSION >= 300500
    if (fits) {
      add_batched<MaxLength>(
          cuda::args::immediate{shape.length, cuda::args::bounds<1, MaxLength>()});
    }
#endif
    return fits;
  }

  template <int... Lengths>
  void add_batched_if_exactly() {
#if CUB_VERSION >= 300500
    ((shape.length == Lengths ? add_batched<Lengths>(cuda::args::constant<Lengths>{}) : void()),
     ...);
#endif
  }

#if CUB_VERSION >= 300200
 private:
  static constexpr int max_sorted_k = 2048;

  template <class... Requirements>
  static auto environment(cudaStream_t on, Requirements... more) {
    namespace execution = cuda::execution;
    return cuda::std::execution::env{
        cuda::stream_ref{on}, execution::require(execution::determinism::not_guaranteed, more...)};
  }

  // The indices come from counting iterators, so CUB reads only the keys, as warpbook does.
  void add_for_one_row() {
    const auto take = [*this](void* memory, std::size_t& bytes) {
      return cub::DeviceTopK::MaxPairs(
          memory, bytes, keys, top, thrust::counting_iterator<int>(0), indices, shape.length,
          shape.k, environment(stream, cuda::execution::output_ordering::unsorted));
    };
    const auto take_and_sort = [*this, take](void* memory, std::size_t& bytes) {
      std::size_t for_sort = bytes;
      if (const cudaError_t status = take(memory, bytes); status != cudaSuccess) return status;
      const cudaError_t status = cub::DeviceRadixSort::SortPairsDescending(
          memory, for_sort, top, top + shape.k, indices, indices + shape.k, shape.k, 0,
          8 * sizeof(Key), stream);
      bytes = std::max(bytes, for_sort);
      return status;
    };
    all.push_back({"DeviceTopK", false, take});
    all.push_back({"DeviceTopK and DeviceRadixSort", true, take_and_sort});
  }
#endif

#if CUB_VERSION >= 300500
  template <int MaxLength, class Length>
  void add_batched(Length length) {
    namespace execution = cuda::execution;
    const auto call = [&](auto max_k, auto ordering) {
      return [*this, length, ordering](void* memory, std::size_t& bytes) {
        return cub::DeviceBatchedTopK::MaxPairs(
            memory, bytes, row_starts(keys, shape.length), row_starts(top, shape.k),
            cuda::make_constant_iterator(thrust::counting_iterator<int>(0)),
            row_starts(indices, shape.k), length,
            cuda::args::immediate{shape.k, cuda::args::bounds<1, decltype(max_k)::value>()},
            shape.rows, environment(stream, execution::tie_break::unspecified, ordering));
      };
    };
    all.push_back(
        {"DeviceBatchedTopK", false,
         call(std::integral_constant<int, MaxLength>{}, execution::output_ordering::unsorted)});
#if CUB_VERSION >= 300600
    if (shape.k > max_sorted_k) return;
    all.push_back({"DeviceBatchedTopK, sorted", true,
                   call(std::integral_constant<int, std::min(MaxLength, max_sorted_k)>{},
                        execution::output_ordering::sorted)});
#endif
  }
#endif

#ifdef WARPBOOK_HAS_FLASHINFER
  // Its blocks keep a row in their shared memory and wait for each other. So a row that needs more
  // blocks than the GPU has multiprocessors would HANG it.
  [[nodiscard]] bool flashinfer_holds_a_row() const {
    const auto attribute = [](cudaDeviceAttr which) {
      int device = 0;
      int value = 0;
      WARPBOOK_CHECK(cudaGetDevice(&device));
      WARPBOOK_CHECK(cudaDeviceGetAttribute(&value, which, device));
      return value;
    };
    const double shared_bytes = 1.0 * attribute(cudaDevAttrMultiProcessorCount) *
                                attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    return test_util::bytes_of<Key>(shape.length) < 0.7 * shared_bytes;
  }

  // Its state must start at zero, and is then left ready for the next call.
  void add_flashinfer(bool sorts) {
    const auto call = [*this, sorts, is_zeroed = false](void* memory, std::size_t& bytes) mutable {
      bytes = 1 << 20;
      if (memory == nullptr) return cudaSuccess;
      if (!std::exchange(is_zeroed, true))
        WARPBOOK_CHECK(cudaMemsetAsync(memory, 0, bytes, stream));
      return flashinfer::sampling::TopKDispatch(
          const_cast<Key*>(keys), indices, top, shape.rows, shape.k, shape.length,
          static_cast<flashinfer::sampling::RadixRowState*>(memory), sorts, false,
          flashinfer::sampling::TopKTieBreak::None, stream);
    };
    all.push_back({sorts ? "FlashInfer, sorted" : "FlashInfer", sorts, call});
  }
#endif
};

}  // namespace bench
