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

// Calls `use` with EqualRows or RaggedSegments.
template <class Use>
void visit_segments(Trial& trial, const Segments& segments, Use use) {
  using Ragged = warpbook::RaggedSegments<int>;
  const Case& drawn = trial.drawn;
  if (drawn.shape == Shape::equal_rows) {
    use(warpbook::EqualRows(segments.count, drawn.length));
  } else if (drawn.has_device_count()) {
    use(Ragged(segments.offsets, count_on_device(trial, segments.count, segments.bound),
               drawn.size));
  } else {
    use(Ragged(segments.offsets, segments.count, drawn.size));
  }
}

}  // namespace survey
