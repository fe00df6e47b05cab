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

template <class Adapter, class Output = typename Adapter::Output>
__global__ void compare(const Output* found, int array, Job job, std::uint64_t results,
                        std::uint64_t items, std::uint8_t unwritten, unsigned long long* wrong) {
  unsigned long long own = 0;
  for (std::uint64_t i = blockIdx.x * threads + threadIdx.x; i < items;
       i += std::uint64_t{gridDim.x} * threads) {
    bool is_right = true;
    if (i < results) {
      is_right = found[i] == Adapter::output(job, array, i);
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

template <class Adapter>
cudaError_t enqueue(const Call& call) {
  const auto inputs = typed<typename Adapter::Input>(call.inputs);
  const auto outputs = typed<typename Adapter::Output>(call.outputs);
  if constexpr (takes_scratch<Adapter>) {
    const auto with = [&](auto count) {
      return call.workspace != nullptr
                 ? Adapter::enqueue(inputs.data(), count, outputs.data(), *call.workspace)
                 : Adapter::enqueue(inputs.data(), count, outputs.data(), call.scratch,
                                    call.scratch_bytes, call.stream);
    };
    return call.device_count ? with(*call.device_count) : with(call.count);
  } else {
    return Adapter::enqueue(inputs.data(), call.count, outputs.data(), call.stream);
  }
}

template <class Adapter, class Output = typename Adapter::Output>
std::uint64_t count_wrong(const void* output, int array, const Job& job, std::uint64_t items,
                          std::uint8_t unwritten) {
  const test_util::DeviceBuffer<unsigned long long> wrong(std::vector<unsigned long long>{0});
  const std::uint64_t results = Adapter::traits().has_one_result ? 1 : job.count;
  compare<Adapter><<<blocks_for(items), threads>>>(static_cast<const Output*>(output), array, job,
                                                   results, items, unwritten, wrong.data());
  support::finish_kernels();
  return wrong.to_host().front();
}

}  // namespace detail

// Adapters derive from it.
struct Adapter {
  static void prepare() {}
};

template <class Adapted>
void add_cases(support::Suite& suite, const std::string& name) {
  using Input = typename Adapted::Input;
  using Output = typename Adapted::Output;
  const auto fill = [](void* input, int array, const Job& job) {
    detail::fill<Adapted><<<detail::blocks_for(job.count), detail::threads>>>(
        static_cast<Input*>(input), array, job);
  };
  Subject subject{Adapted::traits(),
                  {sizeof(Input), alignof(Input)},
                  {sizeof(Output), alignof(Output)},
                  nullptr,
                  Adapted::prepare,
                  detail::enqueue<Adapted>,
                  fill,
                  detail::count_wrong<Adapted>};
  if constexpr (detail::takes_scratch<Adapted>) subject.scratch_bytes = Adapted::scratch_bytes;
  add_cases(suite, name, subject);
}

}  // namespace contract
