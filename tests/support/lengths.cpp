#include "support/lengths.h"

#include <algorithm>

#include "test_util/errors.h"
#include "test_util/inputs.h"

namespace support {
namespace {

// What a pattern knows when it chooses the next length.
struct Progress {
  test_util::Random random;
  int size;
  int done = 0;
  int index = 0;

  int up_to(int most) { return 1 + static_cast<int>(random.below(most)); }
  int power_law() { return (1 << 22) / up_to(1 << 22); }

  // Nine tenths of the size are empty segments in a row.
  int empty_from(int twentieths) {
    const int first = size / 20 * twentieths;
    if (done < first) return std::min(up_to(40), first - done);
    return done < first + size / 20 * 18 || twentieths == 2 ? 0 : up_to(40);
  }
};

struct Pattern {
  const char* name;
  bool has_empties;
  int (*next)(Progress&);
};

constexpr Pattern patterns[] = {
    {"ones", false, [](Progress&) { return 1; }},
    {"up_to_5", false, [](Progress& at) { return at.up_to(5); }},
    {"up_to_100", false, [](Progress& at) { return at.up_to(100); }},
    {"every_length", false, [](Progress& at) { return at.index + 1; }},
    {"power_law", false, [](Progress& at) { return at.power_law(); }},
    // These end where warp tiles and tiles do.
    {"whole_warps", false, [](Progress& at) { return 16 << at.up_to(6); }},
    {"long_and_short", false,
     [](Progress& at) { return at.up_to(at.index % 300 == 150 ? at.size / 3 + 1 : 3); }},
    {"thousands", false, [](Progress& at) { return at.up_to(30000); }},
    {"one_of_all", false, [](Progress& at) { return at.size; }},
    {"half_empty", true, [](Progress& at) { return at.up_to(2) == 1 ? 0 : at.power_law(); }},
    {"empties_between", true, [](Progress& at) { return at.index % 401 == 7 ? at.up_to(9) : 0; }},
    {"empties_first", true, [](Progress& at) { return at.empty_from(0); }},
    {"empties_in_the_middle", true, [](Progress& at) { return at.empty_from(1); }},
    {"empties_last", true, [](Progress& at) { return at.empty_from(2); }},
    {"all_empty", true, [](Progress&) { return 0; }},
};

std::vector<std::string> names(bool with_empties) {
  std::vector<std::string> chosen;
  for (const Pattern& pattern : patterns) {
    if (with_empties || !pattern.has_empties) chosen.emplace_back(pattern.name);
  }
  return chosen;
}

}  // namespace

std::vector<std::string> run_patterns() { return names(false); }
std::vector<std::string> segment_patterns() { return names(true); }

std::vector<int> random_lengths(const std::string& pattern, int size, std::uint64_t seed) {
  const Pattern* const found = std::find_if(std::begin(patterns), std::end(patterns),
                                            [&](const Pattern& p) { return p.name == pattern; });
  if (found == std::end(patterns)) throw test_util::Failure("there is no pattern " + pattern);
  std::vector<int> lengths;
  for (Progress at{test_util::Random(seed), size}; at.done < size; ++at.index) {
    lengths.push_back(std::min(found->next(at), size - at.done));
    at.done += std::max(lengths.back(), 1);
  }
  return lengths;
}

}  // namespace support
