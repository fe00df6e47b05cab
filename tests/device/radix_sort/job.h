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
#include "support/suite.h"
#include "test_util.h"

namespace sort_test {

// Items of any width, between two guards. `offset` items shift it off cudaMalloc's alignment.
class GuardedArray {
 public:
  GuardedArray(std::size_t count, int item_bytes, int offset)
      : item_bytes_(item_bytes),
        start_(start_of(item_bytes, offset)),
        memory_(start_ + count * item_bytes + guard_bytes) {}

  [[nodiscard]] void* data() const { return memory_.data() + start_; }

  void write(const Words& items) { memory_.copy_from(image_of(items)); }

  void expect(const std::string& what, const Words& items) const {
    const std::vector<std::uint8_t> actual = memory_.to_host();
    if (actual == image_of(items)) return;
    Words found = items;
    for (std::size_t i = 0; i < items.size(); ++i) {
      std::memcpy(&found[i], &actual[start_ + i * item_bytes_], item_bytes_);
    }
    test_util::expect_equal(what, found, items);
    throw test_util::Failure(what + ": memory beside the array was written");
  }

 private:
  static constexpr std::size_t guard_bytes = 256;

  static std::size_t start_of(std::size_t item_bytes, int offset) {
    return guard_bytes + offset * item_bytes;
  }

  [[nodiscard]] std::vector<std::uint8_t> image_of(const Words& items) const {
    std::vector<std::uint8_t> image(memory_.size(), 0xA5);
    for (std::size_t i = 0; i < items.size(); ++i) {
      std::memcpy(&image[start_ + i * item_bytes_], &items[i], item_bytes_);
    }
    return image;
  }

  std::size_t item_bytes_;
  std::size_t start_;
  test_util::DeviceBuffer<std::uint8_t> memory_;
};

class Job {
 public:
  Job(Sorter sorter, const Words& keys, int offset = 0)
      : sorter_(std::move(sorter)),
        keys_(keys.size(), sorter_.key_bytes, offset),
        values_(keys.size(), sorter_.value_bytes, offset),
        sorted_keys_(keys.size(), sorter_.key_bytes, 3 * offset),
        sorted_values_(keys.size(), sorter_.value_bytes, 2 * offset),
        scratch_bytes_(sorter_.scratch_bytes(keys.size())),
        scratch_(scratch_guard().size() + scratch_bytes_ + scratch_guard().size()) {
    for (std::uint8_t* const guard : scratch_guards()) {
      WARPBOOK_CHECK(cudaMemcpy(guard, scratch_guard().data(), scratch_guard().size(),
                                cudaMemcpyHostToDevice));
    }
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
    sorted_keys_.write({});
    sorted_values_.write({});
  }

  [[nodiscard]] Call call(const warpbook::SortBy& by, cudaStream_t stream = nullptr) const {
    return {keys_.data(),
            values_.data(),
            host_keys_.size(),
            sorted_keys_.data(),
            sorted_values_.data(),
            by,
            scratch_.data() + scratch_guard().size(),
            scratch_bytes_,
            stream};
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
    for (const std::uint8_t* const guard : scratch_guards()) {
      std::vector<std::uint8_t> found(scratch_guard().size());
      WARPBOOK_CHECK(cudaMemcpy(found.data(), guard, found.size(), cudaMemcpyDeviceToHost));
      test_util::expect_equal("memory beside the scratch" + of, found, scratch_guard());
    }
  }

 private:
  // Leaves the scratch aligned to 8 bytes, as the contract asks, and to no more.
  static std::vector<std::uint8_t> scratch_guard() { return std::vector<std::uint8_t>(264, 0x5A); }

  [[nodiscard]] std::vector<std::uint8_t*> scratch_guards() const {
    return {scratch_.data(), scratch_.data() + scratch_guard().size() + scratch_bytes_};
  }

  Sorter sorter_;
  Words host_keys_;
  Words host_values_;
  GuardedArray keys_;
  GuardedArray values_;
  GuardedArray sorted_keys_;
  GuardedArray sorted_values_;
  std::size_t scratch_bytes_;
  test_util::DeviceBuffer<std::uint8_t> scratch_;
};

inline void check_sort(const Sorter& sorter, Tuning tuning, const std::string& input,
                       const Words& keys, const warpbook::SortBy& by = {}, int offset = 0) {
  const Job job(sorter, keys, offset);
  job.enqueue(tuning, by);
  job.verify(by, input);
}

}  // namespace sort_test
