// What radix_sort.cuh promises besides the order: graphs, streams, a busy GPU, and refusals.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "device/radix_sort/job.h"
#include "device/radix_sort/patterns.h"
#include "device/radix_sort/sorter.h"
#include "support/suite.h"
#include "test_util.h"

namespace {

using sort_test::Call;
using sort_test::Job;
using sort_test::random_keys;
using sort_test::Sorter;
using sort_test::Tuning;

// The plan is made on the GPU, so one graph must serve keys that need other passes.
void check_graph(const Sorter& sorter, Tuning tuning, std::size_t count, std::uint64_t seed) {
  Job job(sorter, random_keys(count, seed));
  const test_util::Stream stream;
  const auto graph = test_util::capture_graph(stream, [&] { job.enqueue(tuning, {}, stream); });
  for (const sort_test::Words& keys :
       {random_keys(count, seed), sort_test::low_entropy_keys(count, seed),
        sort_test::Words(count, 5), random_keys(count, seed + 1)}) {
    job.load(keys);
    WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
    job.verify({}, "replayed");
  }
}

// Holds its multiprocessor until the host lets it go, or for 5 to 10 seconds.
__global__ void occupy(const volatile int* released) {
  const long long start = clock64();
  while (*released == 0 && clock64() - start < 10'000'000'000) __nanosleep(100'000);
}

// Four sorts that each want the whole GPU must end while a kernel holds all but two
// multiprocessors.
void check_shared_gpu(const support::Suite& suite, const Sorter& sorter, Tuning tuning,
                      std::size_t count) {
  constexpr int sorts = 4;
  const test_util::Stream streams[sorts];
  std::vector<Job> jobs;
  jobs.reserve(sorts);
  for (int i = 0; i < sorts; ++i) jobs.emplace_back(sorter, random_keys(count, suite.seed() + i));
  jobs.front().enqueue(tuning, {warpbook::SortOrder::descending});  // Loading a kernel may wait.
  support::finish_kernels();

  const test_util::Stream holder;
  const test_util::PinnedBuffer<int> flags(2);
  volatile int* const released = flags.data();
  *released = 0;
  const auto shared_bytes = static_cast<int>(suite.device().sharedMemPerBlockOptin);
  WARPBOOK_CHECK(
      cudaFuncSetAttribute(occupy, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  const int blocks = std::max(suite.device().multiProcessorCount - 2, 1);
  occupy<<<blocks, 1, shared_bytes, holder>>>(released);

  // CUDA does not promise to run two kernels at once, so first see that it does. This one ends at
  // once, since the second flag is not 0.
  occupy<<<1, 1, shared_bytes, streams[0]>>>(released + 1);
  WARPBOOK_CHECK(cudaStreamSynchronize(streams[0]));
  if (cudaStreamQuery(holder) == cudaSuccess) throw support::CannotRun("kernels run one at a time");

  for (int i = 0; i < sorts; ++i) jobs[i].enqueue(tuning, {}, streams[i]);
  for (const test_util::Stream& stream : streams) WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  const bool was_still_held = cudaStreamQuery(holder) == cudaErrorNotReady;
  *released = 1;
  for (const Job& job : jobs) job.verify({}, "random");
  test_util::expect("the sorts ended while the GPU was held", was_still_held);
}

const void* shifted(const void* pointer, int bytes) {
  return static_cast<const char*>(pointer) + bytes;
}

void check_refusals(const Sorter& sorter, std::uint64_t seed) {
  const Job job(sorter, random_keys(100, seed));
  job.enqueue(Tuning::usual, {});
  const auto expect_refused = [&](const std::string& what, auto spoil) {
    Call call = job.call({warpbook::SortOrder::descending});
    spoil(call);
    test_util::expect(what + " is refused",
                      sorter.sort(Tuning::usual, call) == cudaErrorInvalidValue);
  };
  expect_refused("a negative bit", [](Call& call) { call.by.begin_bit = -1; });
  expect_refused("a backward range", [](Call& call) { call.by = {call.by.order, 5, 4}; });
  expect_refused("a range past the key", [](Call& call) { call.by.end_bit = 65; });
  expect_refused("a count of -1", [](Call& call) { call.count = ~std::uint64_t{0}; });
  expect_refused("short scratch", [](Call& call) { --call.scratch_bytes; });
  expect_refused("null scratch", [](Call& call) { call.scratch = nullptr; });
  expect_refused("null keys", [](Call& call) { call.keys = nullptr; });
  expect_refused("null values", [](Call& call) { call.values = nullptr; });
  expect_refused("a null output", [](Call& call) { call.sorted_values = nullptr; });
  expect_refused("a misaligned value", [](Call& call) { call.values = shifted(call.values, 4); });
  expect_refused("sorting in place", [](Call& call) { call.keys = call.sorted_keys; });
  expect_refused("an overlap of one item",
                 [](Call& call) { call.values = shifted(call.sorted_values, 99 * 8); });
  expect_refused("one output for two", [](Call& call) { call.sorted_values = call.sorted_keys; });
  expect_refused("an input in the scratch", [](Call& call) { call.keys = call.scratch; });
  job.verify({}, "random");                            // Nothing of a refused sort ran.
  WARPBOOK_CHECK(sorter.sort(Tuning::usual, Call{}));  // No items need no memory.
}

// In a new context too, where the first sort has to raise its kernels' shared memory again.
void check_older_error_is_kept(const Sorter& sorter, std::uint64_t seed) {
  WARPBOOK_CHECK(cudaDeviceReset());
  const Job job(sorter, random_keys(3 * sorter.medium_tile, seed));
  test_util::expect("there is no device -1", cudaSetDevice(-1) == cudaErrorInvalidDevice);
  job.enqueue(Tuning::medium_tiles, {});
  test_util::expect("the error is still there", cudaGetLastError() == cudaErrorInvalidDevice);
  job.verify({}, "random");
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook's radix sort in graphs, on a busy GPU, and on bad calls.");
  const Sorter sorter = sort_test::sorters_of_64_bits().back();  // The one with the most stages.
  const auto add_graph = [&](const std::string& path, Tuning tuning) {
    suite.add("graph/" + path, 12001,
              [&, tuning] { check_graph(sorter, tuning, 12001, suite.seed()); });
  };
  add_graph("merged", Tuning::usual);
  add_graph("medium_tiles", Tuning::medium_tiles);
  add_graph("large_tiles", Tuning::large_tiles);
  suite.add("shared_gpu/medium_tiles", 2000000,
            [&] { check_shared_gpu(suite, sorter, Tuning::medium_tiles, 500009); });
  suite.add("shared_gpu/large_tiles", 2000000,
            [&] { check_shared_gpu(suite, sorter, Tuning::large_tiles, 500009); });
  suite.add("refusals", [&] { check_refusals(sorter, suite.seed()); });
  suite.add("older_error", [&] { check_older_error_is_kept(sorter, suite.seed()); });
  return suite.run(argc, argv);
}
