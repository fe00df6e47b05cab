// The segmented sort and top-k take strided rows. The sorts read iterators, and need not write the
// sorted keys.

#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "device/axis/shapes.h"
#include "device/axis/watched_rows.cuh"
#include "reference/radix_sort.h"
#include "support/guarded.h"
#include "support/primitive_trials.h"
#include "support/refusal.h"
#include "support/suite.h"
#include "warpbook/device/radix_sort.cuh"
#include "warpbook/device/segmented_sort.cuh"
#include "warpbook/device/top_k.cuh"

namespace {

using namespace axis_test;
using support::Guarded;
using test_util::concat;
using warpbook::sort_staging_bytes;

constexpr warpbook::SortBy descending{warpbook::SortOrder::descending};

// Keys with ties, and what a descending sort of each row writes. The gaps hold the greatest key.
struct SortedRows {
  std::vector<int> keys;
  std::vector<int> sorted;
  std::vector<int> order;
  std::vector<int> indices;  // Of the keys in the whole array.

  SortedRows(const Shape& shape, std::uint64_t seed)
      : keys(shape.items(), INT32_MAX),
        sorted(keys.size(), support::poison<int>()),
        order(sorted),
        indices(sorted) {
    test_util::Random random(seed);
    for (std::size_t first = 0; first < keys.size(); first += shape.length + shape.gap) {
      std::vector<int> row(shape.length);
      for (int& key : row) key = static_cast<int>(random.below(2 * shape.length)) * 977 - 5000;
      const std::vector<std::int64_t> origins = reference::sort_order(row, true, 0, 32);
      for (std::size_t i = 0; i < row.size(); ++i) {
        keys[first + i] = row[i];
        sorted[first + i] = row[origins[i]];
        order[first + i] = static_cast<int>(origins[i]);
        indices[first + i] = static_cast<int>(first + origins[i]);
      }
    }
  }
};

void check_strided_sort(const Shape& shape, std::uint64_t seed) {
  const SortedRows expected(shape, seed);
  const warpbook::EqualRows rows(shape.outer, shape.length, shape.length + shape.gap);
  const std::size_t bytes = warpbook::segmented_sort_scratch_bytes<int, int>(rows);
  const std::size_t staging = sort_staging_bytes<int>(rows.item_bound());
  const Guarded<int> keys(expected.keys, shape.gap % 4);
  const Guarded<int> sorted(shape.items(), 0);
  const Guarded<int> moved(shape.items(), 1);
  support::with_scratch(bytes, [&](void* scratch, std::size_t size) {
    return warpbook::segmented_argsort(keys.data(), rows, sorted.data(), moved.data(), descending,
                                       scratch, size);
  });
  test_util::expect_equal("keys of " + shape.text(), sorted.to_host(), expected.sorted);
  test_util::expect_equal("order of " + shape.text(), moved.to_host(), expected.order);

  const support::Strays strays;
  moved.poison();
  support::with_scratch(bytes + 3 * staging, [&](void* scratch, std::size_t size) {
    return warpbook::segmented_sort_pairs(watched_rows(keys.data(), shape, strays),
                                          thrust::counting_iterator<int>(0), rows, nullptr,
                                          moved.data(), descending, scratch, size);
  });
  test_util::expect_equal("values of " + shape.text(), moved.to_host(), expected.indices);
  strays.expect_none("reads outside the rows of " + shape.text());
}

void check_strided_top_k(const Shape& shape, std::size_t k, std::uint64_t seed) {
  const SortedRows all(shape, seed);
  std::vector<int> expected_keys;
  std::vector<int> expected_indices;
  shape.for_each_item([&](std::size_t /*row*/, std::size_t position, std::size_t index) {
    if (position >= k) return;
    expected_keys.push_back(all.sorted[index]);
    expected_indices.push_back(all.order[index]);
  });
  const warpbook::EqualRows rows(shape.outer, shape.length, shape.length + shape.gap);
  const Guarded<int> keys(all.keys, shape.gap % 4);
  const auto check = [&](auto input) {
    const Guarded<int> top(shape.outer * k, 0);
    const Guarded<int> indices(shape.outer * k, 0);
    support::with_scratch(warpbook::segmented_top_k_scratch_bytes<int>(rows, k),
                          [&](void* scratch, std::size_t bytes) {
                            return warpbook::segmented_top_k(
                                input, rows, k, top.data(), indices.data(), nullptr,
                                warpbook::TopK::largest, scratch, bytes);
                          });
    test_util::expect_equal("keys of " + shape.text(), top.to_host(), expected_keys);
    test_util::expect_equal("indices of " + shape.text(), indices.to_host(), expected_indices);
  };
  check(keys.data());
  const support::Strays strays;
  check(watched_rows(keys.data(), shape, strays));
  strays.expect_none("reads outside the rows of " + shape.text());
}

// An iterator is read only up to a count on the device. A device_ptr takes no more scratch.
void check_flat_iterators(std::size_t count, std::uint64_t seed) {
  const SortedRows expected({1, count}, seed);
  const Guarded<int> keys(expected.keys, 0);
  const std::size_t bytes = warpbook::radix_sort_scratch_bytes<int, int>(2 * count);
  const std::size_t staging = sort_staging_bytes<int>(2 * count);

  const Guarded<int> order(2 * count, 0);
  const test_util::DeviceBuffer<std::size_t> on_device(std::vector{count});
  const support::Strays strays;
  const auto argsort = [&](void* scratch, std::size_t size) {
    return warpbook::radix_argsort(watched_rows(keys.data(), {1, count}, strays),
                                   warpbook::DeviceCount(on_device.data(), 2 * count), nullptr,
                                   order.data(), descending, scratch, size);
  };
  support::with_scratch(bytes + 2 * staging, [&](void* scratch, std::size_t size) {
    support::expect_refused("scratch with one array too few", argsort(scratch, size - staging));
    return argsort(scratch, size);
  });
  std::vector<int> padded = expected.order;
  padded.resize(2 * count, support::poison<int>());
  test_util::expect_equal("order", order.to_host(), padded);
  strays.expect_none("reads past the count");

  const Guarded<int> sorted(count, 0);
  const Guarded<int> indices(count, 0);
  support::with_scratch(warpbook::radix_sort_scratch_bytes<int, int>(count), [&](void* scratch,
                                                                                 std::size_t size) {
    return warpbook::radix_argsort(
        thrust::device_ptr<const int>(keys.data()), count, thrust::device_ptr<int>(sorted.data()),
        thrust::device_ptr<int>(indices.data()), descending, scratch, size);
  });
  test_util::expect_equal("keys through device_ptr", sorted.to_host(), expected.sorted);
  test_util::expect_equal("order through device_ptr", indices.to_host(), expected.order);
}

// Only the items from the first offset to the last are read.
void check_ragged_iterators(std::uint64_t seed) {
  const SortedRows expected({40, 500}, seed);
  std::vector<int> offsets;
  for (int offset = 500; offset < 20000; offset += 500) offsets.push_back(offset);
  const test_util::DeviceBuffer<int> on_device(offsets);
  const Guarded<int> keys(expected.keys, 0);
  const Guarded<int> order(expected.order, 0);
  WARPBOOK_CHECK(cudaMemset(order.data() + 500, 0, sizeof(int) * 19000));
  const support::Strays strays;
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::segmented_argsort(
      support::watched(keys.data(), 500, 19500, strays),
      warpbook::RaggedSegments(on_device.data(), offsets.size() - 1, 20000), nullptr, order.data(),
      descending, workspace));
  test_util::expect_equal("order", order.to_host(), expected.order);
  strays.expect_none("reads outside the segments");
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks the sorts and top-k on strided rows, and the sorts on iterators.");
  // A length for each of the sort's stages.
  for (const std::size_t length : {1, 5, 64, 100, 129, 1000, 4608, 10007, 50021, 100003}) {
    for (const std::size_t items : {20000, 1200000}) {
      suite.add(concat("sort/", length, '/', items), items + 2 * length, [=, &suite] {
        for (const std::size_t gap : {std::size_t{1}, length + 3}) {
          check_strided_sort({items / length + 2, length, 1, gap}, suite.seed());
        }
      });
    }
  }
  suite.add("sort/far_apart", 9000000,
            [&] { check_strided_sort({3, 50, 1, 4500007}, suite.seed()); });
  // Short rows, rows with no tree and with one, and both ways for a large k.
  using Sizes = std::array<std::size_t, 3>;
  for (const Sizes sizes : {Sizes{200, 100, 7}, Sizes{20, 1000, 50}, Sizes{2, 12001, 3},
                            Sizes{9, 128256, 50}, Sizes{3, 1000003, 3000}, Sizes{3, 5001, 4000}}) {
    suite.add(concat("top_k/", sizes[0], 'x', sizes[1], "/k", sizes[2]), sizes[0] * sizes[1],
              [=, &suite] {
                for (const std::size_t gap : {std::size_t{1}, std::size_t{64}, sizes[1] + 3}) {
                  check_strided_top_k({sizes[0], sizes[1], 1, gap}, sizes[2], suite.seed());
                }
              });
  }
  for (const std::size_t count : {1, 1001, 20011, 1000003}) {
    suite.add(concat("iterators/", count), count,
              [=, &suite] { check_flat_iterators(count, suite.seed()); });
  }
  suite.add("iterators/ragged", 20000, [&] { check_ragged_iterators(suite.seed()); });
  return suite.run(argc, argv);
}
