// warpbook::Workspace keeps the promises at the top of its header.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/arg_extremes.cuh"
#include "warpbook/device/exact_sum.cuh"
#include "warpbook/device/radix_sort.cuh"
#include "warpbook/device/reduce.cuh"
#include "warpbook/device/scan.cuh"

namespace {

using test_util::DeviceBuffer;
using warpbook::Workspace;

// Every primitive, each after one that leaves the scratch in another state.
class Sequence {
 public:
  Sequence(std::size_t count, std::uint64_t seed)
      : host_(test_util::random_positive_integers<std::uint8_t>(count, 255, seed)),
        bytes_(host_),
        floats_(std::vector<float>(host_.begin(), host_.end())),
        sorted_(count),
        words_(std::vector<std::uint32_t>(host_.begin(), host_.end())),
        sums_(count) {}

  void enqueue(Workspace& workspace) const {
    const std::size_t count = host_.size();
    WARPBOOK_CHECK(
        warpbook::inclusive_scan(words_.data(), count, sums_.data(), warpbook::Sum{}, workspace));
    WARPBOOK_CHECK(
        warpbook::reduce(bytes_.data(), count, total_.data(), warpbook::Sum{}, workspace));
    WARPBOOK_CHECK(warpbook::radix_sort_keys(bytes_.data(), count, sorted_.data(), {}, workspace));
    WARPBOOK_CHECK(warpbook::exact_sum(floats_.data(), count, exact_.data(), workspace));
    WARPBOOK_CHECK(warpbook::argmax(sorted_.data(), count, index_.data(), workspace));
  }

  void verify() {
    support::finish_kernels();
    std::vector<std::uint32_t> sums(host_.begin(), host_.end());
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    const auto sorted = sorted_.to_host();
    test_util::expect_equal("running sums", sums_.to_host(), sums);
    test_util::expect_equal<std::uint64_t>("the sum", total_.to_host().front(), sums.back());
    test_util::expect_equal<float>("the exact sum", exact_.to_host().front(), sums.back());
    test_util::expect("the keys are sorted", std::is_sorted(sorted.begin(), sorted.end()));
    test_util::expect_equal<std::int64_t>(
        "the first of the greatest keys", index_.to_host().front(),
        host_.size() -
            std::count(host_.begin(), host_.end(), *std::max_element(host_.begin(), host_.end())));
    sums_.poison();
    total_.poison();
    exact_.poison();
    index_.poison();
  }

 private:
  std::vector<std::uint8_t> host_;
  DeviceBuffer<std::uint8_t> bytes_;
  DeviceBuffer<float> floats_;
  DeviceBuffer<std::uint8_t> sorted_;
  DeviceBuffer<std::uint32_t> words_;
  DeviceBuffer<std::uint32_t> sums_;
  DeviceBuffer<std::uint64_t> total_{1};
  DeviceBuffer<float> exact_{1};
  DeviceBuffer<std::int64_t> index_{1};
};

// It grows, and moves, while earlier calls are still in flight.
void check_any_sequence(cudaStream_t stream, std::size_t most, std::uint64_t seed) {
  std::vector<Sequence> sequences;
  for (const std::size_t count : {most / 100, most / 3, most / 50, most}) {
    sequences.emplace_back(count, seed++);
  }
  Workspace workspace(stream);
  for (const Sequence& sequence : sequences) {
    Workspace moved(std::move(workspace));
    sequence.enqueue(moved);
    workspace = std::move(moved);
  }
  for (Sequence& sequence : sequences) sequence.verify();
}

std::uint64_t pool_bytes_in_use() {
  support::finish_kernels();
  int device = 0;
  cudaMemPool_t pool = nullptr;
  std::uint64_t bytes = 0;
  WARPBOOK_CHECK(cudaGetDevice(&device));
  WARPBOOK_CHECK(cudaDeviceGetMemPool(&pool, device));
  WARPBOOK_CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
  return bytes;
}

void check_lifetimes(std::uint64_t seed) {
  constexpr std::size_t mebibyte = 1U << 20U;
  const test_util::Stream stream;
  const std::uint64_t before = pool_bytes_in_use();
  const auto expect_held = [&](const char* when, std::uint64_t mebibytes) {
    test_util::expect_equal(test_util::concat("MiB held ", when),
                            (pool_bytes_in_use() - before) / mebibyte, mebibytes);
  };
  {
    Sequence sequence(20011, seed);
    Workspace workspace(stream);
    WARPBOOK_CHECK(workspace.reserve(mebibyte));
    WARPBOOK_CHECK(workspace.reserve(2 * mebibyte));
    expect_held("after growing", 2);
    const auto graph = test_util::capture_graph(stream, [&] { sequence.enqueue(workspace); });
    WARPBOOK_CHECK(workspace.reserve(4 * mebibyte));
    WARPBOOK_CHECK(workspace.reserve(8 * mebibyte));
    expect_held("after outgrowing a graph's", 2 + 8);
    WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
    sequence.verify();
  }
  test_util::expect_equal("bytes held once it is gone", pool_bytes_in_use(), before);
}

void check_no_growth_in_a_capture(std::uint64_t seed) {
  const test_util::Stream stream;
  Sequence sequence(20011, seed);
  Workspace fresh(stream);
  Workspace used(stream);
  sequence.enqueue(used);
  sequence.verify();
  const auto graph = test_util::capture_graph(stream, [&] {
    constexpr cudaError_t refused = cudaErrorStreamCaptureUnsupported;
    test_util::expect("a fresh workspace is refused", fresh.reserve() == refused);
    test_util::expect("more room is refused", used.reserve(used.capacity() + 1) == refused);
    sequence.enqueue(used);
  });
  WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
  sequence.verify();
}

void check_failure_loses_nothing(std::uint64_t seed) {
  Sequence sequence(20011, seed);
  Workspace workspace;
  sequence.enqueue(workspace);
  sequence.verify();
  const std::size_t capacity = workspace.capacity();
  test_util::expect("2^50 bytes are too many",
                    workspace.reserve(std::size_t{1} << 50U) == cudaErrorMemoryAllocation);
  cudaGetLastError();
  test_util::expect_equal("the capacity", workspace.capacity(), capacity);
  sequence.enqueue(workspace);
  sequence.verify();
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook::Workspace's growth, its graphs and its memory.");
  suite.add("any_sequence/default_stream",
            [&] { check_any_sequence(nullptr, 20011, suite.seed()); });
  suite.add("any_sequence/own_stream", 3000017,
            [&] { check_any_sequence(test_util::Stream(), 3000017, suite.seed()); });
  suite.add("lifetimes", [&] { check_lifetimes(suite.seed()); });
  suite.add("no_growth_in_a_capture", [&] { check_no_growth_in_a_capture(suite.seed()); });
  suite.add("failure_loses_nothing", [&] { check_failure_loses_nothing(suite.seed()); });
  return suite.run(argc, argv);
}
