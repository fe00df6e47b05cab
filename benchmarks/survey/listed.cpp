#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "case.h"
#include "drawing.h"
#include "test_util/inputs.h"

namespace survey {

std::vector<Case> listed_cases(const Variants& variants, std::uint64_t seed) {
  std::vector<Case> cases;
  // The reference lasts until the next case is added.
  const auto add = [&](const std::string& call, const std::string& type, int size) -> Case& {
    const auto variant = std::find_if(variants.begin(), variants.end(), [&](const Variant& each) {
      return each.call == call && each.type == type;
    });
    if (variant == variants.end()) throw std::logic_error("no variant " + call + '/' + type);
    const int index = static_cast<int>(cases.size());
    Case listed{&*variant, index, test_util::random_word(seed, index), size};
    listed.bound = size;
    listed.end_bit = 8 * variant->key_bytes;
    return cases.emplace_back(listed);
  };
  const auto divide = [](Case& listed, Shape shape, int length) {
    listed.shape = shape;
    listed.length = length;
  };
  const auto add_sort = [&](int size, Shape shape, int length) {
    divide(add("segmented_sort_pairs", "f32_u32", size), shape, length);
  };

  for (const auto& [rows, length] : {std::pair{32, 112}, {32, 113}, {1024, 100}, {131072, 112}}) {
    add_sort(rows * length, Shape::equal_rows, length);
  }
  add_sort(32 * 4000, Shape::ragged_equal, 4000);
  add_sort(200'000, Shape::log_normal, 700);
  for (const int length : {90, 700}) {
    divide(add("segmented_reduce", "f32", 200'000), Shape::log_normal, length);
  }
  divide(add("segmented_inclusive_scan", "f32", 1 << 22), Shape::ragged_equal, 4609);
  divide(add("segmented_inclusive_scan", "f32", (1 << 22) / 4609 * 4609), Shape::equal_rows, 4609);
  add("reduce_wide", "240_bytes", 60'000'000);
  add("filter_flagged", "four_columns", 1 << 26).share_kept = 0.001;

  Case& few_of_many = add("radix_sort_keys", "u32", 1000);
  few_of_many.bound = 1 << 26;
  few_of_many.slack = few_of_many.bound / 1000.0;

  for (const int k : {50, 5000}) {
    for (const int bound : {300'000, 1 << 26}) {
      Case& top = add("top_k", "u32", 300'000);
      top.k = k;
      top.bound = bound;
      top.slack = bound / 300'000.0;
    }
  }

  add("inclusive_scan", "f32", 300'000);
  add("filter", "u32", 300'000);
  add("histogram", "i32", 300'000).bins = 256;
  divide(add("reduce_by_key", "u32_f32", 300'000), Shape::log_normal, 30);

  Case& hot_bin = add("histogram", "i32", 1 << 26);
  hot_bin.bins = 1 << 20;
  hot_bin.distribution = Distribution::hidden_hot_value;
  return cases;
}

}  // namespace survey
