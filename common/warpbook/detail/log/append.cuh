// Adds a record to a log from a kernel.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cuda/atomic>

#include "warpbook/detail/log/layout.h"

namespace warpbook::detail {

struct LogFormat {
  std::uint64_t key;
  LogString text;
};

using LogCounter = cuda::atomic_ref<std::uint64_t, cuda::thread_scope_device>;

// Host memory must hold what was written before a later fault stops the kernel.
__device__ inline void flush(const LogBuffer& buffer) {
  if (buffer.is_on_host) __threadfence_system();
}

// The counter never moves back. So once one record does not fit no later one does, and the counter
// ends at the capacity that would have held them all.
//
// The compiler makes one atomic of a warp's when their size is a constant. Do not group lanes by
// hand: the wait in find_slot can split and join them where ptxas 13.0 takes __activemask() to be
// the same in all, and records then overlap.
__device__ inline std::uint64_t reserve(const LogBuffer& buffer, std::uint64_t units) {
  return LogCounter(buffer.header->reserved_units).fetch_add(units, cuda::memory_order_relaxed);
}

__device__ inline bool fits(const LogBuffer& buffer, std::uint64_t first, std::uint64_t units) {
  return first + units <= buffer.capacity && units <= log_max_units;
}

// A fault may stop this at any point. In host memory the size therefore lands first, so that the
// reader can step over the record, and the mark that it is whole lands last.
template <class... Stored>
__device__ __forceinline__ void commit(const LogBuffer& buffer, std::uint64_t first,
                                       RecordHead head, const Stored&... arguments) {
  uint4* const units = buffer.units() + first;
  if (buffer.is_on_host) {
    units->x = head.size;
    __threadfence_system();
  } else {
    head.size |= log_is_whole;
  }
  write_record(units, head, arguments...);
  if (buffer.is_on_host) {
    __threadfence_system();
    units->x = head.size | log_is_whole;
    __threadfence_system();
  }
}

__device__ __forceinline__ void define(const LogBuffer& buffer, std::uint64_t first,
                                       std::uint32_t slot, LogString text) {
  const auto units = static_cast<std::uint32_t>(record_units(text));
  if (!fits(buffer, first, units)) return;
  commit(buffer, first, {units | log_is_definition, slot, 0, 0}, text);
}

// Returns once the format's definition has its space, which is thus before any record that needs
// it. It waits only for a thread that is running, and that waits for nothing.
__device__ __forceinline__ std::uint32_t find_slot(const LogBuffer& buffer,
                                                   const LogFormat& format) {
  for (std::uint32_t probe = 0; probe < log_format_slots; ++probe) {
    const std::uint32_t slot = ((format.key >> 32U) + probe) % log_format_slots;
    LogCounter entry(buffer.header->slots[slot]);
    std::uint64_t seen = entry.load(cuda::memory_order_acquire);
    if (seen == 0 && entry.compare_exchange_strong(seen, format.key, cuda::memory_order_acquire)) {
      define(buffer, reserve(buffer, record_units(format.text)), slot, format.text);
      entry.store(format.key + 1, cuda::memory_order_release);
      return slot;
    }
    while (seen == format.key) seen = entry.load(cuda::memory_order_acquire);
    if (seen == format.key + 1) return slot;
  }
  return log_no_slot;
}

// Both indices count x fastest.
__device__ inline std::uint64_t own_thread_id() {
  const std::uint64_t block =
      (std::uint64_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  return block << log_thread_bits |
         ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
}

// Inlined by force, like the rest: under -rdc it could outgrow the kernel's registers.
template <class... Stored>
__device__ __forceinline__ void append(const LogBuffer& buffer, std::uint32_t tag,
                                       const LogFormat& format, const Stored&... arguments) {
  const std::uint32_t slot = find_slot(buffer, format);
  const std::uint64_t units = record_units(arguments...);
  std::uint64_t first = 0;
  if (slot != log_no_slot) {  // Two calls of reserve(), so that this one's size can be a constant.
    first = reserve(buffer, units);
  } else {
    const std::uint64_t definition = reserve(buffer, record_units(format.text) + units);
    first = definition + record_units(format.text);
    if (fits(buffer, first, units)) define(buffer, definition, slot, format.text);
  }

  if (fits(buffer, first, units)) {
    commit(buffer, first, {static_cast<std::uint32_t>(units), slot, tag, own_thread_id()},
           arguments...);
  } else {
    LogCounter(buffer.header->dropped).fetch_add(1, cuda::memory_order_relaxed);
    flush(buffer);
  }
}

}  // namespace warpbook::detail
