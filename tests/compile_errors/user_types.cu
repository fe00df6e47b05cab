// The primitives compile with a user's type, whatever else is declared in that type's namespace.
#include <cuda_fp16.h>

#include <cstddef>
#include <cuda/std/span>

#include "warpbook/device/radix_sort.cuh"
#include "warpbook/device/reduce.cuh"
#include "warpbook/device/scan.cuh"

namespace user {

struct Money {
  int cents;
};

struct Add {
  __device__ Money operator()(Money left, Money right) const { return {left.cents + right.cents}; }
};

// Argument-dependent lookup would find these, if our headers called their own by a bare name.
template <class To>
To convert(const Money&) = delete;
void promoted(const Money&) = delete;
template <class Index>
void advanced(const Money*, Index) = delete;
template <class Index>
void span_of(Money*, Index) = delete;
void from_lane(Money, int) = delete;

// An operator's result need only convert to the results' type.
struct AddInFloat {
  __device__ float operator()(__half left, __half right) const {
    return __half2float(left) + __half2float(right);
  }
};

// A policy's field may have any integer type.
struct Policy : warpbook::ReducePolicy {
  static constexpr unsigned block_threads = 256;
};

}  // namespace user

cudaError_t add_up_rows(const __half* values, __half* sums, warpbook::Workspace& workspace) {
  return warpbook::inclusive_scan(values, warpbook::EqualRows(4, 100), sums, user::AddInFloat{},
                                  workspace);
}

// A contiguous iterator that is not Thrust's.
static_assert(std::is_same_v<
              decltype(warpbook::detail::sort::unwrapped(cuda::std::span<int>().begin())), int*>);

cudaError_t add_up(const user::Money* values, std::size_t count, user::Money* sums, void* scratch,
                   std::size_t bytes) {
  const cudaError_t status = warpbook::inclusive_scan(values, warpbook::EqualRows(2, count / 2),
                                                      sums, user::Add{}, scratch, bytes);
  if (status != cudaSuccess) return status;
  return warpbook::reduce<user::Policy>(values, count, sums, user::Add{}, user::Money{0}, scratch,
                                        bytes);
}
