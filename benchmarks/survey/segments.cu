// Makes a case's offsets: more lengths than it can need, and their running totals up to its size.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_scan.cuh>

#include "../segment_shapes.cuh"
#include "data.cuh"

namespace survey {
namespace {

// Entry 0 is the first offset, and entry s + 1 is the length of segment s.
struct Lengths {
  Shape shape;
  std::uint64_t length;
  std::uint64_t items;
  std::uint64_t seed;

  // Far more than chance asks for. The last would take whatever was left.
  [[nodiscard]] int max_segments() const {
    const bool has_own_scale = shape == Shape::power_law || shape == Shape::mostly_empty;
    const bool is_equal = shape == Shape::equal_rows || shape == Shape::ragged_equal;
    return static_cast<int>((has_own_scale ? items / 4 : (is_equal ? 2 : 5) * items / 2 / length) +
                            1024);
  }

  [[nodiscard]] __device__ std::uint64_t draw(std::uint64_t segment) const {
    const std::uint64_t word = test_util::random_word(seed, segment);
    switch (shape) {
      case Shape::log_normal:  // The logarithm's deviation is 3/4, and the mean is `length`.
        return llrint(length * exp(0.75 * bench::Normal{seed}(segment)-0.28125));
      case Shape::uniform_up_to:
        return word % (length + 1);
      case Shape::power_law:
        return bench::power_law_length(word);
      case Shape::mostly_empty:
        return bench::mostly_empty_length(word);
      case Shape::one_huge:  // Half the items, about midway.
        return segment == items / 2 / length ? items / 2 : word % (length + 1);
      default:
        return length;
    }
  }

  std::uint64_t last = max_segments();

  __device__ std::uint64_t operator()(std::uint64_t entry) const {
    if (entry == 0) return 0;
    const std::uint64_t drawn = draw(entry - 1);
    return entry == last || drawn > items ? items : drawn;
  }
};

struct SumUpTo {
  int limit;

  __host__ __device__ int operator()(int a, int b) const { return a + b < limit ? a + b : limit; }
};

struct Extent {
  int count;
  int longest;
};

// Both members start negative, as poison is.
__global__ void measure(const int* offsets, int max_segments, int items, Extent* extent) {
  const int segment = blockIdx.x * blockDim.x + threadIdx.x;
  if (segment >= max_segments) return;
  const int length = offsets[segment + 1] - offsets[segment];
  if (length > 0 && offsets[segment + 1] == items) extent->count = segment + 1;
  if (length > __ldcg(&extent->longest)) atomicMax(&extent->longest, length);
}

}  // namespace

Segments make_segments(Trial& trial) {
  const Case& drawn = trial.drawn;
  const Lengths lengths{drawn.shape, static_cast<unsigned>(drawn.length),
                        static_cast<unsigned>(drawn.size), test_util::random_word(drawn.seed, 0)};
  const int most = lengths.max_segments();
  int* const totals = trial.tabulate<int>(most + 1, lengths);
  trial.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveScan(scratch, bytes, totals, totals, SumUpTo{drawn.size},
                                          most + 1, trial.stream);
  });
  auto* const on_device = trial.array<Extent>(1);
  measure<<<most / 256 + 1, 256, 0, trial.stream>>>(totals, most, drawn.size, on_device);
  WARPBOOK_CHECK(cudaGetLastError());
  const auto [count, longest] = trial.read(on_device);

  const double slack = drawn.variant->has(Field::segments) ? drawn.slack : 0;
  const int bound = std::max(count, static_cast<int>(std::min<double>(count * slack, max_size)));
  int* const offsets = trial.array<int>(bound + 1);
  WARPBOOK_CHECK(cudaMemcpyAsync(offsets, totals, (count + 1) * sizeof(int),
                                 cudaMemcpyDeviceToDevice, trial.stream));
  trial.facts += test_util::concat("; ", count, " segments, the longest of ", longest);
  return {offsets, count, bound, longest, drawn.size};
}

}  // namespace survey
