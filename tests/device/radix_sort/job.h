// The device arrays of one sort, and the check of what a sort left in them.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "device/radix_sort/sorter.h"
#include "reference/radix_sort.h"
#include "support/guarded.h"
#include "support/suite.h"
#include "test_util.h"

namespace sort_test {

// Items of any width, packed on the device. `offset` items shift them off cudaMalloc's alignment.
class PackedItems {
 public:
  PackedItems(std::size_t count, std::size_t item_bytes, std::size_t offset)
      : item_bytes_(item_bytes), memory_(count * item_bytes, offset * item_bytes) {}

  [[nodiscard]] void* data() const { return memory_.data(); }

  void write(const Words& items) const { memory_.copy_from(packed(items)); }

  void poison() const { memory_.poison(); }

  void expect(const std::string& what, const Words& items) const {
    const std::vector<std::uint8_t> actual = memory_.to_host("the " + what);
    if (actual == packed(items)) return;
    Words found(actual.size() / item_bytes_);
    for (std::size_t i = 0; i < found.size(); ++i) {
      std::memcpy(&found[i], &actual[i * item_bytes_], item_bytes_);
    }
    test_util::expect_equal(what, found, items);
  }

 private:
  [[nodiscard]] std::vector<std::uint8_t> packed(const Words& items) const {
    std::vector<std::uint8_t> bytes(items.size() * item_bytes_);
    if (bytes.empty()) return bytes;  // The values of a sort of keys alone have no width.
    for (std::size_t i = 0; i < items.size(); ++i) {
      std::memcpy(&bytes[i * item_bytes_], &items[i], item_bytes_);
    }
    return bytes;
  }

  std::size_t item_bytes_;
  support::Guarded<std::uint8_t> memory_;
};

class Job {
 public:
  Job(Sorter sorter, const Words& keys, std::size_t offset = 0)
      : sorter_(std::move(sorter)),
        keys_(keys.size(), sorter_.key_bytes, offset),
        values_(keys.size(), sorter_.value_bytes, offset),
        sorted_keys_(keys.size(), sorter_.key_bytes, 3 * offset),
        sorted_values_(keys.size(), sorter_.value_bytes, 2 * offset),
        scratch_(support::guarded_scratch(sorter_.scratch_bytes(keys.size()))) {
    load(keys);
  }

  // New keys, as many as before. The scratch stays as the last sort left it.
  void load(const Words& keys) {
    host_keys_ = keys;
    host_values_.resize(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      host_keys_[i] &= ~std::uint64_t{0} >> (64 - sorter_.key_bits());
      host_values_[i] = sorter_.value_bytes == 8 ? i << 32U | (i ^ 0x55555555U) : i;
    }
    keys_.write(host_keys_);
    values_.write(host_values_);
    sorted_keys_.poison();
    sorted_values_.poison();
  }

  [[nodiscard]] Call call(const warpbook::SortBy& by, cudaStream_t stream = nullptr) const {
    return {keys_.data(),        values_.data(),        host_keys_.size(),
            sorted_keys_.data(), sorted_values_.data(), by,
            scratch_.data(),     scratch_.size(),       stream};
  }

  void enqueue(Tuning tuning, const warpbook::SortBy& by, cudaStream_t stream = nullptr) const {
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

  // Waits for the device first.
  void verify(const warpbook::SortBy& by, const std::string& input) const {
    support::finish_kernels();
    const bool descending = by.order == warpbook::SortOrder::descending;
    const int end_bit = by.end_bit.value_or(sorter_.key_bits());
    Words places(host_keys_.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
      places[i] = sorter_.place_in_type(host_keys_[i]);
    }
    const auto order = reference::order_by_bits(places, descending, by.begin_bit, end_bit);

    const std::string of = test_util::concat(" of ", places.size(), ' ', input, " keys, ",
                                             descending ? "descending" : "ascending", " by bits [",
                                             by.begin_bit, ", ", end_bit, ')');
    sorted_keys_.expect("sorted keys" + of, reference::bits_in_order(host_keys_, order));
    sorted_values_.expect("sorted values" + of, reference::bits_in_order(host_values_, order));
    keys_.expect("input keys" + of, host_keys_);
    values_.expect("input values" + of, host_values_);
    scratch_.expect_guards_unchanged("the scratch" + of);
  }

 private:
  Sorter sorter_;
  Words host_keys_;
  Words host_values_;
  PackedItems keys_;
  PackedItems values_;
  PackedItems sorted_keys_;
  PackedItems sorted_values_;
  support::GuardedBytes scratch_;
};

inline void check_sort(const Sorter& sorter, Tuning tuning, const std::string& input,
                       const Words& keys, const warpbook::SortBy& by = {}, std::size_t offset = 0) {
  const Job job(sorter, keys, offset);
  job.enqueue(tuning, by);
  job.verify(by, input);
}

}  // namespace sort_test
