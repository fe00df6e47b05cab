// Makes a Subject from an adapter, which is a struct with:
//
//   Input, Output                   the types of the items
//   traits()
//   input(job, array, index)        on the device: an item of the input
//   output(job, array, index)       on the device: the right result
//   scratch_bytes(count)            unless it takes no scratch
//   enqueue(inputs, count, outputs, tail...)
//                                   the call. The count is an integer or a DeviceCount, and the
//                                   tail is scratch and a stream, a workspace, or only a stream.
//   prepare()                       if anything must be done first in a new CUDA context
//   results(job, array)             if an output may be shorter than the input: its length
//   Offset, offset(job, index)      for ragged segments, which are then what is counted. enqueue
//                                   is given the offsets before the count.
//   ResultCount                     if the call writes the first output's length. enqueue is given
//                                   the place for it after the outputs.
//   takes_device_count              false if the call takes scratch, but no DeviceCount
#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include "device/contract/subject.h"
#include "support/suite.h"
#include "test_util.h"

namespace contract {
namespace detail {

inline constexpr unsigned blocks = 1024;
inline constexpr unsigned threads = 256;

template <class Adapter>
__global__ void fill(typename Adapter::Input* items, int array, Job job) {
  for (std::uint64_t i = blockIdx.x * threads + threadIdx.x; i < job.count;
       i += std::uint64_t{gridDim.x} * threads) {
    items[i] = Adapter::input(job, array, i);
  }
}

template <class Adapter>
__global__ void fill_offsets(typename Adapter::Offset* offsets, Job job) {
  for (std::uint64_t i = blockIdx.x * threads + threadIdx.x; i <= job.count;
       i += std::uint64_t{gridDim.x} * threads) {
    offsets[i] = Adapter::offset(job, i);
  }
}

template <class Adapter, class Output = typename Adapter::Output>
__global__ void compare(const Output* found, int array, Job job, std::uint64_t results,
                        std::uint64_t items, bool held_input, std::uint8_t unwritten,
                        unsigned long long* wrong) {
  unsigned long long own = 0;
  for (std::uint64_t i = blockIdx.x * threads + threadIdx.x; i < items;
       i += std::uint64_t{gridDim.x} * threads) {
    bool is_right = true;
    if (i < results) {
      is_right = found[i] == Adapter::output(job, array, i);
    } else if (held_input && i < job.count) {
      if constexpr (std::is_same_v<typename Adapter::Input, Output>) {
        is_right = found[i] == Adapter::input(job, 0, i);
      }
    } else {
      const auto* const bytes = reinterpret_cast<const std::uint8_t*>(found + i);
      for (unsigned byte = 0; byte < sizeof(Output); ++byte) is_right &= bytes[byte] == unwritten;
    }
    own += is_right ? 0 : 1;
  }
  if (own > 0) atomicAdd(wrong, own);
}

inline unsigned blocks_for(std::uint64_t items) {
  return items / threads < blocks ? items / threads + 1 : blocks;
}

template <class T>
std::vector<T*> typed(const std::vector<void*>& arrays) {
  std::vector<T*> pointers(arrays.size());
  for (std::size_t i = 0; i < arrays.size(); ++i) pointers[i] = static_cast<T*>(arrays[i]);
  return pointers;
}

template <class Adapter, class = void>
inline constexpr bool takes_scratch = false;
template <class Adapter>
inline constexpr bool takes_scratch<Adapter, std::void_t<decltype(&Adapter::scratch_bytes)>> = true;

template <class T>
inline constexpr std::size_t size_or_zero = sizeof(T);
template <>
inline constexpr std::size_t size_or_zero<void> = 0;

template <class Adapter>
cudaError_t enqueue(const Call& call) {
  const auto inputs = typed<typename Adapter::Input>(call.inputs);
  const auto outputs = typed<typename Adapter::Output>(call.outputs);
  const auto with_tail = [&](auto count, auto&... tail) {
    using Offset = typename Adapter::Offset;
    using ResultCount = typename Adapter::ResultCount;
    if constexpr (!std::is_void_v<Offset>) {
      return Adapter::enqueue(inputs.data(), static_cast<const Offset*>(call.offsets), count,
                              outputs.data(), tail...);
    } else if constexpr (!std::is_void_v<ResultCount>) {
      return Adapter::enqueue(inputs.data(), count, outputs.data(),
                              static_cast<ResultCount*>(call.result_count), tail...);
    } else {
      return Adapter::enqueue(inputs.data(), count, outputs.data(), tail...);
    }
  };
  if constexpr (takes_scratch<Adapter>) {
    const auto with = [&](auto count) {
      return call.workspace != nullptr
                 ? with_tail(count, *call.workspace)
                 : with_tail(count, call.scratch, call.scratch_bytes, call.stream);
    };
    if constexpr (Adapter::takes_device_count) {
      if (call.device_count) return with(*call.device_count);
    }
    return with(call.count);
  } else {
    return with_tail(call.count, call.stream);
  }
}

template <class Adapter, class Output = typename Adapter::Output>
std::uint64_t count_wrong(const void* output, int array, const Job& job, std::uint64_t items,
                          bool held_input, std::uint8_t unwritten) {
  const test_util::DeviceBuffer<unsigned long long> wrong(std::vector<unsigned long long>{0});
  const std::uint64_t results = Adapter::traits().has_one_result ? 1 : Adapter::results(job, array);
  compare<Adapter><<<blocks_for(items), threads>>>(static_cast<const Output*>(output), array, job,
                                                   results, items, held_input, unwritten,
                                                   wrong.data());
  support::finish_kernels();
  return wrong.to_host().front();
}

}  // namespace detail

// Adapters derive from it.
struct Adapter {
  using Offset = void;
  using ResultCount = void;
  static constexpr bool takes_device_count = true;

  static void prepare() {}
  static std::uint64_t results(Job job, int /*array*/) { return job.count; }
};

template <class Adapted>
void add_cases(support::Suite& suite, const std::string& name) {
  using Input = typename Adapted::Input;
  using Output = typename Adapted::Output;
  using Offset = typename Adapted::Offset;
  const auto fill = [](void* input, int array, const Job& job) {
    detail::fill<Adapted><<<detail::blocks_for(job.count), detail::threads>>>(
        static_cast<Input*>(input), array, job);
  };
  Subject subject{Adapted::traits(),
                  {sizeof(Input), alignof(Input)},
                  {sizeof(Output), alignof(Output)},
                  detail::size_or_zero<Offset>,
                  detail::size_or_zero<typename Adapted::ResultCount>,
                  detail::takes_scratch<Adapted> && Adapted::takes_device_count,
                  nullptr,
                  Adapted::prepare,
                  detail::enqueue<Adapted>,
                  fill,
                  nullptr,
                  Adapted::results,
                  detail::count_wrong<Adapted>};
  if constexpr (detail::takes_scratch<Adapted>) subject.scratch_bytes = Adapted::scratch_bytes;
  if constexpr (!std::is_void_v<Offset>) {
    subject.fill_offsets = [](void* offsets, const Job& job) {
      detail::fill_offsets<Adapted>
          <<<detail::blocks_for(job.count), detail::threads>>>(static_cast<Offset*>(offsets), job);
    };
  }
  add_cases(suite, name, subject);
}

}  // namespace contract
