// Sizing the FIFO that holds device printf's output until the host flushes it.
#pragma once

#include <cstddef>

namespace test_util {

// Enough for `calls` calls between two flushes, none printing more than `longest_text` bytes.
//
// CUDA does not document what a call costs, and the size of its text is no guide: on an H100, three
// short integers take 256 bytes. So this bound is generous, and whoever uses it counts the lines.
constexpr std::size_t printf_fifo_bytes(std::size_t calls, std::size_t longest_text) {
  return calls * (512 + 8 * longest_text);
}

}  // namespace test_util
