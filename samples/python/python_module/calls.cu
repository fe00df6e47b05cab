// Calls Warpbook's segmented sort and top-k on the rows of a matrix.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "calls.h"
#include "warpbook/device/segmented_sort.cuh"
#include "warpbook/device/top_k.cuh"

namespace {

template <class Key>
std::size_t scratch_bytes(const Job& job) {
  const warpbook::EqualRows rows(job.rows, job.length);
  return job.k ? warpbook::segmented_top_k_scratch_bytes<Key>(rows, *job.k)
               : warpbook::segmented_sort_scratch_bytes<Key, std::int64_t>(rows);
}

template <class Key>
cudaError_t enqueue(const Job& job, const Outputs& outputs, cudaStream_t stream) {
  const auto* const keys = static_cast<const Key*>(job.keys);
  const warpbook::EqualRows rows(job.rows, job.length);
  auto* const sorted = static_cast<Key*>(outputs.keys);
  auto* const indices = static_cast<std::int64_t*>(outputs.indices);
  if (job.k) {
    const auto which = job.descending ? warpbook::TopK::largest : warpbook::TopK::smallest;
    return warpbook::segmented_top_k(keys, rows, *job.k, sorted, indices, nullptr, which,
                                     outputs.scratch, outputs.scratch_bytes, stream);
  }
  const warpbook::SortBy by{job.descending ? warpbook::SortOrder::descending
                                           : warpbook::SortOrder::ascending};
  return warpbook::segmented_argsort(keys, rows, sorted, indices, by, outputs.scratch,
                                     outputs.scratch_bytes, stream);
}

template <class Key>
constexpr Calls calls_for{scratch_bytes<Key>, enqueue<Key>};

}  // namespace

// Add or remove types here. Each adds to the time that the module takes to compile.
const std::map<std::string, Calls>& calls_by_dtype() {
  static const std::map<std::string, Calls> calls{
      {"bfloat16", calls_for<__nv_bfloat16>}, {"float16", calls_for<__half>},
      {"float32", calls_for<float>},          {"float64", calls_for<double>},
      {"int32", calls_for<std::int32_t>},     {"int64", calls_for<std::int64_t>}};
  return calls;
}
