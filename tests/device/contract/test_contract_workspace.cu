// warpbook::Workspace keeps the promises at the top of its header.

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <future>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "device/contract/call_sequence.cuh"
#include "support/suite.h"
#include "test_util.h"
#include "test_util/memory_pools.h"
#include "warpbook/workspace.h"

namespace {

using contract::Sequence;
using warpbook::Workspace;

constexpr std::size_t mebibyte = 1U << 20U;

Workspace workspace_on(cudaStream_t stream, bool wants_pool) {
  Workspace workspace(stream);
  if (!wants_pool) warpbook::detail::WorkspaceAccess::avoid_pool(workspace);
  return workspace;
}

int current_device() {
  int device = 0;
  WARPBOOK_CHECK(cudaGetDevice(&device));
  return device;
}

std::uint64_t bytes_of_pool(cudaMemPool_t pool, cudaMemPoolAttr which) {
  support::finish_kernels();
  std::uint64_t bytes = 0;
  WARPBOOK_CHECK(cudaMemPoolGetAttribute(pool, which, &bytes));
  return bytes;
}

// Of the workspaces' pool.
std::uint64_t pool_bytes(cudaMemPoolAttr which = cudaMemPoolAttrUsedMemCurrent) {
  test_util::require_memory_pools<support::CannotRun>();
  cudaMemPool_t pool = nullptr;
  WARPBOOK_CHECK(warpbook::detail::Pools::instance().find(current_device(), pool));
  return bytes_of_pool(pool, which);
}

// It grows, and moves, while earlier calls are still in flight.
void check_any_sequence(cudaStream_t stream, std::size_t most, bool wants_pool,
                        std::uint64_t seed) {
  std::vector<Sequence> sequences;
  for (const std::size_t count : {most / 100, most / 3, most / 50, most}) {
    sequences.emplace_back(count, seed++);
  }
  Workspace workspace = workspace_on(stream, wants_pool);
  for (const Sequence& sequence : sequences) {
    Workspace moved(std::move(workspace));
    sequence.enqueue(moved);
    workspace = std::move(moved);
  }
  for (Sequence& sequence : sequences) sequence.verify();
}

void check_lifetimes(std::uint64_t seed) {
  const test_util::Stream stream;
  const std::uint64_t before = pool_bytes();
  const auto expect_held = [&](const char* when, std::uint64_t mebibytes) {
    test_util::expect_equal(test_util::concat("MiB held ", when),
                            (pool_bytes() - before) / mebibyte, mebibytes);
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
  test_util::expect_equal("bytes held once it is gone", pool_bytes(), before);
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

void check_failure_loses_nothing(bool wants_pool, std::uint64_t seed) {
  Sequence sequence(20011, seed);
  Workspace workspace = workspace_on(nullptr, wants_pool);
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

// One thread makes, grows and destroys a workspace while another captures in the default mode.
void check_beside_a_capture(bool wants_pool, std::uint64_t seed) {
  const test_util::Stream stream;
  const test_util::Stream other_stream;
  Sequence captured(20011, seed);
  Sequence beside(30011, ~seed);
  Workspace workspace(stream);
  WARPBOOK_CHECK(workspace.reserve(mebibyte));
  const auto use_another = [&, device = current_device()] {
    WARPBOOK_CHECK(cudaSetDevice(device));
    Workspace other = workspace_on(other_stream, wants_pool);
    beside.enqueue(other);
    WARPBOOK_CHECK(other.reserve(64 * mebibyte));
  };
  const auto graph = test_util::capture_graph(stream, [&] {
    std::async(std::launch::async, use_another).get();
    captured.enqueue(workspace);
  });
  WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
  captured.verify();
  beside.verify();
}

// Keeps the stream busy for long enough that memory which is freed too soon is still needed.
void delay(cudaStream_t stream, std::atomic<bool>& has_ended) {
  const auto sleep = [](void* flag) {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    *static_cast<std::atomic<bool>*>(flag) = true;
  };
  WARPBOOK_CHECK(cudaLaunchHostFunc(stream, sleep, &has_ended));
}

// The captured stream is the workspace's own, or a blocking one beside the default stream.
void check_destroyed_in_a_capture(bool is_own_stream, std::uint64_t seed) {
  const std::uint64_t before = pool_bytes();
  test_util::Owned<cudaStream_t, cudaStreamDestroy> stream;
  WARPBOOK_CHECK(cudaStreamCreate(stream.out()));
  Sequence sequence(20011, seed);
  std::optional<Workspace> workspace(std::in_place, is_own_stream ? stream.get() : nullptr);
  sequence.enqueue(*workspace);
  sequence.verify();

  static std::atomic<bool> has_ended;
  has_ended = false;
  delay(workspace->stream(), has_ended);
  sequence.enqueue(*workspace);
  test_util::capture_graph(stream, [&] { workspace.reset(); });
  test_util::expect("the earlier work had ended", has_ended);
  sequence.verify();
  test_util::expect_equal("bytes held once it is gone", pool_bytes(), before);
}

void check_graph_takes_over(std::uint64_t seed) {
  const std::uint64_t before = pool_bytes();
  const test_util::Stream stream;
  Sequence sequence(20011, seed);
  std::optional<Workspace> workspace(std::in_place, stream);
  WARPBOOK_CHECK(workspace->reserve(mebibyte));
  auto graph = test_util::capture_graph(stream, [&] {
    sequence.enqueue(*workspace);
    workspace.reset();
  });
  test_util::expect_equal<std::uint64_t>("MiB that the graph holds",
                                         (pool_bytes() - before) / mebibyte, 1);
  WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
  sequence.verify();

  graph = {};
  // CUDA reports the graph's end some time later, and the next workspace then frees the memory.
  for (int tries = 0; tries < 500 && pool_bytes() != before; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    WARPBOOK_CHECK(Workspace(stream).reserve());
  }
  test_util::expect_equal("bytes held once the graph is gone", pool_bytes(), before);
}

void check_kept_memory() {
  support::require_free_memory(1024 * mebibyte);
  const auto kept_after = [](std::size_t mebibytes) {
    WARPBOOK_CHECK(Workspace().reserve(mebibytes * mebibyte));
    return pool_bytes(cudaMemPoolAttrReservedMemCurrent) / mebibyte;
  };
  test_util::expect("256 MiB are kept for the next workspace", kept_after(256) >= 256);
  test_util::expect("at most 512 MiB are kept", kept_after(1024) <= 512);

  cudaMemPool_t users_pool = nullptr;
  WARPBOOK_CHECK(cudaDeviceGetMemPool(&users_pool, current_device()));
  test_util::expect_equal<std::uint64_t>("the default pool's threshold",
                                         bytes_of_pool(users_pool, cudaMemPoolAttrReleaseThreshold),
                                         0);
}

// The smaller block is still in use when the larger is asked for.
void check_half_of_the_gpu(bool wants_pool, std::uint64_t seed) {
  const test_util::Stream stream;
  Sequence sequence(20011, seed);
  std::size_t free = 0;
  std::size_t total = 0;
  WARPBOOK_CHECK(cudaMemGetInfo(&free, &total));
  Workspace workspace = workspace_on(stream, wants_pool);
  WARPBOOK_CHECK(workspace.reserve(free / 100 * 52));
  sequence.enqueue(workspace);
  sequence.verify();

  static std::atomic<bool> has_ended;
  delay(stream, has_ended);
  sequence.enqueue(workspace);
  WARPBOOK_CHECK(workspace.reserve(free / 100 * 53));
  sequence.verify();
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook::Workspace's growth, its graphs and its memory.");
  for (const bool wants_pool : {true, false}) {
    const auto add = [&](const std::string& name, std::uint64_t size, auto check) {
      suite.add(name + (wants_pool ? "/pool" : "/no_pool"), size,
                [=, &suite] { check(wants_pool, suite.seed()); });
    };
    add("any_sequence/default_stream", 0,
        [](auto... rest) { check_any_sequence(nullptr, 20011, rest...); });
    add("any_sequence/own_stream", 3000017,
        [](auto... rest) { check_any_sequence(test_util::Stream(), 3000017, rest...); });
    add("failure_loses_nothing", 0, check_failure_loses_nothing);
    add("beside_a_capture", 0, check_beside_a_capture);
    add("half_of_the_gpu", std::uint64_t{1} << 32U, check_half_of_the_gpu);
  }
  suite.add("lifetimes", [&] { check_lifetimes(suite.seed()); });
  suite.add("no_growth_in_a_capture", [&] { check_no_growth_in_a_capture(suite.seed()); });
  suite.add("destroyed_in_a_capture/own_stream",
            [&] { check_destroyed_in_a_capture(true, suite.seed()); });
  suite.add("destroyed_in_a_capture/default_stream",
            [&] { check_destroyed_in_a_capture(false, suite.seed()); });
  suite.add("graph_takes_over", [&] { check_graph_takes_over(suite.seed()); });
  suite.add("kept_memory", 1024 * mebibyte / 4, check_kept_memory);
  return suite.run(argc, argv);
}
