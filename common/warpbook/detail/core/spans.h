// Checking the memory that a caller hands to a primitive, as far as addresses alone can tell.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

namespace warpbook::detail {

inline bool is_aligned(const void* pointer, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(pointer) % alignment == 0;
}

struct Span {
  static constexpr std::size_t too_long = std::size_t{1} << 60U;  // For any memory.

  const void* start = nullptr;
  std::size_t bytes = 0;
  std::size_t alignment = 1;

  [[nodiscard]] bool is_valid() const {
    return bytes == 0 || (start != nullptr && is_aligned(start, alignment) && bytes < too_long);
  }

  [[nodiscard]] bool overlaps(const Span& other) const {
    const auto mine = reinterpret_cast<std::uintptr_t>(start);
    const auto theirs = reinterpret_cast<std::uintptr_t>(other.start);
    return bytes > 0 && other.bytes > 0 && mine < theirs + other.bytes && theirs < mine + bytes;
  }

  // For an input that may be exactly the output. It is then checked as that output alone.
  [[nodiscard]] Span unless_same_as(const Span& output) const {
    return is_valid() && start == output.start && bytes == output.bytes ? Span{} : *this;
  }
};

// Nothing is known of the memory behind an iterator, so its span is empty.
template <class Iterator>
Span span_of([[maybe_unused]] const Iterator& start, [[maybe_unused]] std::uint64_t count) {
  if constexpr (std::is_pointer_v<Iterator>) {
    using T = std::remove_pointer_t<Iterator>;
    return {start, count < Span::too_long / sizeof(T) ? count * sizeof(T) : Span::too_long,
            alignof(T)};
  } else {
    return {};
  }
}

using Spans = std::initializer_list<Span>;

// Whether all are valid, and what is written overlaps nothing else.
inline bool are_usable(Spans read, Spans written) {
  bool usable = true;
  for (const Span& span : read) usable = usable && span.is_valid();
  for (const Span& span : written) {
    usable = usable && span.is_valid();
    for (const Span& other : read) usable = usable && !span.overlaps(other);
    for (const Span& other : written) usable = usable && (&other == &span || !span.overlaps(other));
  }
  return usable;
}

}  // namespace warpbook::detail
