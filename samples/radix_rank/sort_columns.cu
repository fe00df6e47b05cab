// Sorts a table by several columns in mixed directions, as SQL's
// ORDER BY store, price DESC, day does. It finds the order of the rows, and moves no column.
//
//   nvcc -arch=sm_75 -Icommon samples/radix_rank/sort_columns.cu -o sort_columns

#include <thrust/iterator/permutation_iterator.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "test_util.h"
#include "warpbook/device/radix_sort.cuh"

using warpbook::SortOrder;

struct Sales {
  std::vector<std::uint8_t> store;
  std::vector<float> price;
  std::vector<std::int16_t> day;
};

// A stable sort keeps the order of equal keys. So the last column is sorted first, and each earlier
// one leaves its ties in the order that the later ones gave them.
std::vector<int> order_on_device(const Sales& sales) {
  const test_util::DeviceBuffer<std::uint8_t> store(sales.store);
  const test_util::DeviceBuffer<float> price(sales.price);
  const test_util::DeviceBuffer<std::int16_t> day(sales.day);
  const std::size_t rows = day.size();
  test_util::DeviceBuffer<int> order(rows);
  test_util::DeviceBuffer<int> next_order(rows);
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);  // Owns the scratch. Keep one for all of a stream's calls.

  // Only the order matters, so nullptr stands in for the sorted keys.
  WARPBOOK_CHECK(warpbook::radix_argsort(day.data(), rows, nullptr, order.data(),
                                         {SortOrder::ascending}, workspace));
  const auto then_sort_by = [&](const auto* column, SortOrder direction) {
    const auto keys = thrust::make_permutation_iterator(column, order.data());  // column[order[i]]
    WARPBOOK_CHECK(warpbook::radix_sort_pairs(keys, order.data(), rows, nullptr, next_order.data(),
                                              {direction}, workspace));
    std::swap(order, next_order);
  };
  then_sort_by(price.data(), SortOrder::descending);
  then_sort_by(store.data(), SortOrder::ascending);
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  return order.to_host();
}

void sort_and_check(const Sales& sales) {
  const std::vector<int> order = order_on_device(sales);

  std::vector<int> expected(order.size());
  std::iota(expected.begin(), expected.end(), 0);
  const auto key = [&](int row) {
    return std::tuple(sales.store[row], -sales.price[row], sales.day[row]);
  };
  std::stable_sort(expected.begin(), expected.end(), [&](int a, int b) { return key(a) < key(b); });
  test_util::expect_equal("order", order, expected);

  std::cout << order.size() << " rows by store, then price from the highest, then day\n";
  for (std::size_t i = 0; i < std::min<std::size_t>(order.size(), 6); ++i) {
    const int row = order[i];
    std::cout << "row " << row << ": store " << +sales.store[row] << ", price " << sales.price[row]
              << ", day " << sales.day[row] << '\n';
  }
}

int main(int argc, char** argv) {
  int size = 100003;
  std::uint64_t seed = 1;
  test_util::Program program("Sorts a table by three columns with warpbook's radix sort.");
  program.add_number("--size", size, "how many rows");
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    test_util::require_memory(32.0 * size, 19.0 * size);

    // Few stores and prices, so that many rows tie on both.
    test_util::Random random(seed);
    Sales sales;
    for (int row = 0; row < size; ++row) {
      sales.store.push_back(random.below(100));
      sales.price.push_back(0.25F * (1 + random.below(400)));
      sales.day.push_back(1 + random.below(365));
    }
    sort_and_check(sales);
  });
}
