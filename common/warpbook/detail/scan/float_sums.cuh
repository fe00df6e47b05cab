// Running sums of floats that never fall at a positive value, and never change at a zero.
//
// A parallel scan adds values in groups, and groups in larger groups. Rounding is monotone, so the
// sums behave if two rules hold on every level:
//   a group adds its members one after another, so its total is exactly its last running sum;
//   a value takes its groups' prefixes one at a time, from the innermost out.
// The usual scan adds the prefixes to each other first, and then neighbours round differently.
#pragma once

#include <cuda_runtime.h>

#include <type_traits>

#include "warpbook/detail/core/accumulator.cuh"
#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail {

template <class Total, class Op, template <class> class... Plus>
inline constexpr bool is_plus_of =
    ((std::is_same_v<Op, Plus<void>> || std::is_same_v<Op, Plus<Total>>) || ...);

template <class Total, class Op>
inline constexpr bool sums_floats =
    std::is_floating_point_v<Total> &&
    (std::is_same_v<Op, Sum> || is_plus_of<Total, Op, cuda::std::plus, std::plus, thrust::plus>);

// Adding it changes no float. Adding +0 would change -0.
template <class T>
inline constexpr T empty_sum = -T{0};

// The prefixes of some values, the innermost first. The first Near are in registers. Any more are
// rare, and stay in shared memory.
template <class T, unsigned Near>
struct NestedPrefixes {
  T near[Near];
  const T* far = nullptr;
  unsigned far_count = 0;
  unsigned far_step = 1;

  template <unsigned Size>
  __device__ __forceinline__ void add_to(T (&values)[Size]) const {
    const auto add = [&](T prefix) {
#pragma unroll
      for (T& value : values) value = prefix + value;
    };
#pragma unroll
    for (const T prefix : near) add(prefix);
#pragma unroll 1
    for (unsigned i = 0; i < far_count * far_step; i += far_step) add(far[i]);
  }

  [[nodiscard]] __device__ __forceinline__ T added_to(T value) const {
    T one[] = {value};
    add_to(one);
    return one[0];
  }
};

// A chain of 32 additions would loosen the bound on the rounding error.
inline constexpr unsigned lane_group_size = 8;

// What a warp's earlier lanes add to a lane's values.
template <class T>
struct LanePrefixes {
  T in_group;
  T of_groups;

  [[nodiscard]] __device__ T added_to(T value) const { return of_groups + (in_group + value); }
};

// The whole warp calls it, with totals in its first Lanes lanes. A lane takes those from lane
// `first` on, which is the last before it that has a head.
template <unsigned Lanes = warp_threads, class T>
__device__ __forceinline__ LanePrefixes<T> sum_earlier_lanes(T own, unsigned first,
                                                             bool has_head = false) {
  constexpr unsigned group_size = lane_group_size;
  const unsigned group = own_lane() / group_size * group_size;
  LanePrefixes<T> prefixes{empty_sum<T>, empty_sum<T>};
#pragma unroll
  for (unsigned i = 0; i + 1 < Lanes && i + 1 < group_size; ++i) {
    const T total = detail::from_lane(own, group + i);
    if (group + i >= first && group + i < own_lane()) prefixes.in_group += total;
  }
  const T up_to_own = has_head ? own : prefixes.in_group + own;
#pragma unroll
  for (unsigned last = group_size - 1; last + 1 < Lanes; last += group_size) {
    const T total = detail::from_lane(up_to_own, last);
    if (last >= first && last < group) prefixes.of_groups += total;
  }
  return prefixes;
}

// That first lane, from the mask of the lanes that have a head.
__device__ inline unsigned last_head_before(unsigned heads) {
  return 31 - __clz((heads & ((1U << own_lane()) - 1)) | 1U);
}

}  // namespace warpbook::detail
