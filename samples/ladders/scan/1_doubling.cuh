// The scan of Hillis and Steele. Each launch adds the sum that lies `distance` places back, and the
// distance doubles. No thread waits for another, but each launch reads and writes the whole array.
#pragma once

#include <utility>

#include "problem.cuh"

namespace doubling {

constexpr int block_threads = 256;

__global__ void add_earlier(const unsigned* from, std::size_t count, std::size_t distance,
                            unsigned* to) {
  const std::size_t i = std::size_t{blockIdx.x} * block_threads + threadIdx.x;
  if (i < count) to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
}

void launch(const Problem& problem) {
  int launches = 1;
  while ((std::size_t{1} << launches) < problem.count) ++launches;

  // In place, a thread could overwrite a sum that another has yet to read. So two arrays take
  // turns, starting with whichever makes the last launch write the result.
  const unsigned* from = problem.values;
  unsigned* to = problem.sums;
  unsigned* next = problem.scratch;
  if (launches % 2 == 0) std::swap(to, next);

  const unsigned blocks = cuda::ceil_div<std::size_t>(problem.count, block_threads);
  for (int i = 0; i < launches; ++i) {
    add_earlier<<<blocks, block_threads, 0, problem.stream>>>(from, problem.count,
                                                              std::size_t{1} << i, to);
    from = to;
    std::swap(to, next);
  }
}

const Step step("doubling", launch);

}  // namespace doubling
