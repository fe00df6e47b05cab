#include "drawing.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "case.h"
#include "test_util/inputs.h"

namespace survey {
namespace {

constexpr int min_size = 1 << 7;
constexpr int max_input_bytes = 1 << 30;
constexpr int min_vocabulary = 1000;
constexpr int max_vocabulary = 1 << 18;

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  std::uint64_t bits() { return random_.bits(); }
  int below(std::uint64_t bound) { return static_cast<int>(random_.below(bound)); }
  bool one_in(int chances) { return below(chances) == 0; }

  double log_uniform(double least, double most) {
    return least * std::pow(most / least, static_cast<double>(bits() >> 11U) * 0x1p-53);
  }

  // Both ends are included.
  int log_uniform_integer(int least, int most) {
    return std::min(most, static_cast<int>(log_uniform(least, most + 1.0)));
  }

 private:
  test_util::Random random_;
};

// Each call is as likely as any other, however many variants it has.
const Variant& draw_variant(Dice& dice, const Variants& variants) {
  std::set<std::string> calls;
  for (const Variant& variant : variants) calls.insert(variant.call);
  const std::string call = *std::next(calls.begin(), dice.below(calls.size()));
  std::vector<const Variant*> choices;
  for (const Variant& variant : variants) {
    if (variant.call == call) choices.push_back(&variant);
  }
  return *choices[dice.below(choices.size())];
}

void draw_distribution(Dice& dice, Case& drawn) {
  const int choices = static_cast<int>(Distribution::some_nan) + drawn.variant->has(Field::nans);
  if (!dice.one_in(4)) drawn.distribution = static_cast<Distribution>(dice.below(choices));
}

void draw_shape(Dice& dice, Case& drawn) {
  const bool is_logits = drawn.variant->has(Field::vocabulary);
  const bool is_rows = (dice.one_in(3) && drawn.variant->has(Field::segments)) || is_logits;
  const int ragged_shapes = static_cast<int>(Shape::one_huge);
  const auto ragged = static_cast<Shape>(1 + dice.below(ragged_shapes));
  drawn.shape = is_rows ? Shape::equal_rows : ragged;
  drawn.length = dice.log_uniform_integer(1, drawn.shape == Shape::one_huge ? 128 : drawn.size);
  if (is_logits) {
    drawn.length = std::min(drawn.size, dice.log_uniform_integer(min_vocabulary, max_vocabulary));
  }
  if (!is_rows) return;
  if (drawn.variant->has(Field::axis) && dice.one_in(3)) {
    drawn.inner = dice.log_uniform_integer(1, drawn.size / drawn.length);
  } else if (dice.one_in(2)) {
    drawn.gap = dice.log_uniform_integer(1, drawn.length);
  }
  drawn.size -= drawn.size % (drawn.length * drawn.inner);
}

void draw_filter(Dice& dice, Case& drawn) {
  // Keeping nearly all is as common as keeping a middling share.
  drawn.share_kept = dice.log_uniform(1e-4, 1);
  if (dice.one_in(4)) drawn.share_kept = 1 - drawn.share_kept;
  if (dice.one_in(3)) drawn.distribution = Distribution::clustered;
  drawn.length = dice.log_uniform_integer(2, std::max(2, drawn.size / 16));
}

void draw_bins(Dice& dice, Case& drawn) {
  const bool is_bytes = drawn.variant->key_bytes == 1;
  drawn.bins = dice.log_uniform_integer(2, is_bytes ? 256 : 1 << 22);
  drawn.has_edges = dice.one_in(3);
  if (dice.one_in(2) && drawn.variant->has(Field::bin_width) && !is_bytes) {
    drawn.bin_width = dice.log_uniform_integer(2, 200);
  }
}

void draw_sort(Dice& dice, Case& drawn) {
  const Variant& variant = *drawn.variant;
  drawn.is_descending = dice.one_in(4) && variant.has(Field::sort_order);
  drawn.is_in_place = dice.one_in(5) && variant.has(Field::in_place);
  drawn.end_bit = 8 * variant.key_bytes;
  if (dice.one_in(4) && variant.has(Field::bit_range)) {
    drawn.end_bit = 1 + dice.below(drawn.end_bit);
    if (dice.one_in(3)) drawn.begin_bit = dice.below(drawn.end_bit);
  }
}

void draw_count(Dice& dice, Case& drawn, int max_items) {
  const Variant& variant = *drawn.variant;
  const bool has_segments = variant.has(Field::segments);
  const bool is_rows = has_segments && drawn.shape == Shape::equal_rows;
  const bool is_chosen = dice.one_in(4) && variant.has(Field::either_count) && !is_rows;
  drawn.bound = drawn.size;
  if (!is_chosen && !variant.has(Field::device_count)) return;
  drawn.slack = dice.log_uniform(1, 1e4);
  if (has_segments) return;
  const double bound = std::min<double>(drawn.size * drawn.slack, max_items);
  drawn.bound = std::max(drawn.size, static_cast<int>(bound));
}

}  // namespace

Case draw_case(const Variants& variants, std::uint64_t seed, int index, std::optional<int> size) {
  Dice dice(test_util::random_word(seed, index));
  const Variant& variant = draw_variant(dice, variants);
  const int max_items = std::min(max_size, max_input_bytes / variant.key_bytes);

  Case drawn{&variant, index, dice.bits()};
  drawn.size = size.value_or(dice.log_uniform_integer(min_size, max_items));
  drawn.has_raw_scratch = dice.one_in(2);
  if (dice.one_in(4)) drawn.input_offset = 1 + dice.below(7);
  if (dice.one_in(4)) drawn.output_offset = 1 + dice.below(7);
  if (variant.has(Field::distribution)) draw_distribution(dice, drawn);
  if (variant.has(Field::segments | Field::runs)) draw_shape(dice, drawn);
  if (variant.has(Field::share_kept)) draw_filter(dice, drawn);
  if (variant.has(Field::bins)) draw_bins(dice, drawn);
  if (variant.has(Field::k)) {
    const bool is_rows = variant.has(Field::segments) && drawn.shape == Shape::equal_rows;
    drawn.k = dice.log_uniform_integer(1, is_rows ? drawn.length : drawn.size);
  }
  draw_sort(dice, drawn);
  draw_count(dice, drawn, max_items);
  return drawn;
}

}  // namespace survey
