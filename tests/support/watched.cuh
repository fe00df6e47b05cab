// An iterator over an array that counts each access outside a range of it.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstdint>
#include <string>
#include <vector>

#include "support/primitive_trials.h"
#include "test_util.h"

namespace support {

struct Within {
  std::int64_t first;
  std::int64_t end;
  unsigned* strays;

  // A stray access goes to the range's start, so that it cannot end the CUDA context.
  __host__ __device__ std::int64_t operator()(std::int64_t index) const {
    if (first <= index && index < end) return index;
#ifdef __CUDA_ARCH__
    atomicAdd(strays, 1);
#endif
    return first;
  }
};

// A Tally for a test that is not written as trials.
class Strays {
 public:
  [[nodiscard]] unsigned* data() const { return count_.data(); }

  void expect_none(const std::string& what) const {
    test_util::expect_equal(what, count_.to_host().front(), 0U);
  }

 private:
  test_util::DeviceBuffer<unsigned> count_{std::vector<unsigned>{0}};
};

template <class T, class TallyOrStrays>
auto watched(T* array, std::int64_t first, std::int64_t end, const TallyOrStrays& strays) {
  return thrust::make_permutation_iterator(
      array, thrust::make_transform_iterator(thrust::counting_iterator<std::int64_t>(0),
                                             Within{first, end, strays.data()}));
}

}  // namespace support
