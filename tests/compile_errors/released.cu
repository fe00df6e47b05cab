// What programs written against a release may do, and so must go on compiling.
#include <cstddef>

#include "test_util.h"
#include "test_util/npy.h"
#include "warpbook/device/reduce.cuh"
#include "warpbook/device/scan.cuh"

// Policies that list every released field, and derive from nothing.
struct OwnScanPolicy {
  static constexpr int block_threads = 128;
  static constexpr int bytes_per_thread = 48;
  static constexpr int stages = 1;
  static constexpr int single_tile_packs = 3;
  static constexpr int few_tiles = 64;
  static constexpr int many_tiles = 1024;
  static constexpr int prefetch_lead = 16;
};

struct OwnReducePolicy {
  static constexpr int single_block_threads = 128;
  static constexpr int single_block_loads = 2;
  static constexpr int block_threads = 256;
  static constexpr int loads_per_thread = 2;
  static constexpr int max_blocks = 512;
};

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

}  // namespace user

cudaError_t add_up(const user::Money* values, std::size_t count, user::Money* sums, void* scratch,
                   std::size_t bytes) {
  const cudaError_t status =
      warpbook::inclusive_scan<OwnScanPolicy>(values, count, sums, user::Add{}, scratch, bytes);
  if (status != cudaSuccess) return status;
  return warpbook::reduce<OwnReducePolicy>(values, count, sums, user::Add{}, user::Money{0},
                                           scratch, bytes);
}
