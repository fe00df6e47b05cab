// Sums an array and finds its greatest value with cub::DeviceReduce. The scratch comes from
// cudaMallocAsync, so the host waits only once, at the end.
//
//   nvcc -Icommon samples/reduce/reduce_cub.cu -o reduce_cub

#include <cstddef>
#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <cub/version.cuh>
#include <iostream>
#include <vector>

#include "reference/reduce.h"
#include "test_util.h"
#include "test_util/memory_pools.h"

// CUB is called twice with the same arguments. Given no scratch, it only sets `bytes`. The usual
// mistake is to stop there: that call succeeds, and computes nothing.
template <class Call>
void call_with_scratch(const Call& call, cudaStream_t stream) {
  std::size_t bytes = 0;
  WARPBOOK_CHECK(call(nullptr, bytes));
  void* scratch = nullptr;
  WARPBOOK_CHECK(cudaMallocAsync(&scratch, bytes, stream));
  WARPBOOK_CHECK(call(scratch, bytes));
  WARPBOOK_CHECK(cudaFreeAsync(scratch, stream));  // In stream order, so after the kernels.
}

void reduce_and_check(const std::vector<int>& host_values) {
  const int count = host_values.size();
  const test_util::DeviceBuffer<int> values(host_values);
  const test_util::DeviceBuffer<std::int64_t> sum(1);  // The output's type is that of the sum.
  const test_util::DeviceBuffer<int> greatest(1);
  const test_util::DeviceBuffer<int> index(1);
  const test_util::Stream stream;

  call_with_scratch(
      [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceReduce::Sum(scratch, bytes, values.data(), sum.data(), count, stream);
      },
      stream);

  // If several values are greatest, the index is that of the first.
#if CUB_VERSION >= 200800
  call_with_scratch(
      [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceReduce::ArgMax(scratch, bytes, values.data(), greatest.data(),
                                         index.data(), count, stream);
      },
      stream);
#else  // It then has one output, a pair of the index and the value.
  const test_util::DeviceBuffer<cub::KeyValuePair<int, int>> pair(1);
  call_with_scratch(
      [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceReduce::ArgMax(scratch, bytes, values.data(), pair.data(), count, stream);
      },
      stream);
  WARPBOOK_CHECK(
      cudaMemcpyAsync(index.data(), &pair.data()->key, sizeof(int), cudaMemcpyDefault, stream));
  WARPBOOK_CHECK(cudaMemcpyAsync(greatest.data(), &pair.data()->value, sizeof(int),
                                 cudaMemcpyDefault, stream));
#endif

  // A newer CUB has a single call, which allocates its own scratch. Wrap the stream: before CCCL
  // 3.3, this call ignores a plain cudaStream_t.
#if CUB_VERSION >= 300200
  const test_util::DeviceBuffer<std::int64_t> same_sum(1);
  WARPBOOK_CHECK(cub::DeviceReduce::Sum(values.data(), same_sum.data(), count,
                                        cuda::stream_ref{stream.get()}));
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  test_util::expect_equal("the single call's sum", same_sum.to_host(), sum.to_host());
#else
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
#endif

  const int found = index.to_host().front();
  test_util::expect_equal("sum", sum.to_host().front(), reference::sum(host_values));
  test_util::expect_equal<std::int64_t>("index", found, reference::argmax(host_values));
  test_util::expect_equal("greatest", greatest.to_host().front(), reference::max(host_values));
  std::cout << "sum of " << count << " integers: " << sum.to_host().front()
            << "\ngreatest: " << greatest.to_host().front() << ", first at index " << found << '\n';
}

int main(int argc, char** argv) {
  int size = 1000003;
  std::uint64_t seed = 1;
  test_util::Program program("Takes a sum and an argmax with cub::DeviceReduce.");
  program.add_number("--size", size, "how many random integers", 1, 1 << 30);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    test_util::require_memory_pools();
    test_util::require_memory(test_util::bytes_of<int>(size), test_util::bytes_of<int>(size));
    reduce_and_check(test_util::random_positive_integers<int>(size, 99999, seed));
  });
}
