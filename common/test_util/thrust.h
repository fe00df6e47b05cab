// Fetching a Thrust result for the checks, which take std::vector.
#pragma once

#include <thrust/copy.h>
#include <thrust/device_vector.h>

#include <vector>

namespace test_util {

template <class T>
std::vector<T> to_host(const thrust::device_vector<T>& values) {
  std::vector<T> copy(values.size());
  thrust::copy(values.begin(), values.end(), copy.begin());
  return copy;
}

}  // namespace test_util
