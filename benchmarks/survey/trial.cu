#include "trial.cuh"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "test_util/cases.h"

namespace survey {
namespace {

struct Mismatches {
  unsigned count;
  unsigned inverted_first;  // So that all zeros stand for none.
};

template <class Word>
__global__ void find_mismatches(const Word* actual, const Word* expected, std::size_t items,
                                unsigned words_per_item, Mismatches* found) {
  const std::size_t item = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (item >= items) return;
  bool differs = false;
  for (std::size_t i = item * words_per_item; i < (item + 1) * words_per_item; ++i) {
    differs |= actual[i] != expected[i];
  }
  if (!differs) return;
  atomicAdd(&found->count, 1);
  atomicMax(&found->inverted_first, ~static_cast<unsigned>(item));
}

}  // namespace

void* Trial::allocate(std::size_t bytes) {
  constexpr std::size_t alignment = 512;  // As cudaMalloc's.
  const std::size_t start = used_bytes_;
  used_bytes_ += (bytes / alignment + 1) * alignment;
  if (used_bytes_ > rig_.arena_bytes) throw test_util::CannotRun("too large for this GPU's memory");
  return rig_.arena + start;
}

Work Trial::bind(const CubCall& call) {
  std::size_t bytes = 0;
  WARPBOOK_CHECK(call(nullptr, bytes));
  return [call, bytes, scratch = allocate(bytes)] {
    std::size_t given = bytes;
    WARPBOOK_CHECK(call(scratch, given));
  };
}

void Trial::run(const CubCall& call) {
  const std::size_t used_before = used_bytes_;
  bind(call)();
  used_bytes_ = used_before;  // Whatever takes the scratch next comes later on the stream.
}

void Trial::expect_same_bytes(const std::string& what, const void* actual, const void* expected,
                              std::size_t count, std::size_t item_bytes) {
  auto* const found = static_cast<Mismatches*>(allocate(sizeof(Mismatches)));
  WARPBOOK_CHECK(cudaMemsetAsync(found, 0, sizeof(Mismatches), stream));
  const auto compare_as = [&](auto word) {
    using Word = decltype(word);
    find_mismatches<<<count / 256 + 1, 256, 0, stream>>>(static_cast<const Word*>(actual),
                                                         static_cast<const Word*>(expected), count,
                                                         item_bytes / sizeof(Word), found);
  };
  item_bytes % 4 == 0 ? compare_as(std::uint32_t{}) : compare_as(std::uint8_t{});
  WARPBOOK_CHECK(cudaGetLastError());
  const Mismatches mismatches = read(found);
  if (mismatches.count == 0) return;

  const std::size_t first = ~mismatches.inverted_first;
  const auto bits_in = [&](const void* items) {
    std::uint64_t bits = 0;
    WARPBOOK_CHECK(cudaMemcpy(&bits, static_cast<const std::byte*>(items) + first * item_bytes,
                              std::min(item_bytes, sizeof(bits)), cudaMemcpyDeviceToHost));
    return bits;
  };
  throw test_util::Failure(test_util::concat(
      what, ": ", mismatches.count, " of ", count, " are wrong; at index ", first, ", expected 0x",
      std::hex, bits_in(expected), " but got 0x", bits_in(actual)));
}

}  // namespace survey
