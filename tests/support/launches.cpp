#include "support/launches.h"
#include "support/back_end.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <list>
#include <thread>

#include "support/guarded.h"
#include "support/trial_array.h"
#include "test_util.h"

namespace support {
namespace {

// Each kernel of a call, with its number of blocks. A dry run throws this.
struct Launches {
  std::vector<std::pair<void*, std::uint64_t>> kernels;
};

cudaStream_t shared_stream() {
  static const test_util::Stream stream;
  return stream;
}

Launches capture_launches(const TwoStepCall& call, std::size_t bytes) {
  static const back_end::Memory never_touched(1);
  test_util::Graph graph;
  WARPBOOK_CHECK(cudaStreamBeginCapture(shared_stream(), cudaStreamCaptureModeGlobal));
  const cudaError_t status = call(never_touched.data(), bytes, shared_stream());
  WARPBOOK_CHECK(cudaStreamEndCapture(shared_stream(), graph.out()));
  WARPBOOK_CHECK(status);

  std::size_t count = 0;
  WARPBOOK_CHECK(cudaGraphGetNodes(graph, nullptr, &count));
  std::vector<cudaGraphNode_t> nodes(count);
  if (count > 0) WARPBOOK_CHECK(cudaGraphGetNodes(graph, nodes.data(), &count));
  Launches launches;
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type{};
    WARPBOOK_CHECK(cudaGraphNodeGetType(node, &type));
    if (type != cudaGraphNodeTypeKernel) continue;
    cudaKernelNodeParams kernel{};
    WARPBOOK_CHECK(cudaGraphKernelNodeGetParams(node, &kernel));
    const dim3 grid = kernel.gridDim;
    launches.kernels.emplace_back(kernel.func, std::uint64_t{grid.x} * grid.y * grid.z);
  }
  std::sort(launches.kernels.begin(), launches.kernels.end());
  return launches;
}

auto launches_at(const Check& check, int count) {
  try {
    Trial trial(Setup::flat(count, 0, Launch::dry_run), 1);
    check(trial);
  } catch (const Launches& launches) {
    return launches.kernels;
  }
  throw test_util::Failure("the check made no call");
}

}  // namespace

void run_in_two_steps(const Trial& trial, const TwoStepCall& call) {
  cudaStream_t stream = shared_stream();
  std::size_t bytes = 0;
  WARPBOOK_CHECK(call(nullptr, bytes, stream));
  if (trial.launch == Launch::dry_run) throw capture_launches(call, bytes);

  const GuardedBytes scratch = guarded_scratch(bytes, 0);
  const auto enqueue = [&] { WARPBOOK_CHECK(call(scratch.data(), bytes, stream)); };
  if (trial.launch == Launch::as_graph) {
    const test_util::GraphExec graph = test_util::capture_graph(stream, enqueue);
    WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
    for (const auto& array : trial.arrays()) array->restore();
    WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
  } else {
    enqueue();
  }
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  scratch.expect_guards_unchanged("the scratch");
}

cudaStream_t stream_for(const Trial& trial) {
  cudaStream_t stream = shared_stream();
  if (trial.launch != Launch::behind_producer) return stream;

  // Work that goes to another stream by mistake now finds zeros, or has its results overwritten.
  static std::list<test_util::DeviceBuffer<std::uint8_t>> held_back;
  held_back.clear();
  for (const auto& array : trial.arrays()) {
    held_back.emplace_back(array->after());
    back_end::fill(array->data(), array->bytes, 0);
  }
  const auto pause = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };
  WARPBOOK_CHECK(cudaLaunchHostFunc(stream, pause, nullptr));
  auto source = held_back.begin();
  for (const auto& array : trial.arrays()) {
    WARPBOOK_CHECK(cudaMemcpyAsync(array->data(), source++->data(), array->bytes,
                                   cudaMemcpyDeviceToDevice, stream));
  }
  return stream;
}

std::vector<int> find_edges(const Check& check) {
  constexpr std::size_t wanted = 3;
  std::vector<int> edges;
  for (int low = 1; edges.size() < wanted && low < largest_edge; ++low) {
    const auto launches = launches_at(check, low);
    const auto is_same = [&](int count) { return launches_at(check, count) == launches; };
    int high = low;
    do {
      low = high;
      high = std::min(2 * high, largest_edge);
    } while (low < high && is_same(high));
    while (high - low > 1) {
      const int middle = (low + high) / 2;
      (is_same(middle) ? low : high) = middle;
    }
    edges.push_back(low);
  }
  return edges;
}

}  // namespace support
