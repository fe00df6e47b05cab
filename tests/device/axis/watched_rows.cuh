// An iterator over an array that counts each access outside its segments.
#pragma once

#include <cstdint>

#include "device/axis/shapes.h"
#include "support/watched.cuh"

namespace axis_test {

struct InSegments {
  support::Within array;
  std::int64_t width;
  std::int64_t stride;

  __host__ __device__ std::int64_t operator()(std::int64_t index) const {
    return array(index % stride < width ? index : -1);
  }
};

template <class T>
auto watched_rows(T* array, const Shape& shape, const support::Strays& strays) {
  const auto width = static_cast<std::int64_t>(shape.length * shape.inner);
  const InSegments check{{0, static_cast<std::int64_t>(shape.items()), strays.data()},
                         width,
                         width + static_cast<std::int64_t>(shape.gap)};
  return thrust::make_permutation_iterator(
      array, thrust::make_transform_iterator(thrust::counting_iterator<std::int64_t>(0), check));
}

}  // namespace axis_test
