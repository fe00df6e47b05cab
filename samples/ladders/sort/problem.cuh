// What each step is given.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cuda/cmath>

#include "test_util/ladder.cuh"

// Write the keys to `sorted`, from the least up. There are fewer than 2^30.
struct Problem {
  const unsigned* keys;
  int count;
  unsigned* sorted;
  unsigned* spare_keys;  // Room for `count` keys.
  unsigned* scratch;     // Room for count + 4,096 words, which hold anything at first.
  void* scan_scratch;    // For a cub::DeviceScan of as many words.
  std::size_t scan_bytes;
  cudaStream_t stream;

  // The passes move the keys to and fro. After an even number of them, the keys are in `sorted`.
  [[nodiscard]] unsigned* output_of(int pass) const { return pass % 2 == 0 ? spare_keys : sorted; }
  [[nodiscard]] const unsigned* input_of(int pass) const {
    return pass == 0 ? keys : output_of(pass - 1);
  }
};

using Step = test_util::Step<Problem>;
