// Prices a list of orders as a dot product with no temporary array, using Thrust's permutation, zip
// and transform iterators.
//
//   nvcc -Icommon samples/thrust/iterators_thrust.cu -o iterators_thrust

#include <thrust/device_vector.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/zip_function.h>

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include "test_util.h"

// The usual mistake is to multiply two ints and widen the product, which has overflowed by then.
struct Cost {
  __host__ __device__ std::int64_t operator()(int quantity, int price) const {
    return std::int64_t{quantity} * price;
  }
};

// The sum of quantities[i] * prices[products[i]]. An iterator computes its value when it is read,
// so one reduction does all the work. It owns no memory: the vectors must outlive it.
std::int64_t total_cost(const thrust::device_vector<int>& quantities,
                        const thrust::device_vector<int>& products,
                        const thrust::device_vector<int>& prices) {
  const auto price_of_each = thrust::make_permutation_iterator(prices.begin(), products.begin());
  const auto pairs = thrust::make_zip_iterator(quantities.begin(), price_of_each);
  // zip_function unpacks each tuple into the functor's arguments.
  const auto costs = thrust::make_transform_iterator(pairs, thrust::make_zip_function(Cost{}));
  return thrust::reduce(costs, costs + quantities.size(), std::int64_t{0});
}

int main(int argc, char** argv) {
  std::size_t size = 100003;
  std::uint64_t seed = 1;
  test_util::Program program("Takes a dot product through Thrust's iterators, with no temporary.");
  program.add_number("--size", size, "how many random orders", 0, 1 << 26);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const auto prices = test_util::random_positive_integers<int>(1000, 9999999, seed);
    const auto quantities = test_util::random_positive_integers<int>(size, 999, seed + 1);
    auto products = test_util::random_positive_integers<int>(size, prices.size(), seed + 2);
    for (int& product : products) --product;

    const std::int64_t total = total_cost(quantities, products, prices);

    std::int64_t expected = 0;
    for (std::size_t i = 0; i < size; ++i) expected += 1LL * quantities[i] * prices[products[i]];
    test_util::expect_equal("total", total, expected);
    std::cout << test_util::first_few("quantities", quantities)
              << test_util::first_few("products", products) << "total cost: " << total << '\n';
  });
}
