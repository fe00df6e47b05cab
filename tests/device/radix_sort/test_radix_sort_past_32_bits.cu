// warpbook's radix sort counts in 64 bits. No host could sort these in time, so the keys are made
// such that a kernel can work out what belongs at each position.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/sort/sorter.h"
#include "support/suite.h"
#include "test_util.h"

namespace {

constexpr std::uint64_t count = (std::uint64_t{1} << 32U) + 50000017;

// The sorted bits of key i are i % period. The other bits number the key among its equals, and
// show whether they kept their order. Period and tags are primes, so no wrapped index fits them.
struct Pattern {
  int sorted_bits;
  std::uint64_t period;
  std::uint64_t tags;

  [[nodiscard]] __device__ std::uint64_t key(std::uint64_t number, std::uint64_t turn) const {
    return turn % tags << sorted_bits | number;
  }

  [[nodiscard]] __device__ std::uint64_t input(std::uint64_t index) const {
    return key(index % period, index / period);
  }

  // The first count % period numbers come once more than the others.
  [[nodiscard]] __device__ std::uint64_t sorted(std::uint64_t position) const {
    const std::uint64_t turns = count / period;
    const std::uint64_t in_longer_runs = count % period * (turns + 1);
    if (position < in_longer_runs) return key(position / (turns + 1), position % (turns + 1));
    const std::uint64_t rest = position - in_longer_runs;
    return key(count % period + rest / turns, rest % turns);
  }
};

constexpr unsigned threads = 256;
constexpr unsigned blocks = count / threads + 1;

template <class Key>
__global__ void fill(Key* keys, Pattern pattern) {
  const std::uint64_t i = std::uint64_t{blockIdx.x} * threads + threadIdx.x;
  if (i < count) keys[i] = pattern.input(i);
}

template <class Key>
__global__ void count_right(const Key* keys, Pattern pattern, unsigned long long* right) {
  const std::uint64_t i = std::uint64_t{blockIdx.x} * threads + threadIdx.x;
  const int in_block = __syncthreads_count(i < count && keys[i] == pattern.sorted(i));
  if (threadIdx.x == 0) atomicAdd(right, in_block);
}

template <class Key>
void check(const std::string& name, Pattern pattern) {
  const std::vector<sort_test::Sorter> sorters = sort_test::narrow_sorters();
  const sort_test::Sorter& sorter = *std::find_if(
      sorters.begin(), sorters.end(), [&](const auto& each) { return each.name == name; });
  sort_test::Call call{};
  call.count = count;
  call.scratch_bytes = sorter.scratch_bytes(call);
  support::require_free_memory(2 * count * sizeof(Key) + call.scratch_bytes);

  const test_util::DeviceBuffer<Key> keys(count);
  const test_util::DeviceBuffer<Key> sorted(count);
  const test_util::DeviceBuffer<std::byte> scratch(call.scratch_bytes);
  const test_util::DeviceBuffer<unsigned long long> right(std::vector<unsigned long long>{0});
  fill<<<blocks, threads>>>(keys.data(), pattern);
  call.keys = keys.data();
  call.sorted_keys = sorted.data();
  call.by.end_bit = pattern.sorted_bits;
  call.scratch = scratch.data();
  WARPBOOK_CHECK(sorter.sort(sort_test::Tuning::usual, call));
  count_right<<<blocks, threads>>>(sorted.data(), pattern, right.data());
  support::finish_kernels();
  test_util::expect_equal<std::uint64_t>("keys in their place", right.to_host().front(), count);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook's radix sort on more than 2^32 keys.");
  suite.add("u8/counting", count, [] { check<std::uint8_t>("u8", {8, 251, 1}); });
  suite.add("u8/one_pass", count, [] { check<std::uint8_t>("u8", {4, 11, 13}); });
  // More than 2^32 keys have one digit, so the look-back's totals pass it too.
  suite.add("u8/one_digit", count, [] { check<std::uint8_t>("u8", {1, 1, 127}); });
  suite.add("u16/two_passes", count, [] { check<std::uint16_t>("u16", {12, 4093, 13}); });
  return suite.run(argc, argv);
}
