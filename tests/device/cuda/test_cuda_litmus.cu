// Litmus tests of the memory model: two threads make two accesses each, and the model forbids one
// of the four outcomes. No thread waits for another. Millions of pairs run, so some overlap, while
// other warps load the memory system. Sorensen and Donaldson (PLDI 2016) showed that reorderings
// seldom appear without such stress.

#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "device/cuda/kernels.cuh"
#include "support/suite.h"
#include "test_util.h"

enum class Scope : std::uint8_t { block, cluster, device };
enum class Ordering : std::uint8_t { relaxed, fences, release_acquire };
enum class Shape : std::uint8_t {
  message_passing,
  cached_message,  // The message is plain data, and the reader's L1 cache holds its old value.
  store_buffering,
  load_buffering,
  coherence
};

// libcu++ has no cluster scope, so all three scopes are written in PTX.
#define AT_SCOPE(before, after, ...)                                 \
  if constexpr (TheScope == Scope::block) {                          \
    asm volatile(before ".cta" after : __VA_ARGS__ : "memory");      \
  } else if constexpr (TheScope == Scope::cluster && has_clusters) { \
    asm volatile(before ".cluster" after : __VA_ARGS__ : "memory");  \
  } else {                                                           \
    asm volatile(before ".gpu" after : __VA_ARGS__ : "memory");      \
  }

// NOLINTBEGIN(bugprone-branch-clone): the branches differ in their asm.
template <Scope TheScope>
struct Accesses {
#if __CUDA_ARCH__ >= 900
  static constexpr bool has_clusters = true;
#else
  static constexpr bool has_clusters = false;
#endif

  __device__ static unsigned load(const unsigned* cell, bool acquires = false) {
    unsigned value = 0;
    if (acquires) {
      AT_SCOPE("ld.acquire", ".u32 %0, [%1];", "=r"(value) : "l"(cell))
    } else {
      AT_SCOPE("ld.relaxed", ".u32 %0, [%1];", "=r"(value) : "l"(cell))
    }
    return value;
  }

  __device__ static void set(unsigned* cell, bool releases = false) {
    if (releases) {
      AT_SCOPE("st.release", ".u32 [%0], 1;", : "l"(cell))
    } else {
      AT_SCOPE("st.relaxed", ".u32 [%0], 1;", : "l"(cell))
    }
  }

  __device__ static void fence(bool is_sequentially_consistent) {
    if (is_sequentially_consistent) {
      AT_SCOPE("fence.sc", ";", :)
    } else {
      AT_SCOPE("fence.acq_rel", ";", :)
    }
  }
};
// NOLINTEND(bugprone-branch-clone)

__device__ unsigned load_through_l1(const unsigned* cell) {
  unsigned value = 0;
  asm volatile("ld.ca.u32 %0, [%1];" : "=r"(value) : "l"(cell) : "memory");
  return value;
}

// A pair's two locations start as 0. Each of the two values that it reads is 0 or 1.
struct Pair {
  unsigned* x;
  unsigned* y;
  std::uint8_t* seen;
};

template <Scope TheScope, Ordering TheOrdering>
__device__ void play(Shape shape, bool is_first, const Pair& pair) {
  using Access = Accesses<TheScope>;
  constexpr bool is_ordered = TheOrdering == Ordering::release_acquire;
  const auto fence = [](bool is_sequentially_consistent = false) {
    if (TheOrdering == Ordering::fences) Access::fence(is_sequentially_consistent);
  };
  unsigned* const own = is_first ? pair.x : pair.y;
  unsigned* const other = is_first ? pair.y : pair.x;

  if (shape == Shape::store_buffering) {
    Access::set(own);
    fence(true);
    pair.seen[is_first ? 0 : 1] = Access::load(other);
  } else if (shape == Shape::load_buffering) {
    const unsigned value = Access::load(own, is_ordered);
    fence();
    Access::set(other, is_ordered);
    pair.seen[is_first ? 0 : 1] = value;
  } else if (is_first) {
    if (shape == Shape::cached_message) {
      *pair.x = 1;
    } else {
      Access::set(pair.x);
    }
    fence();
    Access::set(pair.y, is_ordered);
  } else if (shape == Shape::cached_message) {
    // The next word is always 0. Using it makes the thread wait until x's line is in its cache.
    const unsigned flag = Access::load(pair.y + load_through_l1(pair.x + 1), is_ordered);
    fence();
    pair.seen[1] = flag == 1 ? *pair.x : 0;
    pair.seen[0] = flag;
  } else {
    const unsigned earlier = Access::load(shape == Shape::coherence ? pair.x : pair.y, is_ordered);
    fence();
    const unsigned later = Access::load(pair.x);
    pair.seen[0] = earlier;
    pair.seen[1] = later;
  }
}

constexpr unsigned blocks = 128;
constexpr unsigned players = 128;  // In a block. As many threads again make the stress.
constexpr unsigned rounds = 8;
constexpr unsigned pairs = blocks * players / 2 * rounds;
constexpr std::size_t sector_words = 8;  // Each location has a 32-byte sector to itself.
constexpr unsigned stress_words = 1U << 16U;

struct Arena {
  unsigned* cells;
  std::uint8_t* seen;
  unsigned* stressed;
};

// Each launch aims at a different number of lines, from one to all.
__device__ void stress(unsigned* words, std::uint64_t seed) {
  const unsigned span = stress_words >> (seed % 12);
  for (unsigned i = 0; i < 4 * rounds; ++i) {
    const std::uint64_t word = test_util::random_word(seed + i, cuda_test::global_thread());
    atomicAdd(words + word % span, __ldcg(words + (word >> 32U) % span));
  }
}

