// Sums an array in two launches of one kernel built on cub::BlockReduce: first on a stream, then
// as a CUDA graph.
//
//   nvcc -Icommon samples/reduce/reduce_block.cu -o reduce_block

#include <cstddef>
#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "reference/reduce.h"
#include "test_util.h"

constexpr int block_threads = 128;

// Writes one sum per block. The threads stride over the whole grid, so any grid covers any count.
template <int BlockThreads>
__global__ void sum_per_block(const std::int64_t* values, std::size_t count,
                              std::int64_t* block_sums) {
  // blockIdx.x * BlockThreads would wrap around at 2^32, so widen before multiplying.
  const std::size_t first = std::size_t{blockIdx.x} * BlockThreads + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * BlockThreads;
  std::int64_t thread_sum = 0;
  for (std::size_t i = first; i < count; i += stride) thread_sum += values[i];

  // Every thread must call Sum, even one that had no values. Only thread 0 receives the result.
  using BlockReduce = cub::BlockReduce<std::int64_t, BlockThreads>;
  __shared__ typename BlockReduce::TempStorage storage;
  const std::int64_t block_sum = BlockReduce(storage).Sum(thread_sum);
  if (threadIdx.x == 0) block_sums[blockIdx.x] = block_sum;
}

struct Verification {
  const std::int64_t* sum;  // In pinned memory, where the copy before the host function puts it.
  std::int64_t expected;
  std::optional<bool> is_right;  // Empty until the host function has run.
};

// Runs on a thread of the driver's when the stream reaches it. It must neither call CUDA nor throw,
// so it leaves its verdict for the main thread to report.
void CUDART_CB verify_sum(void* argument) {
  auto& verification = *static_cast<Verification*>(argument);
  verification.is_right = *verification.sum == verification.expected;
}

void report(const std::string& how, const Verification& verification) {
  test_util::expect_equal("sum " + how, *verification.sum, verification.expected);
  test_util::expect("the host function saw the right sum", verification.is_right.value_or(false));
  std::cout << "sum " << how << ": " << *verification.sum << '\n';
}

void sum_both_ways(const std::vector<std::int64_t>& host_values, int blocks) {
  const test_util::DeviceBuffer<std::int64_t> values(host_values);
  test_util::DeviceBuffer<std::int64_t> block_sums(blocks);
  test_util::DeviceBuffer<std::int64_t> sum(1);
  test_util::PinnedBuffer<std::int64_t> host_sum(1);
  Verification verification{host_sum.data(), reference::sum(host_values), std::nullopt};
  const test_util::Stream stream;

  // Blocks cannot wait for each other, but the second launch waits for all of the first.
  const auto enqueue = [&] {
    sum_per_block<block_threads>
        <<<blocks, block_threads, 0, stream>>>(values.data(), values.size(), block_sums.data());
    WARPBOOK_CHECK(cudaGetLastError());
    sum_per_block<block_threads>
        <<<1, block_threads, 0, stream>>>(block_sums.data(), block_sums.size(), sum.data());
    WARPBOOK_CHECK(cudaGetLastError());
    WARPBOOK_CHECK(
        cudaMemcpyAsync(host_sum.data(), sum.data(), sum.bytes(), cudaMemcpyDeviceToHost, stream));
    WARPBOOK_CHECK(cudaLaunchHostFunc(stream, verify_sum, &verification));
  };

  enqueue();
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  report("on a stream", verification);

  // Otherwise the first run's results would pass for the graph's.
  block_sums.poison();
  sum.poison();
  host_sum.poison();
  verification.is_right.reset();

  // While the stream is capturing, the same four calls are recorded and not run.
  test_util::Graph graph;
  WARPBOOK_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  enqueue();
  WARPBOOK_CHECK(cudaStreamEndCapture(stream, graph.out()));
  test_util::GraphExec executable;
  WARPBOOK_CHECK(cudaGraphInstantiate(executable.out(), graph));
  WARPBOOK_CHECK(cudaGraphLaunch(executable, stream));
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  report("as a graph", verification);
}

int main(int argc, char** argv) {
  std::size_t size = 16384;
  int blocks = 32;
  std::uint64_t seed = 1;
  test_util::Program program("Sums integers with cub::BlockReduce, on a stream and as a graph.");
  program.add_number("--size", size, "how many integers");
  program.add_number("--blocks", blocks, "blocks in the first launch", 1);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const double bytes = test_util::bytes_of<std::int64_t>(size);
    test_util::require_memory(bytes + test_util::bytes_of<std::int64_t>(blocks), bytes);
    std::cout << size << " integers, " << blocks << " blocks of " << block_threads << " threads\n";
    // Large enough to overflow 32 bits at once; 64 bits hold the sum of 2^39 of them.
    constexpr std::int64_t largest = (1 << 24) - 1;
    sum_both_ways(test_util::random_positive_integers<std::int64_t>(size, largest, seed), blocks);
  });
}
