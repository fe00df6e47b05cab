// The sort's stages read plain arrays, most of them several times. So an iterator's items are first
// copied to scratch, which also keeps its type out of the large kernels.
#pragma once

#include <cuda_runtime.h>
#include <thrust/type_traits/is_contiguous_iterator.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <type_traits>

#include "warpbook/detail/core/any_offsets.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/scratch.h"

namespace warpbook::detail::sort {

template <class Address>
auto unwrapped_address(Address address) {
  if constexpr (std::is_pointer_v<Address>) {
    return address;
  } else {
    return raw_pointer_cast(address);  // Thrust's, which comes with its pointers.
  }
}

// thrust::device_ptr and a device_vector's iterator become pointers, and need no copy.
template <class Iterator>
auto unwrapped(Iterator iterator) {
  if constexpr (std::is_class_v<Iterator> && thrust::is_contiguous_iterator<Iterator>::value) {
    return sort::unwrapped_address(&*iterator);
  } else {
    return iterator;
  }
}

// The items that a call may read: those in its segments, up to its count.
struct ItemsInUse {
  AnyOffsets offsets;
  AnyCount count;
};

inline constexpr int staging_threads = 256;

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Iterator, class T>
__global__ void __launch_bounds__(staging_threads)
    copy_items(Iterator items, const __grid_constant__ ItemsInUse in_use, T* copies) {
  constexpr unsigned batch = 4;
  const AnyOffsets& offsets = in_use.offsets;
  if (offsets.segments() == 0) return;
  const ItemRange all = offsets.without_gaps().between(0, offsets.segments());
  const std::uint64_t end = min(all.end, in_use.count.read());
  const std::uint64_t threads = std::uint64_t{gridDim.x} * staging_threads;
  for (std::uint64_t first = all.begin + std::uint64_t{blockIdx.x} * staging_threads + threadIdx.x;
       first < end; first += batch * threads) {
    // Past the end it copies its first item again, since a test would keep the loads apart.
    std::uint64_t indices[batch];
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) {
      indices[i] = first + (first + i * threads < end ? i * threads : 0);
      if (offsets.gap() > 0) indices[i] += indices[i] / offsets.row_length() * offsets.gap();
    }
    T loaded[batch];
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) {
      loaded[i] = detail::same_bits<T>(detail::value_at(items, indices[i]));
    }
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) copies[indices[i]] = loaded[i];
  }
}

// Hands out the arrays that follow the sort's own scratch.
class Staging {
 public:
  Staging(void* memory, const ScratchRegion& last, std::uint64_t items, const ItemsInUse& in_use,
          cudaStream_t stream)
      : memory_(memory), region_(last), items_(items), in_use_(in_use), launcher_(stream) {}

  [[nodiscard]] cudaError_t status() const { return launcher_.status(); }

  template <class Bits>
  Bits* array() {
    region_ = region_.then(items_ * sizeof(Bits));
    return region_.in<Bits>(memory_);
  }

  template <class Bits, class Iterator>
  const Bits* readable(Iterator items) {
    if constexpr (std::is_pointer_v<Iterator>) {
      return reinterpret_cast<const Bits*>(items);
    } else {
      Bits* const copies = array<Bits>();
      const std::uint64_t blocks = std::min(cuda::ceil_div<std::uint64_t>(items_, staging_threads),
                                            8 * launcher_.multiprocessors());
      launcher_.launch(copy_items<Iterator, Bits>, {blocks, staging_threads}, items, in_use_,
                       copies);
      return copies;
    }
  }

 private:
  void* memory_;
  ScratchRegion region_;
  std::uint64_t items_;
  ItemsInUse in_use_;
  Launcher launcher_;
};

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort
