// Writing a .stdout file anew from a program's output, with the old file's unordered blocks.
//
// The new lines are aligned with the old ones, as a diff aligns them. A line belongs in a block if
// it is like one that was there, so a block follows changed numbers, and may grow or shrink.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "expected_stdout.h"
#include "test_util/errors.h"
#include "test_util/lines.h"
#include "test_util/text.h"

namespace runner {
namespace detail {

// The line without its numbers, and without the spaces that pad them.
inline std::string shape_of(std::string line) {
  const auto is_of_number = [](unsigned char c) {
    return std::isdigit(c) != 0 || c == ' ' || c == '-' || c == '.';
  };
  line.erase(std::remove_if(line.begin(), line.end(), is_of_number), line.end());
  return line;
}

// What a line starts with, such as "thread": enough to know one whose words have changed.
inline std::string lead_of(const std::string& line) {
  const std::size_t start = std::min(line.find_first_not_of(' '), line.size());
  return shape_of(line.substr(0, line.find(' ', start)));
}

// A place in the old file that new lines may take. A gap lies between any two of the others.
struct Slot {
  enum class Kind : char { gap, line, block };
  Kind kind = Kind::gap;
  std::map<std::string, std::size_t> old_places;
  std::set<std::string> shapes;
  std::set<std::string> leads;
  bool is_reworded = false;  // No new line is like any of its own.

  // How well a line fits here. The alignment has the greatest total.
  [[nodiscard]] int fit(const std::string& line, const std::string& shape) const {
    if (kind == Kind::gap) return 0;
    const int bonus = kind == Kind::line ? 1 : 0;  // An ordered line stays ordered.
    if (old_places.count(line) != 0) return 5 + bonus;
    if (shapes.count(shape) != 0) return 3 + bonus;
    return is_reworded || (kind == Kind::block && leads.count(lead_of(line)) != 0) ? 1 + bonus : -1;
  }
};

inline std::vector<Slot> slots_of(const std::vector<ExpectedLine>& old,
                                  const std::set<std::string>& new_shapes) {
  std::vector<Slot> slots(1);
  for (std::size_t i = 0; i < old.size();) {
    Slot slot;
    slot.kind = old[i].is_unordered ? Slot::Kind::block : Slot::Kind::line;
    for (const std::size_t block = old[i].block; i < old.size() && old[i].block == block; ++i) {
      slot.old_places.emplace(old[i].text, i);
      slot.shapes.insert(shape_of(old[i].text));
      slot.leads.insert(lead_of(old[i].text));
    }
    slot.is_reworded =
        std::none_of(slot.shapes.begin(), slot.shapes.end(),
                     [&](const std::string& shape) { return new_shapes.count(shape) != 0; });
    slots.insert(slots.end(), {slot, Slot{}});
  }
  return slots;
}

// The lines that each slot takes.
inline std::vector<std::vector<std::string>> align(const std::vector<std::string>& lines,
                                                   const std::vector<Slot>& slots) {
  const std::size_t last = slots.size() - 1;
  const auto after_taking = [&](std::size_t slot) {
    return slots[slot].kind == Slot::Kind::line ? slot + 1 : slot;
  };
  // From the end: best[s] is the most that the remaining lines can score in slot s and later ones.
  std::vector<std::vector<bool>> takes(lines.size(), std::vector<bool>(slots.size()));
  std::vector<int> best(slots.size());
  for (std::size_t i = lines.size(); i-- > 0;) {
    const std::vector<int> without_it = best;
    const std::string shape = shape_of(lines[i]);
    for (std::size_t slot = slots.size(); slot-- > 0;) {
      const int total = slots[slot].fit(lines[i], shape) + without_it[after_taking(slot)];
      takes[i][slot] = slot == last || total >= best[slot + 1];
      best[slot] = takes[i][slot] ? total : best[slot + 1];
    }
  }

  std::vector<std::vector<std::string>> taken(slots.size());
  for (std::size_t i = 0, slot = 0; i < lines.size(); ++i, slot = after_taking(slot)) {
    while (!takes[i][slot]) ++slot;
    taken[slot].push_back(lines[i]);
  }
  return taken;
}

inline std::string written(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    text += (test_util::detail::starts_with(line, "@@") ? "@@ line " : "") + line + '\n';
  }
  return text;
}

// Old lines keep their order and new ones follow, sorted, so that the file changes little.
inline std::string written_as_block(std::vector<std::string> lines, const Slot& block) {
  const auto rank = [&](const std::string& line) {
    const auto old = block.old_places.find(line);
    const std::size_t place = old != block.old_places.end() ? old->second : std::string::npos;
    return std::tuple(place, line.size(), std::string_view(line));
  };
  std::sort(lines.begin(), lines.end(), [&](const std::string& left, const std::string& right) {
    return rank(left) < rank(right);
  });
  return lines.empty() ? "" : "@@ unordered\n" + written(lines) + "@@ end\n";
}

inline std::string written_with_blocks(const std::vector<std::string>& lines,
                                       const std::vector<ExpectedLine>& old) {
  constexpr std::size_t most_pairs = 100'000'000;
  std::set<std::string> shapes;
  for (const std::string& line : lines) shapes.insert(shape_of(line));
  const std::vector<Slot> slots = slots_of(old, shapes);
  if (lines.size() * (slots.size() / 2) > most_pairs) {
    throw test_util::Failure(
        test_util::concat("--update cannot align ", lines.size(), " lines with ", slots.size() / 2,
                          " blocks and ordered lines: their product may be at most ", most_pairs));
  }
  const auto taken = align(lines, slots);
  std::string text;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    text += slots[i].kind == Slot::Kind::block ? written_as_block(taken[i], slots[i])
                                               : written(taken[i]);
  }
  return text;
}

}  // namespace detail

// The text of a .stdout file that `output` matches.
inline std::string rewrite_expected(std::string_view output, const std::vector<ExpectedLine>& old) {
  const std::vector<std::string> lines = test_util::split_lines(output);
  const bool has_blocks = std::any_of(old.begin(), old.end(),
                                      [](const ExpectedLine& line) { return line.is_unordered; });
  std::string text = has_blocks ? detail::written_with_blocks(lines, old) : detail::written(lines);
  if (output.find('\0') != std::string_view::npos ||
      !describe_difference(output, parse_expected(text, "the new file")).empty()) {
    throw test_util::Failure(
        "a .stdout file cannot hold this output: it has a NUL byte, a byte order mark, or a CR at "
        "a line's end");
  }
  return text;
}

}  // namespace runner
