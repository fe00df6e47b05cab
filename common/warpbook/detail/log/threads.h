// Spreads the reader's work on a large log over the host's cores.
#pragma once

#include <algorithm>
#include <cstddef>
#include <future>
#include <memory>
#include <thread>

namespace warpbook::detail {

inline unsigned reader_threads() {
  return std::clamp(std::thread::hardware_concurrency(), 2U, 16U);
}

// Calls work(first, last) on slices of the range at once, and join(first, middle, last) on each two
// adjacent slices when they are done.
template <class T, class Work, class Join>
void in_parallel(T* first, T* last, Work work, Join join, unsigned threads = reader_threads()) {
  constexpr std::ptrdiff_t worth_a_thread = 1 << 18;
  if (threads < 2 || last - first < worth_a_thread) return work(first, last);
  T* const middle = first + (last - first) / 2;
  auto other_half = std::async([=] { in_parallel(first, middle, work, join, threads / 2); });
  in_parallel(middle, last, work, join, threads / 2);
  other_half.get();
  join(first, middle, last);
}

// A new page's first write costs more than all that the reader then does with it, so several
// threads make those writes.
template <class T>
std::unique_ptr<T[]> zeroed_array(std::size_t count) {
  std::unique_ptr<T[]> array(new T[count]);
  in_parallel(
      array.get(), array.get() + count, [](T* first, T* last) { std::fill(first, last, T{}); },
      [](T*, T*, T*) {});
  return array;
}

}  // namespace warpbook::detail
