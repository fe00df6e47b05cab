// Makes a Sorter from a key type and a value type.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "reference/radix_sort.h"
#include "support/sort/sorter.h"
#include "warpbook/device/radix_sort.cuh"
#include "warpbook/device/segmented_sort.cuh"

namespace sort_test {

namespace sorting = warpbook::detail::sort;

// One policy for both sorts.
struct DefaultPolicy : warpbook::RadixSortPolicy {
  static constexpr std::size_t most_shared_bytes = warpbook::SegmentedSortPolicy::most_shared_bytes;
};

// These change only limits, so they share their base's kernels.
template <class Base>
struct MediumTiles : Base {
  static constexpr std::uint64_t most_to_merge = 0;
  static constexpr std::uint64_t fewest_large_tiles = ~std::uint64_t{0};
};

template <class Base>
struct LargeTiles : MediumTiles<Base> {
  static constexpr std::uint64_t most_pass_blocks =
      1;  // Or the tiles would shrink to fill the GPU.
  static constexpr std::uint64_t fewest_large_tiles = 1;
};

template <class Base>
struct TwoBlocks : MediumTiles<Base> {
  static constexpr std::uint64_t most_pass_blocks = 2;
};

template <class Base>
struct SmallGpu : Base {
  static constexpr std::size_t most_shared_bytes = 64 << 10;
};

// A Call's arrays, with their types.
template <class Key, class Value>
struct Typed {
  using Carried = sorting::ValueOrNone<Value>;
  using Index = std::conditional_t<sizeof(Carried) == 4, std::uint32_t, std::int64_t>;

  explicit Typed(const Call& call)
      : keys(static_cast<const Key*>(call.keys)),
        values(static_cast<const Carried*>(call.values)),
        sorted_keys(static_cast<Key*>(call.sorted_keys)),
        sorted_values(static_cast<Carried*>(call.sorted_values)),
        order(static_cast<Index*>(call.sorted_values)) {}

