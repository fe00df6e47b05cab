// reduce_block's job with CUDASTF, from CCCL 3.2. Tasks say which data they read and write, and the
// library works out the allocations, copies and order: on streams, or as a CUDA graph.
//
// clang-format off
//   nvcc --expt-relaxed-constexpr --extended-lambda -I$CCCL_ROOT/include/cccl -Icommon samples/reduce/reduce_stf.cu -lcuda -o reduce_stf
// clang-format on

#include <cublas_v2.h>  // CUDASTF names cuBLAS's types, but includes them only through cuSOLVER.

#include <cstddef>
#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <cuda/experimental/stf.cuh>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "reference/reduce.h"
#include "test_util.h"
#include "test_util/memory_pools.h"

namespace stf = cuda::experimental::stf;

constexpr int block_threads = 128;

// A slice is a pointer with a shape. This writes one sum per block, whatever the grid's size.
__global__ void sum_per_block(stf::slice<const std::int64_t> values,
                              stf::slice<std::int64_t> sums) {
  std::int64_t thread_sum = 0;
  for (std::size_t i = std::size_t{blockIdx.x} * block_threads + threadIdx.x; i < values.size();
       i += std::size_t{gridDim.x} * block_threads) {
    thread_sum += values(i);
  }
  // With no storage given, BlockReduce declares its own. Only thread 0 receives the result.
  const std::int64_t block_sum = cub::BlockReduce<std::int64_t, block_threads>().Sum(thread_sum);
  if (threadIdx.x == 0) sums(blockIdx.x) = block_sum;
}

// Context is stf::stream_ctx, which starts each task as it is declared, or stf::graph_ctx, which
// collects them in a graph and launches that in finalize().
template <class Context>
void sum_and_check(const std::string& name, std::vector<std::int64_t> host_values, int blocks) {
  const std::int64_t expected = reference::sum(host_values);
  std::int64_t host_sum = -1;  // Every sum is positive, so this cannot pass for one.
  std::optional<bool> host_task_agreed;
  Context context;

  // Logical data has no fixed place: it is copied to wherever a task needs it. The block sums have
  // only a shape, and never exist on the host.
  auto values = context.logical_data(host_values.data(), host_values.size());
  auto block_sums = context.logical_data(stf::shape_of<stf::slice<std::int64_t>>(blocks));
  auto sum = context.logical_data(&host_sum, 1);

  // A task's body runs at once, on this thread. It gets a stream, and the data on the device.
  const auto launch_twice = [&](cudaStream_t stream, auto in, auto partial, auto out) {
    // Poison, or sums left by an earlier context could pass for this one's.
    cudaMemsetAsync(partial.data_handle(), 0xA5, partial.size() * sizeof(std::int64_t), stream);
    sum_per_block<<<blocks, block_threads, 0, stream>>>(in, partial);
    sum_per_block<<<1, block_threads, 0, stream>>>(partial, out);
  };
  // write() promises to fill the data, so nothing is copied in; rw() brings the -1 along.
  context.task(values.read(), block_sums.write(), sum.rw())->*launch_twice;
  const cudaError_t enqueued = cudaGetLastError();

  // This reads what that task writes, so it runs after it and after a copy to the host. It runs on
  // a thread of the driver's, and must neither call CUDA nor throw.
  context.host_launch(sum.read())->*[&](auto result) { host_task_agreed = result(0) == expected; };

  context.finalize();  // Waits for every task. Do not leave this function before it.
  WARPBOOK_CHECK(enqueued);
  test_util::expect_equal("sum with " + name, host_sum, expected);
  test_util::expect("the host task saw the right sum", host_task_agreed.value_or(false));
  std::cout << "sum with " << name << ": " << host_sum << '\n';
}

int main(int argc, char** argv) {
  std::size_t size = 16384;
  int blocks = 32;
  std::uint64_t seed = 1;
  test_util::Program program("Sums integers with CUDASTF, on streams and as a graph.");
  program.add_number("--size", size, "how many integers", 1);
  program.add_number("--blocks", blocks, "blocks in the first launch", 1);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    test_util::require_memory_pools();  // CUDASTF allocates from them.
    // CUDASTF aborts on a CUDA error, so make sure of the memory first.
    const double bytes = test_util::bytes_of<std::int64_t>(size);
    test_util::require_memory(bytes + test_util::bytes_of<std::int64_t>(blocks), 2 * bytes);
    std::cout << size << " integers, " << blocks << " blocks of " << block_threads << " threads\n";
    const auto values =
        test_util::random_positive_integers<std::int64_t>(size, (1 << 24) - 1, seed);
    sum_and_check<stf::stream_ctx>("stream_ctx", values, blocks);
    sum_and_check<stf::graph_ctx>("graph_ctx", values, blocks);
  });
}
