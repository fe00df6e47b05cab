// The two ways to give a histogram its bins. A bin includes its lower edge. Only the last includes
// its upper edge too, as in NumPy and PyTorch.
#pragma once

#include <cstdint>

namespace warpbook {

// With `excluded`, every bin is half-open, as in CUB: a value on the last edge counts as above.
enum class LastEdge : std::uint8_t { included, excluded };

// `count` bins of equal width, from `low` up to `high`. A long double holds every 64-bit integer
// and every double exactly. So the bounds can span any type: 0 and 0x1p64 for std::uint64_t.
class EvenBins {
 public:
  template <class Low, class High>
  constexpr EvenBins(std::uint64_t count, Low low, High high,
                     LastEdge last_edge = LastEdge::included)
      : count_(count),
        low_(static_cast<long double>(low)),
        high_(static_cast<long double>(high)),
        last_edge_(last_edge) {}

  [[nodiscard]] constexpr std::uint64_t count() const { return count_; }
  [[nodiscard]] constexpr long double low() const { return low_; }
  [[nodiscard]] constexpr long double high() const { return high_; }
  [[nodiscard]] constexpr LastEdge last_edge() const { return last_edge_; }

 private:
  std::uint64_t count_;
  long double low_;
  long double high_;
  LastEdge last_edge_;
};

// Bin b is from edges[b] up to edges[b + 1]. The edges are in device memory, are one more than the
// bins, and never decrease. Their type is any that values can have, or __int128.
//
// The host cannot check edges. Bad ones may give wrong counts, but never a hang or an access
// outside the arrays.
template <class Edge>
class EdgeBins {
 public:
  constexpr EdgeBins(const Edge* edges, std::uint64_t count,
                     LastEdge last_edge = LastEdge::included)
      : edges_(edges), count_(count), last_edge_(last_edge) {}

  [[nodiscard]] constexpr const Edge* edges() const { return edges_; }
  [[nodiscard]] constexpr std::uint64_t count() const { return count_; }
  [[nodiscard]] constexpr LastEdge last_edge() const { return last_edge_; }

 private:
  const Edge* edges_;
  std::uint64_t count_;
  LastEdge last_edge_;
};

inline constexpr std::uint64_t most_bins = 1 << 24;

// The values that fall in no bin.
template <class Counter>
struct Unbinned {
  Counter below;
  Counter above;
  Counter nans;
};

}  // namespace warpbook