  const Key* keys;
  const Carried* values;
  Key* sorted_keys;
  Carried* sorted_values;
  Index* order;
};

// Only the internal call can be told which passes to make.
template <class Policy, class Key, class Value>
cudaError_t sort_from_digit(const Call& call, int lowest_digit_index) {
  const Typed<Key, Value> a(call);
  const auto sort = [&](const auto& arrays) {
    return sorting::check_and_sort_flat<Policy>(
        arrays, call.count, {call.scratch, call.scratch_bytes, call.stream}, lowest_digit_index);
  };
  if (call.form == Form::in_place) {
    return sort(sorting::in_place(call.by, a.sorted_keys, a.sorted_values));
  }
  if constexpr (sorting::can_be_index<sorting::ValueOrNone<Value>>) {
    if (call.form == Form::argsort) {
      return sort(sorting::argsort(a.keys, a.sorted_keys, a.order, call.by));
    }
  }
  return sort(sorting::copying(a.keys, a.values, a.sorted_keys, a.sorted_values, call.by));
}

template <class Policy, class Key, class Value, class... Tail>
cudaError_t sort_flat(const Call& call, Tail... tail) {
  if (call.lowest_digit_index) {
    return sort_from_digit<Policy, Key, Value>(call, *call.lowest_digit_index);
  }
  const Typed<Key, Value> a(call);
  const std::uint64_t count = call.count;
  if constexpr (std::is_void_v<Value>) {
    return call.form == Form::in_place
               ? warpbook::radix_sort_keys_in_place<Policy>(a.sorted_keys, count, tail...)
               : warpbook::radix_sort_keys<Policy>(a.keys, count, a.sorted_keys, tail...);
  } else {
    if constexpr (sorting::can_be_index<Value>) {
      if (call.form == Form::argsort) {
        return warpbook::radix_argsort<Policy>(a.keys, count, a.sorted_keys, a.order, tail...);
      }
    }
    return call.form == Form::in_place
               ? warpbook::radix_sort_pairs_in_place<Policy>(a.sorted_keys, a.sorted_values, count,
                                                             tail...)
               : warpbook::radix_sort_pairs<Policy>(a.keys, a.values, count, a.sorted_keys,
                                                    a.sorted_values, tail...);
  }
}

template <class Policy, class Key, class Value, class Segments, class... Tail>
cudaError_t sort_segments(const Call& call, const Segments& segments, Tail... tail) {
  const Typed<Key, Value> a(call);
  if constexpr (std::is_void_v<Value>) {
    return warpbook::segmented_sort_keys<Policy>(a.keys, segments, a.sorted_keys, tail...);
  } else {
    if constexpr (sorting::can_be_index<Value>) {
      if (call.form == Form::argsort) {
        return warpbook::segmented_argsort<Policy>(a.keys, segments, a.sorted_keys, a.order,
                                                   tail...);
      }
    }
    return warpbook::segmented_sort_pairs<Policy>(a.keys, a.values, segments, a.sorted_keys,
                                                  a.sorted_values, tail...);
  }
}

template <class Offset>
warpbook::RaggedSegments<Offset> ragged(const Call& call) {
  return {static_cast<const Offset*>(call.offsets), call.segments, call.count};
}

// Each Division has kernels of its own, so a sorter has only those that are listed.
template <class Policy, class Key, class Value, Division... Divisions>
cudaError_t sort_with(const Call& call) {
  cudaError_t status = cudaErrorNotSupported;
  const auto try_division = [&](auto listed, auto... tail) {
    constexpr Division division = decltype(listed)::value;
    if (call.division != division) return;
    if constexpr (division == Division::none) {
      status = sort_flat<Policy, Key, Value>(call, tail...);
    } else if constexpr (division == Division::rows) {
      const warpbook::EqualRows rows(call.segments,
                                     call.segments == 0 ? 0 : call.count / call.segments);
      status = sort_segments<Policy, Key, Value>(call, rows, tail...);
    } else {
      using Offset = std::conditional_t<division == Division::offsets_32, int, std::int64_t>;
      status = sort_segments<Policy, Key, Value>(call, ragged<Offset>(call), tail...);
    }
  };
  (try_division(std::integral_constant<Division, Divisions>{}, call.by, call.scratch,
                call.scratch_bytes, call.stream),
   ...);
  return status;
}

template <class Policy, class Key, class Value, Division... Divisions>
Sorter sorter_with(const std::string& name) {
  using Moved = sorting::ValueBits<sorting::ValueOrNone<Value>>;
  using Bits = warpbook::detail::Unsigned<sizeof(Key)>;
  using Order = warpbook::detail::OrderOf<Key>;
  using Tiles = sorting::PassTiles<Policy, Bits, Moved>;
  using Groups = sorting::ThreadGroups<Bits>;
  static_assert(
      sizeof(sorting::PassStorage<typename Tiles::Medium, Order, Moved>) <= 64 << 10 &&
          sizeof(sorting::TileSortStorage<typename Groups::Block, Bits, Moved>) <= 64 << 10,
      "These must fit on every GPU.");
  const auto scratch_bytes = [](const Call& call) {
    if (call.division != Division::none) {
      return warpbook::segmented_sort_scratch_bytes<Key, Value, Policy>(ragged<int>(call));
    }
    return call.form == Form::in_place
               ? warpbook::radix_sort_in_place_scratch_bytes<Key, Value, Policy>(call.count)
               : warpbook::radix_sort_scratch_bytes<Key, Value, Policy>(call.count);
  };
  const auto sort = [](Tuning tuning, const Call& call) {
    switch (tuning) {
      case Tuning::medium_tiles:
        return sort_with<MediumTiles<Policy>, Key, Value, Divisions...>(call);
      case Tuning::large_tiles:
        return sort_with<LargeTiles<Policy>, Key, Value, Divisions...>(call);
      case Tuning::two_blocks:
        return sort_with<TwoBlocks<Policy>, Key, Value, Divisions...>(call);
      case Tuning::small_gpu:
        return sort_with<SmallGpu<Policy>, Key, Value, Divisions...>(call);
      default:
        return sort_with<Policy, Key, Value, Divisions...>(call);
    }
  };
  const auto ordered_bits = [](std::uint64_t word) {
    Key key;
    std::memcpy(static_cast<void*>(&key), &word, sizeof(key));
    return reference::ordered_bits(key);
  };
  return {name,
          sizeof(Key),
          sorting::bytes_of<Moved>,
          sorting::SmallTile<Policy, Bits>::size,
          Tiles::Medium::size,
          Tiles::Large::size,
          sizeof(sorting::PassStorage<typename Tiles::Large, Order, Moved>),
          {sorting::longest_short_segment, Groups::Warp::size, Groups::TwoWarps::size,
           Groups::Block::size, Groups::Big::size, 4 * Groups::Big::size},
          scratch_bytes,
          sort,
          ordered_bits};
}

template <class Key, class Value = void>
Sorter sorter_of(const std::string& name) {
  return sorter_with<DefaultPolicy, Key, Value, Division::none, Division::offsets_64>(name);
}

// The values are a float and a struct, to show that only their size matters.
template <class Key>
void add_sorters(std::vector<Sorter>& sorters, const std::string& key) {
  sorters.push_back(sorter_of<Key>(key));
  sorters.push_back(sorter_of<Key, float>(key + "+4"));
  sorters.push_back(sorter_of<Key, int2>(key + "+8"));
}

}  // namespace sort_test