template <Scope TheScope, Ordering TheOrdering>
__global__ void run_pairs(Shape shape, Arena arena, std::uint64_t seed) {
  if (threadIdx.x >= players) return stress(arena.stressed, seed);

  // Partners are in two warps of a block, in the two blocks of a cluster, or in any two blocks.
  bool is_first = blockIdx.x % 2 == 0;
  const unsigned distance = TheScope == Scope::device && !is_first ? seed >> 8U : 0;
  unsigned couple = (blockIdx.x / 2 + distance) % (blocks / 2) * players + threadIdx.x;
  if (TheScope == Scope::block) {
    is_first = threadIdx.x < players / 2;
    couple = blockIdx.x * (players / 2) + threadIdx.x % (players / 2);
  }
  for (unsigned round = 0; round < rounds; ++round) {
    const unsigned number = couple * rounds + round;
    // An odd multiplier permutes the sectors, so x and y meet in every pair of L2's slices.
    const auto location = [&](unsigned index) {
      return arena.cells +
             index * (static_cast<unsigned>(seed >> 32U) | 1U) % (2 * pairs) * sector_words;
    };
    play<TheScope, TheOrdering>(shape, is_first,
                                {location(number), location(pairs + (number * 5 + 1) % pairs),
                                 arena.seen + std::size_t{2} * number});
  }
}

struct Litmus {
  const char* name;
  Shape shape;
  int weak_outcome[2];
};

// How often the pairs gave the weak outcome.
template <Scope TheScope, Ordering TheOrdering>
std::uint64_t count_weak(const Litmus& litmus, std::uint64_t launches, std::uint64_t seed) {
  const auto kernel = run_pairs<TheScope, TheOrdering>;
  if (TheScope == Scope::cluster) cuda_test::require_compiled_for(90, kernel);
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t config{blocks,  2 * players, 0,
                                  nullptr, &cluster,    TheScope == Scope::cluster ? 1U : 0U};

  const test_util::DeviceBuffer<unsigned> cells(sector_words * 2 * pairs);
  const test_util::DeviceBuffer<std::uint8_t> seen(launches * 2 * pairs);
  const test_util::DeviceBuffer stressed{std::vector<unsigned>(stress_words)};
  for (std::uint64_t launch = 0; launch < launches; ++launch) {
    WARPBOOK_CHECK(cudaMemsetAsync(cells.data(), 0, cells.bytes()));
    const Arena arena{cells.data(), seen.data() + launch * 2 * pairs, stressed.data()};
    WARPBOOK_CHECK(cudaLaunchKernelEx(&config, kernel, litmus.shape, arena,
                                      test_util::random_word(seed, launch)));
  }
  support::finish_kernels();

  const std::vector<std::uint8_t> values = seen.to_host();
  std::uint64_t weak = 0;
  unsigned all_bits = 0;
  for (std::size_t i = 0; i < values.size(); i += 2) {
    weak += values[i] == litmus.weak_outcome[0] && values[i + 1] == litmus.weak_outcome[1] ? 1 : 0;
    all_bits |= values[i] | values[i + 1];
  }
  test_util::expect("every value read is 0 or 1", all_bits <= 1);
  return weak;
}

template <Scope TheScope, Ordering TheOrdering>
void add_case(support::Suite& suite, const std::string& name, const Litmus& litmus,
              const std::uint64_t& size) {
  suite.add(name, [=, &suite, &size] {
    const std::uint64_t launches = (size - 1) / pairs + 1;
    const std::uint64_t weak = count_weak<TheScope, TheOrdering>(litmus, launches, suite.seed());
    const std::string tally = test_util::concat(weak, " of ", launches * pairs, " pairs");
    if (TheOrdering == Ordering::relaxed && litmus.shape != Shape::coherence) {
      std::cerr << name << ": a weak outcome, which is allowed, in " << tally << '\n';
    } else if (weak > 0) {
      throw test_util::Failure("the forbidden outcome, in " + tally);
    }
  });
}

template <Scope TheScope>
void add_scope(support::Suite& suite, const char* scope, const std::uint64_t& size) {
  const Litmus all[] = {{"message_passing", Shape::message_passing, {1, 0}},
                        {"cached_message", Shape::cached_message, {1, 0}},
                        {"store_buffering", Shape::store_buffering, {0, 0}},
                        {"load_buffering", Shape::load_buffering, {1, 1}},
                        {"coherence", Shape::coherence, {1, 0}}};
  for (const Litmus& litmus : all) {
    const std::string name = test_util::concat(litmus.name, '/', scope, '/');
    add_case<TheScope, Ordering::relaxed>(suite, name + "relaxed", litmus, size);
    if (litmus.shape == Shape::coherence) continue;  // It holds with no ordering at all.
    add_case<TheScope, Ordering::fences>(suite, name + "fences", litmus, size);
    if (litmus.shape == Shape::store_buffering) continue;  // Release and acquire allow it.
    add_case<TheScope, Ordering::release_acquire>(suite, name + "release_acquire", litmus, size);
  }
}

int main(int argc, char** argv) {
  std::uint64_t size = std::uint64_t{64} * pairs;
  support::Suite suite("Checks that the GPU shows no outcome that the memory model forbids.", size,
                       "at least so many pairs of threads in each case");
  add_scope<Scope::block>(suite, "block", size);
  add_scope<Scope::cluster>(suite, "cluster", size);
  add_scope<Scope::device>(suite, "device", size);
  return suite.run(argc, argv);
}
