// A case's segments, as our calls and the peers take them.
#pragma once

#include <cstdint>

#include "../segment_shapes.cuh"
#include "data.cuh"
#include "forms.cuh"
#include "warpbook/segments.h"

namespace survey {

inline bench::SegmentOf segment_of(const Segments& segments) {
  return {segments.offsets, static_cast<std::uint64_t>(segments.count)};
}

struct EndsOfArray {
  int items;

  __device__ std::uint64_t operator()(std::uint64_t entry) const { return entry * items; }
};

// For a check that treats an array as segments.
inline Segments one_segment(Trial& trial) {
  const int size = trial.drawn.size;
  return {trial.tabulate<int>(2, EndsOfArray{size}), 1, 1, size, size};
}

// The peers always get segments that lie one after another. With gaps or along an axis, our calls
// get the same items in arrays of their own.
struct OurLayout {
  std::uint64_t items;
  std::uint64_t length;
  std::uint64_t gap;
  std::uint64_t inner;

  explicit OurLayout(const Case& drawn)
      : items(drawn.size), length(drawn.length), gap(drawn.gap), inner(drawn.inner) {}

  template <class T>
  const T* input(Trial& trial, const T* dense) const {
    if (is_dense() || dense == nullptr) return dense;
    T* const ours = trial.array<T>(extent(), trial.drawn.input_offset);
    move<true>(trial, dense, ours);
    return ours;
  }

  template <class T>
  T* output(Trial& trial, const Outputs<T>& outputs) const {
    if (is_dense() || outputs.count == 0) return outputs.ours;
    return trial.array<T>(extent(), trial.drawn.output_offset);
  }

  // Makes the trial's check first copy such an output to where it expects it.
  template <class T>
  void gather_before_check(Trial& trial, const T* ours, const Outputs<T>& outputs) const {
    if (ours == outputs.ours) return;
    trial.check = [*this, &trial, ours, outputs, check = trial.check] {
      move<false>(trial, ours, outputs.ours);
      check();
    };
  }

  [[nodiscard]] __device__ std::uint64_t index_of(std::uint64_t item) const {
    const std::uint64_t segment = item / length;
    return (segment / inner * (length + gap) + item % length) * inner + segment % inner;
  }

 private:
  [[nodiscard]] bool is_dense() const { return gap == 0 && inner == 1; }
  [[nodiscard]] std::uint64_t extent() const { return items / length * (length + gap); }

  template <bool ToOurs, class T>
  void move(Trial& trial, const T* from, T* to) const;
};

template <bool ToOurs, class T>
__global__ void move_items(OurLayout layout, const T* from, T* to) {
  const std::uint64_t item = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (item >= layout.items) return;
  to[ToOurs ? layout.index_of(item) : item] = from[ToOurs ? item : layout.index_of(item)];
}

template <bool ToOurs, class T>
void OurLayout::move(Trial& trial, const T* from, T* to) const {
  move_items<ToOurs><<<items / 256 + 1, 256, 0, trial.stream>>>(*this, from, to);
  WARPBOOK_CHECK(cudaGetLastError());
}

// Calls `use` with EqualRows or RaggedSegments.
template <class Use>
void visit_segments(Trial& trial, const Segments& segments, Use use) {
  using Ragged = warpbook::RaggedSegments<int>;
  const Case& drawn = trial.drawn;
  if (drawn.shape == Shape::equal_rows) {
    use(warpbook::EqualRows(segments.count, drawn.length, drawn.length + drawn.gap));
  } else if (drawn.has_device_count()) {
    use(Ragged(segments.offsets, count_on_device(trial, segments.count, segments.bound),
               drawn.size));
  } else {
    use(Ragged(segments.offsets, segments.count, drawn.size));
  }
}

// The same, or with an Axis.
template <class Use>
void visit_segments_or_axis(Trial& trial, const Segments& segments, Use use) {
  const Case& drawn = trial.drawn;
  if (drawn.inner == 1) return visit_segments(trial, segments, use);
  use(warpbook::Axis(segments.count / drawn.inner, drawn.length, drawn.inner));
}

}  // namespace survey
