// The array goes in chunks, with a stream for each of the three stages. The GPU can copy in,
// compute and copy out at the same time, so it works on three chunks at once. Events keep each
// chunk in order.
#pragma once

#include <algorithm>

#include "problem.cuh"

namespace chunks {

constexpr std::size_t chunk_values = 1U << 21U;

void launch(const Problem& problem) {
  const HostArrays host = problem.pinned;
  const auto [stream_in, stream_out] = problem.more_streams;
  order(problem.stream, stream_in, problem.event);
  for (std::size_t first = 0; first < problem.count; first += chunk_values) {
    const std::size_t count = std::min(chunk_values, problem.count - first);
    const std::size_t bytes = count * sizeof(unsigned);
    unsigned* const chunk = problem.on_device + first;
    WARPBOOK_CHECK(
        cudaMemcpyAsync(chunk, host.in + first, bytes, cudaMemcpyHostToDevice, stream_in));
    order(stream_in, problem.stream, problem.event);
    compute(chunk, count, problem.stream);
    order(problem.stream, stream_out, problem.event);
    WARPBOOK_CHECK(
        cudaMemcpyAsync(host.out + first, chunk, bytes, cudaMemcpyDeviceToHost, stream_out));
  }
  order(stream_out, problem.stream, problem.event);
}

const Step step("chunks", launch);

}  // namespace chunks
