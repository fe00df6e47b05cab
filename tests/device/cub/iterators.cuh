// Giving a call iterators in place of its pointers, so that CUB cannot take its vector loads.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>

#include <cstddef>
#include <type_traits>

namespace cub_test {

template <class Argument>
auto as_iterator(Argument argument) {
  if constexpr (std::is_pointer_v<Argument>) {
    return thrust::make_permutation_iterator(argument, thrust::counting_iterator<int>(0));
  } else {
    return argument;
  }
}

template <class Call>
auto with_iterators(Call call) {
  return [=](void* scratch, std::size_t& bytes, cudaStream_t stream, auto... arguments) {
    return call(scratch, bytes, stream, as_iterator(arguments)...);
  };
}

}  // namespace cub_test
