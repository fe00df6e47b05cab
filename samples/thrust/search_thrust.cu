// Joins two sorted columns of ids with Thrust's vectorised search, merge and set operations.
//
//   nvcc -Icommon samples/thrust/search_thrust.cu -o search_thrust

#include <thrust/binary_search.h>
#include <thrust/device_vector.h>
#include <thrust/merge.h>
#include <thrust/set_operations.h>
#include <thrust/transform.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <iterator>
#include <map>
#include <vector>

#include "test_util.h"
#include "test_util/thrust.h"

using Column = thrust::device_vector<int>;

// lower_bound gives the place where an id would go. The usual mistake is to take that for a match:
// it may hold a larger id, or be one past the end.
struct RowIfEqual {
  const int* ids;
  int count;

  __host__ __device__ int operator()(int place, int wanted) const {
    return place < count && ids[place] == wanted ? place : -1;
  }
};

// For each wanted id, the first row of `ids` that has it, or -1. Only `ids` must be sorted.
Column look_up(const Column& ids, const Column& wanted) {
  Column rows(wanted.size());
  thrust::lower_bound(ids.begin(), ids.end(), wanted.begin(), wanted.end(), rows.begin());
  const RowIfEqual row_if_equal{thrust::raw_pointer_cast(ids.data()), static_cast<int>(ids.size())};
  thrust::transform(rows.begin(), rows.end(), wanted.begin(), rows.begin(), row_if_equal);
  return rows;
}

void join_and_check(const std::vector<int>& a, const std::vector<int>& b) {
  const Column customers(a.begin(), a.end());
  const Column orders(b.begin(), b.end());

  const std::vector<int> rows = test_util::to_host(look_up(customers, orders));

  Column merged(a.size() + b.size());
  thrust::merge(customers.begin(), customers.end(), orders.begin(), orders.end(), merged.begin());

  // A set operation returns the end of what it wrote. It counts repeats, so it is not SQL's join:
  // an id that is there 2 times and 3 times comes out 2 times, and not 6.
  Column common(std::min(a.size(), b.size()));
  common.erase(thrust::set_intersection(customers.begin(), customers.end(), orders.begin(),
                                        orders.end(), common.begin()),
               common.end());

  std::map<int, int> first_row;
  for (std::size_t row = 0; row < a.size(); ++row) first_row.emplace(a[row], row);
  std::vector<int> expected(b.size());
  std::transform(b.begin(), b.end(), expected.begin(),
                 [&](int id) { return first_row.count(id) == 0 ? -1 : first_row[id]; });
  test_util::expect_equal("rows", rows, expected);
  expected.clear();
  std::merge(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(expected));
  test_util::expect_equal("merged", test_util::to_host(merged), expected);
  expected.clear();
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(expected));
  test_util::expect_equal("common", test_util::to_host(common), expected);

  std::cout << test_util::first_few("customers", a) << test_util::first_few("orders", b)
            << test_util::first_few("customer's row", rows)
            << test_util::first_few("merged", test_util::to_host(merged))
            << test_util::first_few("in both", test_util::to_host(common));
}

int main(int argc, char** argv) {
  int size = 20011;
  std::uint64_t seed = 1;
  test_util::Program program("Joins two sorted columns with Thrust.");
  program.add_number("--size", size, "how many random ids each column has", 1, 1 << 24);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const auto column = [&](std::uint64_t own_seed) {
      std::vector<int> ids = test_util::random_positive_integers<int>(size, size, own_seed);
      std::sort(ids.begin(), ids.end());
      return ids;
    };
    join_and_check(column(seed), column(seed + 1));
  });
}
