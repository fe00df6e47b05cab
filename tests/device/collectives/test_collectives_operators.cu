// Each of the standard operators on each arithmetic type, through CUB's reductions and its warp
// scan. CUB has a path of its own for most of the pairs: redux.sync, packed 16-bit instructions,
// three-way instructions, and shuffles written in PTX.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <cub/version.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/functional>
#include <cuda/std/functional>
#include <string>
#include <type_traits>
#include <vector>

#include "support/block.cuh"
#include "support/operators.h"
#include "support/trials.h"
#include "support/values.h"

using namespace support;

// CUB knows an operator by its type.
#if CUB_VERSION >= 200800
using Add = cuda::std::plus<>;
using Minimum = cuda::minimum<>;
using Maximum = cuda::maximum<>;
#else
using Add = cub::Sum;
using Minimum = cub::Min;
using Maximum = cub::Max;
#endif
using Multiply = cuda::std::multiplies<>;

constexpr int lanes = 32;
constexpr int items = 11;  // Enough to be packed in pairs, with one left over.
constexpr int tile = lanes * items;
constexpr int blocks = 2 * lanes;

// The results of each block. Block b's partial warp has b % 32 + 1 lanes.
enum Slot : std::uint8_t { of_tile, of_warp, of_partial_warp, running, slots = running + lanes };

template <class T, class Op>
__global__ void combine(const T* values, T* results) {
  using Block = cub::BlockReduce<T, lanes>;
  using Warp = cub::WarpReduce<T>;
  using Scan = cub::WarpScan<T>;
  __shared__ struct {
    typename Block::TempStorage block;
    typename Warp::TempStorage whole, partial;
    typename Scan::TempStorage scan;
  } storage;
  poison_storage(storage);
  results += blockIdx.x * slots;
  T own[items];
  for (int i = 0; i < items; ++i) own[i] = values[blockIdx.x * tile + i * lanes + threadIdx.x];

  const T total = Block(storage.block).Reduce(own, Op{});
  const T whole = Warp(storage.whole).Reduce(own[0], Op{});
  const T partial = Warp(storage.partial).Reduce(own[0], Op{}, blockIdx.x % lanes + 1);
  Scan(storage.scan).InclusiveScan(own[0], results[running + threadIdx.x], Op{});
  if (threadIdx.x == 0) {
    results[of_tile] = total;
    results[of_warp] = whole;
    results[of_partial_warp] = partial;
  }
}

// Values whose result is the same in any grouping, and depends on more than the first few.
template <class T, class Op>
T draw(Trial& trial) {
  const std::uint64_t bits = trial.random_bits();
  const std::uint64_t rare_bit = std::uint64_t{trial.random_below(32) == 0}
                                 << bits % (8 * sizeof(T));
  if constexpr (std::is_same_v<Op, Multiply>) {
    return T((bits % 2 == 0 ? 1.0F : -1.0F) * (trial.random_below(tile) == 0 ? 2.0F : 1.0F));
  } else if constexpr (is_float<T>) {
    return T(std::is_same_v<Op, Add> ? trial.random_below(3) - 1.0F
                                     : (trial.random_below(20001) - 10000) / 7.0F);
  } else if constexpr (std::is_same_v<Op, cuda::std::bit_and<>>) {
    return ~rare_bit;
  } else if constexpr (std::is_same_v<Op, cuda::std::bit_or<>>) {
    return rare_bit;
  } else {
    const bool could_overflow = std::is_same_v<Op, Add> && std::is_signed_v<T> && sizeof(T) >= 4;
    return static_cast<T>(bits) / (could_overflow ? tile : 1);
  }
}

// The host applies the operator as any other callable, with none of CUB's special paths.
template <class T, class Op>
void check(Trial& trial) {
  std::vector<T> values(blocks * tile);
  for (T& value : values) value = draw<T, Op>(trial);
  T* const results = trial.output<T>(blocks * slots);
  combine<T, Op><<<blocks, lanes>>>(trial.input(values), results);

  std::vector<T> expected;
  for (int block = 0; block < blocks; ++block) {
    std::vector<T> prefixes{values[block * tile]};
    for (int i = 1; i < tile; ++i) {
      prefixes.push_back(static_cast<T>(Op{}(prefixes.back(), values[block * tile + i])));
    }
    expected.insert(expected.end(),
                    {prefixes.back(), prefixes[lanes - 1], prefixes[block % lanes]});
    expected.insert(expected.end(), prefixes.begin(), prefixes.begin() + lanes);
  }
  trial.expect_equivalent("the tile's, the warp's, the partial warp's and the running results",
                          results, expected);
}

template <class T>
void add_type(Trials& all, const std::string& type) {
  const auto add = [&](const char* name, auto op) {
    all.add_case(type + '/' + name, {Setup::flat(blocks * tile)}, check<T, decltype(op)>);
  };
  add("plus", Add{});
  add("minimum", Minimum{});
  add("maximum", Maximum{});
  if constexpr (is_float<T>) {
    add("multiplies", Multiply{});
  } else {
    add("bit_and", cuda::std::bit_and<>{});
    add("bit_or", cuda::std::bit_or<>{});
    add("bit_xor", cuda::std::bit_xor<>{});
  }
}

int main(int argc, char** argv) {
  Trials all("Checks each standard operator on each arithmetic type, in CUB's collectives.");
  add_type<signed char>(all, "i8");
  add_type<unsigned char>(all, "u8");
  add_type<short>(all, "i16");
  add_type<unsigned short>(all, "u16");
  add_type<int>(all, "i32");
  add_type<unsigned>(all, "u32");
  add_type<long long>(all, "i64");  // CUB's PTX is for this type, and not for long.
  add_type<unsigned long long>(all, "u64");
  add_type<__half>(all, "f16");
  add_type<__nv_bfloat16>(all, "bf16");
  add_type<float>(all, "f32");
  add_type<double>(all, "f64");
  return all.run(argc, argv);
}
