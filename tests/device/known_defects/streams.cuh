// Known defects in how CUB takes its stream.
#pragma once

#include <cstddef>
#include <cub/device/device_reduce.cuh>
#include <cub/version.cuh>

#include "device/known_defects/reproducers.cuh"
#include "support/cases.h"
#include "test_util.h"
#include "test_util/memory_pools.h"

namespace known_defects {

#if CUB_VERSION >= 300100
// A capture of the stream stays empty if the work goes elsewhere.
inline void sum_ignores_stream(Trial& trial) {
  test_util::require_memory_pools<support::CannotRun>();
  const int* const in = trial.input<int>({1, 2, 4});
  int* const sum = trial.output<int>(1);
  const test_util::Stream owner;
  cudaStream_t stream = owner;

  test_util::Graph graph;
  WARPBOOK_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  WARPBOOK_CHECK(cub::DeviceReduce::Sum(in, sum, 3, stream));
  WARPBOOK_CHECK(cudaStreamEndCapture(stream, graph.out()));
  std::size_t nodes = 0;
  WARPBOOK_CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));

  test_util::GraphExec executable;
  WARPBOOK_CHECK(cudaGraphInstantiate(executable.out(), graph));
  WARPBOOK_CHECK(cudaGraphLaunch(executable, stream));
  WARPBOOK_CHECK(cudaDeviceSynchronize());
  trial.expect("the sum", sum, {7});
  support::report_defect(41, nodes == 0);
}
#else
inline void sum_ignores_stream(Trial& /*trial*/) { support::cannot_run("needs CCCL 3.1"); }
#endif

}  // namespace known_defects
