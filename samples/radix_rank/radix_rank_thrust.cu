// Ranks keys by one digit with Thrust, then sorts them by ranking one digit after another.
//
//   nvcc --extended-lambda -Icommon samples/radix_rank/radix_rank_thrust.cu -o radix_rank_thrust

#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "reference/radix_rank.h"
#include "test_util.h"
#include "test_util/thrust.h"

using Key = std::uint32_t;
constexpr int key_bits = 32;
constexpr int digit_bits = 4;

// A key's rank is the place that a stable sort by the digit would give it.
thrust::device_vector<int> rank_by_digit(const thrust::device_vector<Key>& keys, int first_bit,
                                         bool descending) {
  thrust::device_vector<Key> digits(keys.size());
  thrust::transform(keys.begin(), keys.end(), digits.begin(), [=] __host__ __device__(Key key) {
    // Inverting the digit reverses the order but not the ties, as reversing the ranks would.
    return ((descending ? ~key : key) >> first_bit) % (1U << digit_bits);
  });

  // The sort says which key goes to each place. The ranks are the inverse: each key's place.
  thrust::device_vector<int> order(keys.size());
  thrust::sequence(order.begin(), order.end());
  thrust::stable_sort_by_key(digits.begin(), digits.end(), order.begin());
  thrust::device_vector<int> ranks(keys.size(), -1);
  const thrust::counting_iterator<int> places(0);
  thrust::scatter(places, places + static_cast<int>(keys.size()), order.begin(), ranks.begin());
  return ranks;
}

// Lowest digit first. Since ranks are stable, each pass keeps the order of the passes before it.
thrust::device_vector<Key> sort_by_digits(thrust::device_vector<Key> keys) {
  thrust::device_vector<Key> moved(keys.size());
  for (int first_bit = 0; first_bit < key_bits; first_bit += digit_bits) {
    const thrust::device_vector<int> ranks = rank_by_digit(keys, first_bit, false);
    thrust::scatter(keys.begin(), keys.end(), ranks.begin(), moved.begin());
    keys.swap(moved);
  }
  return keys;
}

void rank_and_sort(const std::vector<Key>& keys) {
  const thrust::device_vector<Key> device_keys(keys.begin(), keys.end());
  std::cout << test_util::first_few("keys", keys, 16);

  for (const bool descending : {false, true}) {
    const std::string name = descending ? "ranks, descending" : "ranks, ascending";
    const std::vector<int> ranks = test_util::to_host(rank_by_digit(device_keys, 0, descending));
    test_util::expect_equal(name, ranks,
                            reference::stable_ranks(keys, {0, digit_bits}, descending));
    std::cout << test_util::first_few(name, ranks);
  }

  const std::vector<Key> sorted = test_util::to_host(sort_by_digits(device_keys));
  test_util::expect_equal("sorted keys", sorted, reference::sorted(keys));
  std::cout << test_util::first_few("sorted keys", sorted, 16);
}

int main(int argc, char** argv) {
  int size = 512;
  std::uint64_t seed = 1;
  test_util::Program program("Ranks keys by their last hex digit with Thrust, then sorts them.");
  program.add_number("--size", size, "how many keys", 1);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const double array_bytes = test_util::bytes_of<Key>(size);
    test_util::require_memory(8 * array_bytes, 5 * array_bytes);
    rank_and_sort(test_util::random_values<Key>(size, seed));
  });
}
