// Takes the running sums of several batches on a stream each, with Thrust calls that do not make
// the host wait.
//
//   nvcc -Icommon samples/thrust/streams_thrust.cu -o streams_thrust

#include <thrust/scan.h>
#include <thrust/system/cuda/execution_policy.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <new>
#include <tuple>
#include <vector>

#include "reference/scan.h"
#include "test_util.h"
#include "test_util/memory_pools.h"

using Value = std::int64_t;
constexpr int batches = 4;

// Takes an algorithm's scratch from CUDA's memory pool, in stream order.
struct PoolAllocator {
  using value_type = char;
  cudaStream_t stream;

  [[nodiscard]] char* allocate(std::size_t bytes) const {
    void* memory = nullptr;
    if (cudaMallocAsync(&memory, bytes, stream) != cudaSuccess) throw std::bad_alloc();
    return static_cast<char*>(memory);
  }

  void deallocate(char* memory, std::size_t /*bytes*/) const {
    std::ignore = cudaFreeAsync(memory, stream);
  }
};

// Thrust can make the host wait in three ways, and the usual mistake is to remove only the first.
//   1. thrust::cuda::par synchronises the stream after each call. par_nosync does not.
//   2. Scratch comes from cudaMalloc and cudaFree, unless the policy has an allocator.
//   3. A call that returns a value or a length, such as reduce or copy_if, has to wait for it. So
//      does making, reading or destroying a device_vector. Here the total stays on the GPU, as the
//      last running sum.
void enqueue_batch(Value* pinned, Value* values, std::size_t count, cudaStream_t stream) {
  const std::size_t bytes = count * sizeof(Value);
  PoolAllocator pool{stream};
  WARPBOOK_CHECK(cudaMemcpyAsync(values, pinned, bytes, cudaMemcpyHostToDevice, stream));
  thrust::inclusive_scan(thrust::cuda::par_nosync(pool).on(stream), values, values + count, values);
  WARPBOOK_CHECK(cudaMemcpyAsync(pinned, values, bytes, cudaMemcpyDeviceToHost, stream));
}

void scan_and_check(std::size_t count, std::uint64_t seed) {
  const auto input = test_util::random_positive_integers<Value>(batches * count, 999, seed);
  // A copy from or to pageable memory can wait too, so the host's array is pinned.
  const test_util::PinnedBuffer<Value> pinned(input.size());
  const test_util::DeviceBuffer<Value> values(input.size());
  const std::vector<test_util::Stream> streams(batches);
  const auto enqueue = [&](int batch) {
    enqueue_batch(pinned.data() + batch * count, values.data() + batch * count, count,
                  streams[batch]);
  };

  std::copy(input.begin(), input.end(), pinned.data());
  for (int batch = 0; batch < batches; ++batch) enqueue(batch);
  for (const test_util::Stream& stream : streams) WARPBOOK_CHECK(cudaStreamSynchronize(stream));

  const std::vector<Value> sums(pinned.data(), pinned.data() + pinned.size());
  test_util::expect_equal("sums", sums, reference::running_sums(input, count, /*exclusive=*/false));
  for (int batch = 0; batch < batches; ++batch) {
    std::cout << "total of batch " << batch << ": " << sums[(batch + 1) * count - 1] << '\n';
  }

  // A capture fails on a synchronisation, a cudaMalloc or a cudaFree, so it finds all three waits.
  // It does not notice a copy of pageable memory.
  test_util::capture_graph(streams[0], [&] { enqueue(0); });
  std::cout << "a batch can be captured in a graph\n";
}

int main(int argc, char** argv) {
  std::size_t size = 100003;
  std::uint64_t seed = 1;
  test_util::Program program("Runs Thrust on several streams, without waiting for each call.");
  program.add_number("--size", size, "how many random integers each batch has", 1, 1 << 24);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    test_util::require_memory_pools();
    scan_and_check(size, seed);
  });
}
