// The primitives compile with a user's type, whatever else is declared in that type's namespace.
#include <cstddef>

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

}  // namespace user

cudaError_t add_up(const user::Money* values, std::size_t count, user::Money* sums, void* scratch,
                   std::size_t bytes) {
  const cudaError_t status =
      warpbook::inclusive_scan(values, count, sums, user::Add{}, scratch, bytes);
  if (status != cudaSuccess) return status;
  return warpbook::reduce(values, count, sums, user::Add{}, user::Money{0}, scratch, bytes);
}
