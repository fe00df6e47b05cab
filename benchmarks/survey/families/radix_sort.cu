// The sorts of one array, beside cub::DeviceRadixSort.

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include "../data.cuh"
#include "../families.h"
#include "../forms.cuh"
#include "../peers/sorts.cuh"
#include "../sorting.cuh"
#include "warpbook/device/radix_sort.cuh"

namespace survey {
namespace {

template <class T>
void copy(const Trial& trial, const T* from, T* to) {
  WARPBOOK_CHECK(cudaMemcpyAsync(to, from, trial.drawn.size * sizeof(T), cudaMemcpyDeviceToDevice,
                                 trial.stream));
}

template <class Key, Sorted What, class Count>
void set_our_sort(Trial& trial, const SortJob<Key, What>& job, Count count) {
  using Value = typename SortJob<Key, What>::Value;
  const Case& drawn = trial.drawn;
  const warpbook::SortBy by{
      drawn.is_descending ? warpbook::SortOrder::descending : warpbook::SortOrder::ascending,
      drawn.begin_bit, drawn.end_bit};
  const bool is_in_place = drawn.is_in_place;
  const std::size_t bytes =
      is_in_place ? warpbook::radix_sort_in_place_scratch_bytes<Key, Value>(drawn.bound)
                  : warpbook::radix_sort_scratch_bytes<Key, Value>(drawn.bound);
  trial.set_ours(bytes, [=](auto&&... scratch) {
    Key* const keys = job.sorted_keys.ours;
    if constexpr (What == Sorted::keys) {
      return is_in_place ? warpbook::radix_sort_keys_in_place(keys, count, by, scratch...)
                         : warpbook::radix_sort_keys(job.keys, count, keys, by, scratch...);
    } else if constexpr (What == Sorted::pairs) {
      Value* const values = job.sorted_values.ours;
      return is_in_place ? warpbook::radix_sort_pairs_in_place(keys, values, count, by, scratch...)
                         : warpbook::radix_sort_pairs(job.keys, job.values, count, keys, values, by,
                                                      scratch...);
    } else {
      return warpbook::radix_argsort(job.keys, count, keys, job.sorted_values.ours, by, scratch...);
    }
  });
}

template <class Key, Sorted What>
void set_up_sort(Trial& trial) {
  const Case& drawn = trial.drawn;
  const SortJob<Key, What> job(trial, bench::Indices{});
  if (drawn.has_device_count()) {
    set_our_sort(trial, job, count_as<Form::device_count>(trial));
  } else {
    set_our_sort(trial, job, drawn.size);
  }

  const SortBits bits{drawn.begin_bit, drawn.end_bit, drawn.is_descending};
  SortArrays<Key> arrays = job.for_peer(trial);
  trial.check = [job, reference = cub_radix_sort(arrays, bits), &trial] {
    trial.run(reference);
    job.expect_same(trial);
  };
  if (drawn.is_in_place) {
    trial.restore = [job, &trial] {
      copy(trial, job.keys, job.sorted_keys.ours);
      if (job.values != nullptr) copy(trial, job.values, job.sorted_values.ours);
    };
    // The peer too reads what was just restored, which may still be in the cache.
    arrays.keys = job.sorted_keys.ours;
    if (job.values != nullptr) arrays.values = job.sorted_values.ours;
  }
  trial.add_peer("DeviceRadixSort", cub_radix_sort(arrays, bits));
}

template <class Key, Sorted What>
Variant sort(const std::string& type) {
  const char* const calls[] = {"radix_sort_keys", "radix_sort_pairs", "radix_argsort"};
  // CUB's bits of a float are not ours: known defect 7.
  unsigned fields = Field::distribution | Field::sort_order | Field::either_count;
  fields |= std::is_integral_v<Key> ? Field::bit_range : Field::nans;
  if (What != Sorted::order) fields |= Field::in_place;
  return {calls[static_cast<int>(What)], type, sizeof(Key), fields, set_up_sort<Key, What>};
}

}  // namespace

Variants radix_sort_variants() {
  return {sort<std::uint32_t, Sorted::keys>("u32"), sort<float, Sorted::keys>("f32"),
          sort<std::uint64_t, Sorted::keys>("u64"), sort<std::uint32_t, Sorted::pairs>("u32_u32"),
          sort<float, Sorted::pairs>("f32_u32"),    sort<std::uint64_t, Sorted::pairs>("u64_u32"),
          sort<float, Sorted::order>("f32_u32"),    sort<std::uint64_t, Sorted::order>("u64_u32")};
}

}  // namespace survey
