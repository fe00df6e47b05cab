#include "support/values.h"

#include <cstring>
#include <iterator>

#include "test_util/inputs.h"

namespace support {
namespace {

using Kind = Format::Kind;

// One in eight is a limit of the type, and one in eight is from a few dozen that tie.
std::uint64_t random_key(test_util::Random& random, Format format, bool may_be_nan) {
  const std::uint64_t sign = format.sign_bit();
  const std::uint64_t top = format.kind == Kind::floating ? format.infinity : sign - 1;
  const std::uint64_t limits[] = {0, 0, 1, top - 1, top, sign - 1};
  std::uint64_t bits = random.bits();
  const std::uint64_t choice = random.below(8);
  if (choice == 0) bits = (bits & sign) | limits[random.below(std::size(limits))];
  if (choice == 1) bits = test_util::random_word(0, random.below(40));
  const bool is_nan = (bits & (sign - 1)) > top;
  return is_nan && !may_be_nan ? (bits & sign) | top : bits;
}

std::size_t random_run_length(test_util::Random& random) {
  const std::uint64_t choice = random.below(1000);
  if (choice == 0) return 1 + random.below(30000);
  return 1 + random.below(choice < 20 ? 300 : 3);
}

}  // namespace

void fill(void* values, std::size_t count, Format format, Pattern pattern, std::uint64_t seed) {
  test_util::Random random(seed);
  auto* item = static_cast<std::uint8_t*>(values);
  std::uint64_t key = 0;
  std::size_t left_in_run = 0;
  // A kernel may pad its last tile with that tile's first key, which as a NaN equals no copy of
  // itself.
  const bool nans_start_tiles = pattern == Pattern::runs && format.kind == Kind::floating &&
                                count < 30000 && random.below(3) == 0;
  for (std::size_t i = 0; i < count; ++i, item += format.bytes) {
    if (format.kind == Kind::other) {
      std::generate_n(item, format.bytes, [&] { return random.value<std::uint8_t>(); });
      item[0] |= 1U;  // An Affine with an even scale would soon hide the maps before it.
      continue;
    }
    if (left_in_run == 0) {
      key = random_key(random, format, pattern != Pattern::ordered);
      left_in_run = pattern == Pattern::runs ? random_run_length(random) : 1;
    }
    --left_in_run;
    const bool is_zero = format.kind == Kind::floating && key % format.sign_bit() == 0;
    if (is_zero) key = random.bits() & format.sign_bit();
    if (format.kind == Kind::keyed) {
      const Keyed record{0, static_cast<std::uint32_t>(i), random.value<std::uint32_t>()};
      std::memcpy(item, &record, sizeof(record));
    }
    const std::uint64_t bits = nans_start_tiles && i % 32 == 0 ? format.sign_bit() - 1 : key;
    std::memcpy(item, &bits, format.key_bytes());
  }
}

std::vector<int> whole_numbers(int count, const Segments& segments, int total, std::uint64_t seed) {
  constexpr int largest = 4;
  test_util::Random random(seed);
  std::vector<int> numbers(count, 1);  // So that a gap would show in a sum.
  for (int s = 0; s < segments.count(); ++s) {
    int* const first = numbers.data() + segments.begins[s];
    const int length = segments.ends[s] - segments.begins[s];
    const int not_zero = std::min(length, total / largest);
    std::fill_n(first, length, 0);
    // Evenly spread, and always in the last place, which a wrong tail would lose.
    for (std::int64_t i = 1; i <= not_zero; ++i) {
      const int magnitude = 1 + static_cast<int>(random.below(largest));
      first[i * length / not_zero - 1] = random.below(3) == 0 ? -magnitude : magnitude;
    }
  }
  return numbers;
}

}  // namespace support
