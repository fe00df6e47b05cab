// Putting a trial's work on the GPU, in the way that its setup asks for.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <vector>

#include "support/trial.h"
#include "support/trials.h"

namespace support {

// Given no scratch it says how much it needs, as CUB's calls do.
using TwoStepCall = std::function<cudaError_t(void* scratch, std::size_t& bytes, cudaStream_t)>;

// Runs the call with dirty, guarded scratch of just the size that it asks for, and waits for it.
// A graph is launched twice, with the arrays restored in between but not the scratch.
void run_in_two_steps(const Trial& trial, const TwoStepCall& call);

// A non-blocking stream for the trial's work. Ask for it once all the arrays are made.
cudaStream_t stream_for(const Trial& trial);

inline constexpr int largest_edge = 1 << 16;

// The first counts after which the check's call launches other kernels or other grids: the ends of
// its tiles, and its changes of path. They differ by type, GPU and CCCL, so they are found by
// capturing the call at many counts, without running it.
std::vector<int> find_edges(const Check& check);

}  // namespace support
