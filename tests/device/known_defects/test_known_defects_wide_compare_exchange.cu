// Known defect 42: a compare-and-exchange of 16 bytes stores the wrong words.

#include <cstdint>
#include <cuda/atomic>
#include <vector>

#include "support/known_defect.h"
#include "support/suite.h"
#include "test_util.h"

#if CCCL_VERSION >= 3002000
struct alignas(16) Pair {
  std::uint64_t first;
  std::uint64_t second;
};

// One attempt, since a loop on a faulty exchange might never end.
__global__ void exchange_once(Pair* cell, Pair desired) {
  const cuda::atomic_ref<Pair, cuda::thread_scope_device> atomic(*cell);
  Pair expected = atomic.load(cuda::memory_order_relaxed);
  atomic.compare_exchange_strong(expected, desired, cuda::memory_order_relaxed);
}

void reproduce(const support::Suite& suite) {
  if (suite.device().major < 9) throw support::CannotRun("needs sm_90 or later");
  const test_util::DeviceBuffer<Pair> cell(std::vector<Pair>{{1, 2}});
  exchange_once<<<1, 1>>>(cell.data(), {3, 4});
  support::finish_kernels();

  // The faulty code also compares with registers that it never set, so it may store nothing.
  using Words = std::vector<std::uint64_t>;
  const Pair after = cell.to_host().front();
  const Words words{after.first, after.second};
  support::judge_defect(42, words, Words{3, 4}, words == Words{2, 3} || words == Words{1, 2});
}
#else
void reproduce(const support::Suite& /*suite*/) { throw support::CannotRun("needs CCCL 3.2"); }
#endif

int main(int argc, char** argv) {
  support::Suite suite("Reproduces known defect 42; docs/known-defects.md describes it.");
  suite.add("wide_compare_exchange", [&] { reproduce(suite); });
  return suite.run(argc, argv);
}
