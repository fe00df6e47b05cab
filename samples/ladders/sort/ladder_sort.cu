// Sorts 32-bit keys in steps, from a split by each bit to Onesweep.
//
//   nvcc -O2 -arch=native -Icommon samples/ladders/sort/ladder_sort.cu -o ladder_sort

#include <cstddef>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <string>
#include <vector>

#include "problem.cuh"

// The steps, in order. To add one, include its file here.
#include "1_split.cuh"
#include "2_by_digits.cuh"
#include "3_shared_ranks.cuh"
#include "4_one_sweep.cuh"

// A counting sort by each byte. std::sort would take longer than all the rest of the program.
void sort_on_host(std::vector<unsigned>& keys) {
  std::vector<unsigned> moved(keys.size());
  for (int shift = 0; shift < 32; shift += 8) {
    std::vector<std::size_t> starts(256);
    for (const unsigned key : keys) ++starts[(key >> shift) % 256];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
    for (const unsigned key : keys) moved[starts[(key >> shift) % 256]++] = key;
    keys.swap(moved);
  }
}

int main(int argc, char** argv) {
  int count = 1 << 26;
  int bits = 32;
  test_util::Ladder<Problem> ladder("Sorts integers in steps, each faster than the one before.");
  ladder.add_number("--size", count, "how many keys", 1, (1 << 30) - 1);
  ladder.add_number("--bits", bits, "how many of a key's low bits are random", 1, 32);

  return ladder.run(argc, argv, [&] {
    ladder.start("--size", count,
                 [&] { return test_util::MemoryBytes{25.0 * count, 12.0 * count}; });
    std::vector<unsigned> host = test_util::random_values<unsigned>(count, ladder.seed());
    for (unsigned& key : host) key >>= 32 - bits;
    const test_util::DeviceBuffer<unsigned> keys(host);
    sort_on_host(host);
    const test_util::DeviceBuffer<unsigned> expected(host);
    test_util::DeviceBuffer<unsigned> sorted(count);
    test_util::DeviceBuffer<unsigned> spare_keys(count);
    test_util::DeviceBuffer<unsigned> scratch(count + 4096);
    cudaStream_t stream = ladder.stream();

    // Given no scratch, CUB only says how much it needs. The steps' scans borrow that scratch, with
    // 64 KiB more in case the sort is tiny.
    std::size_t cub_bytes = 0;
    const auto call_cub = [&](void* memory) {
      WARPBOOK_CHECK(cub::DeviceRadixSort::SortKeys(memory, cub_bytes, keys.data(), sorted.data(),
                                                    count, 0, 32, stream));
    };
    call_cub(nullptr);
    const test_util::DeviceBuffer<std::byte> cub_scratch(cub_bytes + 65536);
    const Problem problem{keys.data(),         count,          sorted.data(),
                          spare_keys.data(),   scratch.data(), cub_scratch.data(),
                          cub_scratch.bytes(), stream};

    const auto poison = [&] {
      sorted.poison();
      spare_keys.poison();
      scratch.poison();
    };
    const auto verify = [&](const std::string& step) {
      test_util::expect_on_device(step, sorted, expected);
    };
    ladder.climb(test_util::concat("a sort of ", count, " keys with ", bits, " random bits"),
                 problem, test_util::Work::bytes(2.0 * keys.bytes()),
                 {"cub::DeviceRadixSort", [&] { call_cub(cub_scratch.data()); }}, {poison, verify});
  });
}
