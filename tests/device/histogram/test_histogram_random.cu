// warpbook::histogram equals the reference for seeded types, bins and values. Most values lie on an
// edge or next to one.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "device/histogram/checks.cuh"

namespace {

// The nearest T, or one up to `steps` away from it.
template <class T>
T near(long double number, int steps = 0) {
  if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    return static_cast<T>(
        std::clamp<long double>(std::round(number) + steps, Limits::min(), Limits::max()));
  } else {
    T value = static_cast<T>(static_cast<double>(number));
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(T));
    bits += steps;  // A step past zero or infinity gives a NaN, which is welcome.
    std::memcpy(static_cast<void*>(&value), &bits, sizeof(T));
    return value;
  }
}

template <class Value>
class Choices {
 public:
  explicit Choices(std::uint64_t seed) : random_(seed) {}

  // Each number of bits is as likely as another.
  std::uint64_t up_to_bits(int most) {
    const std::uint64_t least = std::uint64_t{1} << random_.below(most);
    return least + random_.below(least);
  }

  histogram_test::Way way() { return {random_.below(17), one_in(2), one_in(3)}; }

  warpbook::LastEdge last_edge() {
    return one_in(3) ? warpbook::LastEdge::excluded : warpbook::LastEdge::included;
  }

  // Whole or not, narrow or wide, and inside the type's range or past it.
  warpbook::EvenBins bins(int most_bits) {
    constexpr int bits =
        std::is_same_v<Value, __half> ? 14 : std::min<int>(8 * sizeof(Value) + 1, 64);
    for (;;) {
      const std::uint64_t count = up_to_bits(most_bits);
      long double low = (one_in(2) ? -1.0L : 1.0L) * (up_to_bits(bits) - 1);
      long double high = low + (one_in(4) ? count * up_to_bits(3) : up_to_bits(bits));
      if (one_in(3)) {
        const double divisor = one_in(2) ? 10 : 4;
        low = static_cast<double>(low) / divisor;
        high = static_cast<double>(high) / divisor;
      }
      const warpbook::EvenBins even(count, low, high, last_edge());
      if (warpbook::can_bin<Value>(even)) return even;
    }
  }

  // Sorted, and in a narrow type with repeats.
  template <class Edge>
  std::vector<Edge> edges(int most_bits) {
    const warpbook::EvenBins even = bins(most_bits);
    std::vector<Edge> edges(even.count() + 1);
    for (Edge& edge : edges) {
      edge =
          near<Edge>(even.low() + (even.high() - even.low()) * std::abs(random_.value<double>()));
    }
    std::sort(edges.begin(), edges.end());
    if (one_in(4)) edges.front() = near<Edge>(-INFINITY);
    if (one_in(4)) edges.back() = near<Edge>(INFINITY);
    return edges;
  }

  template <class EdgeAt>
  std::vector<Value> values(int most_bits, std::uint64_t bins, EdgeAt edge_at) {
    const bool is_skewed = one_in(2);
    std::vector<Value> values(up_to_bits(most_bits) + (one_in(2) ? 1 << (most_bits - 1) : -1));
    for (Value& value : values) {
      const std::uint64_t edge = (is_skewed ? up_to_bits(25) : random_.bits()) % (bins + 1);
      const long double number = edge_at(one_in(20) ? bins : edge);
      value = near<Value>(number, static_cast<int>(random_.below(3)) - 1);
      if (one_in(20)) value = near<Value>(one_in(2) ? INFINITY : -INFINITY);
      if (one_in(8)) {
        const std::uint64_t bits = random_.bits();
        std::memcpy(static_cast<void*>(&value), &bits, sizeof(Value));
      }
    }
    return values;
  }

 private:
  bool one_in(int chances) { return random_.below(chances) == 0; }

  test_util::Random random_;
};

template <class Value, class Edge>
void check_random_jobs(std::uint64_t seed, int jobs, int value_bits, int bin_bits) {
  Choices<Value> choose(seed);
  for (int job = 0; job < jobs; ++job) {
    const warpbook::EvenBins even = choose.bins(bin_bits);
    const auto even_edge = [&](std::uint64_t edge) {
      return even.low() + (even.high() - even.low()) * edge / even.count();
    };
    const std::vector<Value> values = choose.values(value_bits, even.count(), even_edge);
    histogram_test::check_even(values, even, choose.way());
    if (job % 2 == 1) continue;

    const std::vector<Edge> edges = choose.template edges<Edge>(bin_bits - 2);
    const std::vector<Value> near_edges = choose.values(
        value_bits, edges.size() - 1, [&](std::uint64_t edge) { return edges[edge]; });
    const warpbook::LastEdge last_edge = choose.last_edge();
    histogram_test::check_edges(near_edges, edges, last_edge, choose.way());
  }
}

template <class Value, class Edge>
void add_types(support::Suite& suite, const std::string& name) {
  suite.add(name + "/small", 1 << 13,
            [&] { check_random_jobs<Value, Edge>(suite.seed(), 8, 12, 19); });
  suite.add(name + "/large", 1 << 16,
            [&] { check_random_jobs<Value, Edge>(~suite.seed(), 50, 15, 21); });
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook::histogram on random types, bins and values.");
  add_types<std::int8_t, double>(suite, "i8_f64");
  add_types<std::uint8_t, std::int64_t>(suite, "u8_i64");
  add_types<std::int16_t, float>(suite, "i16_f32");
  add_types<std::uint16_t, std::uint16_t>(suite, "u16_u16");
  add_types<std::int32_t, double>(suite, "i32_f64");
  add_types<std::uint32_t, std::int64_t>(suite, "u32_i64");
  add_types<std::int64_t, std::uint64_t>(suite, "i64_u64");
  add_types<std::uint64_t, double>(suite, "u64_f64");
  add_types<__half, float>(suite, "f16_f32");
  add_types<__nv_bfloat16, std::int32_t>(suite, "bf16_i32");
  add_types<float, double>(suite, "f32_f64");
  add_types<double, std::int64_t>(suite, "f64_i64");
  return suite.run(argc, argv);
}
