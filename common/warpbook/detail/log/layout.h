// How a log lies in its buffer: a LogHeader, then records of whole 16-byte units.
//
// The buffer describes itself, so it can be read with no help from a GPU that has faulted. The
// first call with each format writes a record that defines it; later records name it by its slot.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace warpbook::detail {

inline constexpr unsigned log_unit_words = 4;
inline constexpr std::size_t log_unit_bytes = sizeof(uint4);
inline constexpr std::uint32_t log_format_slots = 1024;
// Stands for a slot when all are taken. Such a record comes right after its own definition.
inline constexpr std::uint32_t log_no_slot = log_format_slots;

// All zeros, like the rest of the buffer, in an empty log.
struct LogHeader {
  std::uint64_t reserved_units;  // By every call, so it goes on past a full buffer.
  std::uint64_t dropped;
  std::uint64_t padding[14];  // Keeps the atomics above off the lines that calls only read.
  // A format's key while its definition is being written, and then that key plus 1.
  std::uint64_t slots[log_format_slots];
};

struct LogBuffer {
  LogHeader* header = nullptr;
  std::uint64_t capacity = 0;  // In units, after the header.
  bool is_on_host = false;

  // Keeps it out of what a Log offers to users.
  template <class Log>
  __host__ __device__ static const LogBuffer& of(const Log& logger) {
    return logger.buffer_;
  }

  [[nodiscard]] __host__ __device__ uint4* units() const {
    return reinterpret_cast<uint4*>(header + 1);
  }
};

// The first 32-bit words of a record. Its arguments follow; a definition's is the format.
enum LogWord : std::uint8_t {
  log_size,
  log_slot,
  log_tag,
  log_thread_id,
  log_arguments = log_thread_id + 2
};

// The size word has these marks above the number of units.
inline constexpr std::uint32_t log_is_whole = 1U << 31U;
inline constexpr std::uint32_t log_is_definition = 1U << 30U;
inline constexpr std::uint32_t log_max_units = log_is_definition - 1;

// The thread's id is 64 bits: the block's linear index above the thread's.
inline constexpr unsigned log_thread_bits = 10;

// A string is stored as its length in bytes, then those bytes, padded to whole words.
struct LogString {
  const unsigned char* bytes;
  std::uint64_t size;
};

__host__ __device__ constexpr std::uint64_t words_of(std::uint32_t /*unused*/) { return 1; }
__host__ __device__ constexpr std::uint64_t words_of(std::uint64_t /*unused*/) { return 2; }
__host__ __device__ constexpr std::uint64_t words_of(LogString string) {
  return 2 + (string.size + 3) / 4;
}

template <class... Stored>
__host__ __device__ constexpr std::uint64_t record_units(const Stored&... arguments) {
  return ((log_arguments + log_unit_words - 1) + ... + words_of(arguments)) / log_unit_words;
}

// Gathers words, and stores them a unit at a time.
class RecordWriter {
 public:
  __host__ __device__ explicit RecordWriter(uint4* units) : next_(units) {}

  __host__ __device__ void put(std::uint32_t word) {
    unit_ = {unit_.y, unit_.z, unit_.w, word};
    if (++words_ % log_unit_words == 0) *next_++ = unit_;
  }

  __host__ __device__ void put(std::uint64_t value) {
    put(static_cast<std::uint32_t>(value));
    put(static_cast<std::uint32_t>(value >> 32U));
  }

  __host__ __device__ void put(LogString string) {
    put(string.size);
    for (std::uint64_t first = 0; first < string.size; first += 4) {
      std::uint32_t word = 0;
      for (unsigned i = 0; i < 4 && first + i < string.size; ++i) {
        word |= std::uint32_t{string.bytes[first + i]} << (8 * i);
      }
      put(word);
    }
  }

  __host__ __device__ void finish() {
    while (words_ % log_unit_words != 0) put(std::uint32_t{0});
  }

 private:
  uint4* next_;
  uint4 unit_{};
  unsigned words_ = 0;
};

struct RecordHead {
  std::uint32_t size;  // With its marks.
  std::uint32_t slot;
  std::uint32_t tag;
  std::uint64_t thread_id;
};

template <class... Stored>
__host__ __device__ __forceinline__ void write_record(uint4* units, const RecordHead& head,
                                                      const Stored&... arguments) {
  RecordWriter writer(units);
  writer.put(head.size);
  writer.put(head.slot);
  writer.put(head.tag);
  writer.put(head.thread_id);
  (writer.put(arguments), ...);
  writer.finish();
}

}  // namespace warpbook::detail
