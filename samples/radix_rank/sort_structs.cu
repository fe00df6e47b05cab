// Sorts structs in two ways: by some of their fields with cub::DeviceRadixSort, and by any rule
// with cub::DeviceMergeSort.
//
//   nvcc -Icommon samples/radix_rank/sort_structs.cu -o sort_structs

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cuda/std/tuple>
#include <iostream>
#include <tuple>
#include <vector>

#include "test_util.h"

struct Order {
  std::uint16_t shop;
  std::uint16_t quantity;
  float price;
  int id;
};

// A decomposer names the fields that a radix sort reads, the most significant first. They must be
// references, so the usual mistake is make_tuple, which copies them. Other fields just come along.
struct ShopThenPrice {
  __host__ __device__ cuda::std::tuple<std::uint16_t&, float&> operator()(Order& order) const {
    return {order.shop, order.price};
  }
};

// A comparator can compute its key. It must be false for equal keys: with >=, the result is
// undefined.
struct LargerTotalFirst {
  __host__ __device__ bool operator()(const Order& a, const Order& b) const {
    return a.quantity * a.price > b.quantity * b.price;
  }
};

std::vector<int> ids_of(const std::vector<Order>& orders) {
  std::vector<int> ids(orders.size());
  std::transform(orders.begin(), orders.end(), ids.begin(), [](const Order& o) { return o.id; });
  return ids;
}

template <class Less>
void check(const char* name, const std::vector<Order>& sorted, std::vector<Order> orders,
           Less less) {
  std::stable_sort(orders.begin(), orders.end(), less);
  test_util::expect_equal(name, ids_of(sorted), ids_of(orders));
  std::cout << test_util::first_few(name, ids_of(sorted));
}

void sort_and_check(const std::vector<Order>& host_orders) {
  const int count = host_orders.size();
  const test_util::DeviceBuffer<Order> orders(host_orders);
  const test_util::DeviceBuffer<Order> by_shop(count);
  const test_util::Stream stream;

  // The radix sort is stable and writes to a second array. The merge sort works in place, and is
  // stable only under a name that says so.
  const auto radix_sort = [&](void* scratch, std::size_t& bytes) {
    WARPBOOK_CHECK(cub::DeviceRadixSort::SortKeys(scratch, bytes, orders.data(), by_shop.data(),
                                                  count, ShopThenPrice{}, stream.get()));
  };
  const auto merge_sort = [&](void* scratch, std::size_t& bytes) {
    WARPBOOK_CHECK(cub::DeviceMergeSort::StableSortKeys(scratch, bytes, orders.data(), count,
                                                        LargerTotalFirst{}, stream));
  };
  std::size_t radix_bytes = 0;
  std::size_t merge_bytes = 0;
  radix_sort(nullptr, radix_bytes);  // Given no scratch, a call only sets `bytes`.
  merge_sort(nullptr, merge_bytes);
  const test_util::DeviceBuffer<std::byte> scratch(std::max(radix_bytes, merge_bytes));
  radix_sort(scratch.data(), radix_bytes);
  merge_sort(scratch.data(), merge_bytes);
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));

  check("by shop and price", by_shop.to_host(), host_orders, [](const Order& a, const Order& b) {
    return std::tie(a.shop, a.price) < std::tie(b.shop, b.price);
  });
  check("by total", orders.to_host(), host_orders, [](const Order& a, const Order& b) {
    return 1.0 * b.quantity * b.price < 1.0 * a.quantity * a.price;
  });
}

int main(int argc, char** argv) {
  int size = 20011;
  std::uint64_t seed = 1;
  test_util::Program program("Sorts structs with CUB's radix sort and with its merge sort.");
  program.add_number("--size", size, "how many random orders", 1, 1 << 24);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    test_util::Random random(seed);
    std::vector<Order> orders(size);
    for (int id = 0; id < size; ++id) {
      orders[id].shop = random.below(300);
      orders[id].quantity = 1 + random.below(9);
      orders[id].price = 0.25F * (1 + random.below(400));  // Quarters, so that totals are exact.
      orders[id].id = id;
    }
    sort_and_check(orders);
  });
}
