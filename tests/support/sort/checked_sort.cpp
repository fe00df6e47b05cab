#include "support/sort/checked_sort.h"

#include <algorithm>
#include <utility>

#include "reference/radix_sort.h"
#include "support/suite.h"
#include "test_util.h"

namespace sort_test {

CheckedSort::CheckedSort(Sorter sorter, const Words& keys, Setup setup)
    : sorter_(std::move(sorter)),
      setup_(std::move(setup)),
      host_keys_(keys),
      keys_(keys.size(), sorter_.key_bytes, setup_.shift),
      values_(keys.size(), sorter_.value_bytes, setup_.shift),
      sorted_keys_(keys.size(), sorter_.key_bytes, 3 * setup_.shift),
      sorted_values_(keys.size(), sorter_.value_bytes, 2 * setup_.shift),
      offsets_(setup_.offsets.size(), setup_.division == Division::offsets_32 ? 4 : 8,
               setup_.shift),
      scratch_(support::guarded_scratch(sorter_.scratch_bytes(call_without_scratch({})))) {
  offsets_.write({setup_.offsets.begin(), setup_.offsets.end()});
  load(keys);
}

void CheckedSort::load(const Words& keys) {
  host_keys_ = keys;
  host_values_.resize(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    host_values_[i] = test_util::random_word(0, i);
  }
  keys_.write(host_keys_);
  values_.write(host_values_);
  const Words unwritten(keys.size(), PackedItems::unwritten());
  sorted_keys_.write(setup_.form == Form::in_place ? host_keys_ : unwritten);
  sorted_values_.write(setup_.form == Form::in_place ? host_values_ : unwritten);
}

Call CheckedSort::call(const warpbook::SortBy& by, cudaStream_t stream) const {
  Call whole = call_without_scratch(by);
  whole.scratch = scratch_.data();
  whole.scratch_bytes = scratch_.size();
  whole.stream = stream;
  return whole;
}

void CheckedSort::enqueue(Tuning tuning, const warpbook::SortBy& by, cudaStream_t stream) const {
  int device = 0;
  int shared_bytes = 0;
  WARPBOOK_CHECK(cudaGetDevice(&device));
  WARPBOOK_CHECK(
      cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  if (tuning == Tuning::large_tiles && shared_bytes < sorter_.large_shared_bytes) {
    throw support::CannotRun("a large tile does not fit in this GPU's shared memory");
  }
  WARPBOOK_CHECK(sorter_.sort(tuning, call(by, stream)));
}

void CheckedSort::verify(const warpbook::SortBy& by, const std::string& input) const {
  const bool descending = by.order == warpbook::SortOrder::descending;
  const int end_bit = by.end_bit.value_or(sorter_.key_bits());
  const std::size_t count = host_keys_.size();
  const std::vector<std::int64_t> whole{0, static_cast<std::int64_t>(count)};
  const auto& offsets = setup_.division == Division::none ? whole : setup_.offsets;

  Words keys(count, PackedItems::unwritten());
  Words values = keys;
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    const std::int64_t begin = offsets[s];
    Words ordered(host_keys_.begin() + begin, host_keys_.begin() + offsets[s + 1]);
    for (std::uint64_t& key : ordered) key = sorter_.ordered_bits(key);
    const auto order = reference::order_by_bits(ordered, descending, by.begin_bit, end_bit);
    for (std::size_t i = 0; i < order.size(); ++i) {
      keys[begin + i] = host_keys_[begin + order[i]];
      values[begin + i] = setup_.form == Form::argsort ? order[i] : host_values_[begin + order[i]];
    }
  }

  support::finish_kernels();
  const std::string of = test_util::concat(" of ", count, ' ', input, " keys, ",
                                           descending ? "descending" : "ascending", " by bits [",
                                           by.begin_bit, ", ", end_bit, ')');
  sorted_keys_.expect("sorted keys" + of, keys);
  sorted_values_.expect("sorted values" + of, values);
  expect_nothing_else_written(of);
}

void CheckedSort::expect_nothing_else_written(const std::string& of) const {
  support::finish_kernels();
  keys_.expect("input keys" + of, host_keys_);
  values_.expect("input values" + of, host_values_);
  sorted_keys_.expect_guards_unchanged("the sorted keys" + of);
  sorted_values_.expect_guards_unchanged("the sorted values" + of);
  scratch_.expect_guards_unchanged("the scratch" + of);
}

Call CheckedSort::call_without_scratch(const warpbook::SortBy& by) const {
  return {keys_.data(),
          values_.data(),
          host_keys_.size(),
          sorted_keys_.data(),
          sorted_values_.data(),
          by,
          nullptr,
          0,
          nullptr,
          setup_.form,
          setup_.lowest_digit_index,
          setup_.division,
          offsets_.data(),
          std::max<std::size_t>(setup_.offsets.size(), 1) - 1};
}

void check_sort(const Sorter& sorter, Tuning tuning, const std::string& input, const Words& keys,
                const warpbook::SortBy& by, const Setup& setup) {
  const CheckedSort job(sorter, keys, setup);
  job.enqueue(tuning, by);
  job.verify(by, input);
}

}  // namespace sort_test
