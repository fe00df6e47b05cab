// The linear quantiles of sorted segments, on the GPU, for a check.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdint>

namespace bench {

// The quantiles divide each segment into so many `parts`. A segment's NaNs come last.
template <class T>
struct SortedQuantiles {
  const T* sorted;
  const int* offsets;
  int segments;
  int parts;

  __device__ double operator()(std::uint64_t slot) const {
    const T* const own = sorted + offsets[slot % segments];
    const int last = offsets[slot % segments + 1] - offsets[slot % segments] - 1;
    if (last < 0 || own[last] != own[last]) return NAN;
    const int part = slot / segments + 1;
    const double position = __dmul_rn(last, 1.0 * part / parts);
    const int rank = static_cast<int>(position);
    const double low = own[rank];
    const double high = own[min(rank + 1, last)];
    const double weight = position - rank;
    const double step = __dmul_rn(high - low, weight < 0.5 ? weight : 1 - weight);
    return weight < 0.5 ? low + step : high - step;
  }
};

}  // namespace bench
