// The ways to pass a call its input and its count. Each has kernels of its own, so a family pairs
// each with a type, and does not compile every combination.
#pragma once

#include <thrust/iterator/transform_iterator.h>

#include <cstdint>
#include <string>

#include "trial.cuh"
#include "warpbook/device_count.h"

namespace survey {

enum class Form : std::uint8_t { pointer, iterator, device_count };

struct Unchanged {
  template <class T>
  __host__ __device__ T operator()(const T& value) const {
    return value;
  }
};

template <Form Kind, class T>
auto input_as(const T* values) {
  if constexpr (Kind == Form::iterator) {
    return thrust::make_transform_iterator(values, Unchanged{});
  } else {
    return values;
  }
}

template <class T>
struct Copied {
  const T* values;

  __device__ T operator()(std::uint64_t index) const { return values[index]; }
};

struct Constant {
  int value;

  __device__ int operator()(std::uint64_t /*index*/) const { return value; }
};

inline warpbook::DeviceCount count_on_device(Trial& trial, int count, int bound) {
  return {trial.tabulate<int>(1, Constant{count}), static_cast<std::uint64_t>(bound)};
}

// Our count. A peer always gets the true one, as an int, which gives CUB its 32-bit offsets.
template <Form Kind>
auto count_as(Trial& trial) {
  if constexpr (Kind == Form::device_count) {
    return count_on_device(trial, trial.drawn.size, trial.drawn.bound);
  } else {
    return trial.drawn.size;
  }
}

template <Form Kind, class Key>
Variant variant_of(const std::string& call, const std::string& type, unsigned fields,
                   void (*set_up)(Trial&)) {
  return {call, Kind == Form::iterator ? type + "_iterator" : type, sizeof(Key),
          Kind == Form::device_count ? fields | Field::device_count : fields, set_up};
}

}  // namespace survey
