// Makes a Sorter from a key type and a value type.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "device/radix_sort/sorter.h"
#include "reference/radix_sort.h"
#include "warpbook/device/radix_sort.cuh"

namespace sort_test {

// These change only limits, so they share their base's kernels.
template <class Base>
struct MediumTiles : Base {
  static constexpr std::uint64_t most_to_merge = 0;
  static constexpr std::uint64_t fewest_large_tiles = ~std::uint64_t{0};
};

template <class Base>
struct LargeTiles : MediumTiles<Base> {
  static constexpr std::uint64_t fewest_large_tiles = 1;
};

template <class Base>
struct TwoBlocks : MediumTiles<Base> {
  static constexpr std::uint64_t most_pass_blocks = 2;
};

template <class Policy, class Key, class Value>
cudaError_t sort_with(const Call& call) {
  const auto* const keys = static_cast<const Key*>(call.keys);
  auto* const sorted_keys = static_cast<Key*>(call.sorted_keys);
  if constexpr (std::is_void_v<Value>) {
    return warpbook::radix_sort_keys<Policy>(keys, call.count, sorted_keys, call.by, call.scratch,
                                             call.scratch_bytes, call.stream);
  } else {
    return warpbook::radix_sort_pairs<Policy>(keys, static_cast<const Value*>(call.values),
                                              call.count, sorted_keys,
                                              static_cast<Value*>(call.sorted_values), call.by,
                                              call.scratch, call.scratch_bytes, call.stream);
  }
}

template <class Key, class Value = void, class Policy = warpbook::RadixSortPolicy>
Sorter sorter_of(const std::string& name) {
  namespace detail = warpbook::detail::radix_sort;
  using Carried = std::conditional_t<std::is_void_v<Value>, detail::NoValue, Value>;
  using Bits = warpbook::detail::Unsigned<sizeof(Key)>;
  using Tiles = detail::Tiles<Policy, Bits, Carried>;
  using LargeStorage =
      detail::PassStorage<typename Tiles::Large, warpbook::detail::OrderOf<Key>, Carried>;
  const auto sort = [](Tuning tuning, const Call& call) {
    if (tuning == Tuning::medium_tiles) return sort_with<MediumTiles<Policy>, Key, Value>(call);
    if (tuning == Tuning::large_tiles) return sort_with<LargeTiles<Policy>, Key, Value>(call);
    if (tuning == Tuning::two_blocks) return sort_with<TwoBlocks<Policy>, Key, Value>(call);
    return sort_with<Policy, Key, Value>(call);
  };
  const auto place_in_type = [](std::uint64_t word) {
    Key key;
    std::memcpy(static_cast<void*>(&key), &word, sizeof(key));
    return reference::place_in_type(key);
  };
  return {name,
          sizeof(Key),
          std::is_void_v<Value> ? 0 : sizeof(Carried),
          Tiles::Small::size,
          Tiles::Medium::size,
          Tiles::Large::size,
          sizeof(LargeStorage),
          warpbook::radix_sort_scratch_bytes<Key, Value, Policy>,
          sort,
          place_in_type};
}

// The values are a float and a struct, to show that only their size matters.
template <class Key>
void add_sorters(std::vector<Sorter>& sorters, const std::string& key) {
  sorters.push_back(sorter_of<Key>(key));
  sorters.push_back(sorter_of<Key, float>(key + "+4"));
  sorters.push_back(sorter_of<Key, int2>(key + "+8"));
}

}  // namespace sort_test
