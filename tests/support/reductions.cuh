// The reductions that the tests try. Each is exact, so any correct grouping gives the same result.
//
// One has the type of its values and of its result, an operator, the operator's identity, and a
// maker of random values, none of which is the identity.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <ostream>
#include <type_traits>
#include <vector>

#include "reference/reduce.h"
#include "support/affine.h"
#include "test_util.h"
#include "warpbook/operators.cuh"

namespace support {

// Whole numbers from 1 to Most, few enough bits for a floating-point sum to be exact.
template <class T, class Total = T, std::uint64_t Most = 100>
struct SumOf {
  using Value = T;
  using Result = Total;
  using Op = warpbook::Sum;
  static constexpr Result identity{};
  static Value make(test_util::Random& random) {
    return static_cast<Value>(1 + random.below(Most));
  }
};

// Integers of either sign, which wrap around.
template <class T, class Total>
struct SumOfAny : SumOf<T, Total> {
  static T make(test_util::Random& random) { return random.value<T>() | 1; }
};

inline std::ostream& operator<<(std::ostream& out, const Affine& map) {
  return out << map.scale << " x + " << map.shift;
}

struct Composition {
  using Value = Affine;
  using Result = Affine;
  using Op = Compose;
  static constexpr Result identity{1, 0};
  // An odd scale loses no bits, so the first value still shows after a thousand more.
  static Value make(test_util::Random& random) {
    const auto scale = random.value<std::uint32_t>() | 1U;
    return {scale, random.value<std::uint32_t>()};
  }
};

template <class Field, int Count>
struct Record {
  Field fields[Count];

  bool operator==(const Record& other) const {
    return std::equal(fields, fields + Count, other.fields);
  }
  friend std::ostream& operator<<(std::ostream& out, const Record& record) {
    for (const Field field : record.fields) out << '<' << +field << '>';
    return out;
  }
};

// Adds structs field by field, with wrap-around. Their sizes need not divide a word or a load.
template <class Field, int Count>
struct SumOfRecords {
  using Value = Record<Field, Count>;
  using Result = Value;
  struct Op {
    __host__ __device__ Value operator()(Value a, const Value& b) const {
      for (int i = 0; i < Count; ++i) a.fields[i] += b.fields[i];
      return a;
    }
  };
  static constexpr Result identity{};
  static Value make(test_util::Random& random) {
    Value record{};
    for (Field& field : record.fields) field = random.value<Field>();
    record.fields[0] |= 1U;
    return record;
  }
};

template <class Reduction>
std::vector<typename Reduction::Value> make_values(std::size_t count, std::uint64_t seed) {
  test_util::Random random(seed);
  std::vector<typename Reduction::Value> values(count);
  for (auto& value : values) value = Reduction::make(random);
  return values;
}

// Sums of up to 800,000 of these are exact in float. In 16 bits, a small one is lost beside 16.
template <class Float16>
std::vector<Float16> float16_terms(std::size_t count, std::uint64_t seed) {
  test_util::Random random(seed);
  std::vector<Float16> terms(count);
  for (Float16& term : terms) term = random.below(300) == 0 ? 16 : (1 + random.below(3)) / 256.0F;
  return terms;
}

// On the host, and not by warpbook::Sum, which is among the things under test.
template <class Reduction, class Result = typename Reduction::Result>
Result combine(const Result& total, const Result& value) {
  if constexpr (std::is_arithmetic_v<Result>) {
    return static_cast<Result>(total + value);
  } else {
    return typename Reduction::Op{}(total, value);
  }
}

// `count` is at least 1.
template <class Reduction, class Result = typename Reduction::Result>
Result reduce_on_host(const typename Reduction::Value* first, std::size_t count) {
  return reference::reduce<Result>(first, count, combine<Reduction>);
}

}  // namespace support
