// The histogram, beside cub::DeviceHistogram.

#include <cstddef>
#include <cstdint>
#include <cub/device/device_histogram.cuh>
#include <cub/version.cuh>
#include <string>
#include <type_traits>

#include "../data.cuh"
#include "../families.h"
#include "../forms.cuh"
#include "test_util/cases.h"
#include "warpbook/device/histogram.cuh"

namespace survey {
namespace {

// Each inner edge lies somewhere in the even bin of its number.
struct UnevenEdges {
  std::uint64_t bins;
  std::uint64_t width;
  double unit;

  __device__ double operator()(std::uint64_t edge) const {
    const std::uint64_t shift = edge % bins == 0 ? 0 : test_util::random_word(bins, edge) % width;
    return static_cast<double>(edge * width + shift) * unit;
  }
};

// Known defect 17.
void refuse_huge_scratch([[maybe_unused]] const CubCall& peer) {
#if CUB_VERSION < 300500
  std::size_t bytes = 0;
  WARPBOOK_CHECK(peer(nullptr, bytes));
  if (bytes >> 33U != 0) throw test_util::CannotRun("this CUB would write outside its scratch");
#endif
}

template <class T, Form Kind>
void set_up_histogram(Trial& trial) {
  using Level = std::common_type_t<T, int>;
  const Case& drawn = trial.drawn;
  const int bins = drawn.bins;
  // Floats are quarters in bins of width 1, so that CUB's rounding puts them in the right bin too.
  const int width = std::is_integral_v<T> ? drawn.bin_width : 4;
  const double unit = std::is_integral_v<T> ? 1 : 0.25;
  const auto high = static_cast<Level>(unit * bins * width);
  const auto values = input_as<Kind>(make_binned_values<T>(trial, width, unit));
  const Level* const edges = trial.tabulate<Level>(
      bins + 1, UnevenEdges{static_cast<unsigned>(bins), static_cast<unsigned>(width), unit});

  const Outputs<unsigned> counts(trial, bins);
  const auto count_in = [&](auto given) {
    trial.set_ours(warpbook::histogram_scratch_bytes(bins), [=, count = count_as<Kind>(trial)](
                                                                auto&&... scratch) {
      return warpbook::histogram(values, count, given, counts.ours, nullptr, scratch...);
    });
  };
  drawn.has_edges ? count_in(warpbook::EdgeBins(edges, bins))
                  : count_in(warpbook::EvenBins(bins, 0, high));

  trial.add_peer("DeviceHistogram", [=, &trial](void* scratch, std::size_t& bytes) {
    const int count = trial.drawn.size;
    if (trial.drawn.has_edges) {
      return cub::DeviceHistogram::HistogramRange(scratch, bytes, values, counts.peers, bins + 1,
                                                  edges, count, trial.stream);
    }
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, values, counts.peers, bins + 1,
                                               Level{0}, high, count, trial.stream);
  });
  refuse_huge_scratch(trial.peers.front().call);
  check_by_first_peer(trial, counts);
}

template <class T, Form Kind = Form::pointer>
Variant histogram(const std::string& type) {
  const unsigned fields = Field::distribution | Field::bins;
  return variant_of<Kind, T>("histogram", type,
                             std::is_integral_v<T> ? fields | Field::bin_width : fields,
                             set_up_histogram<T, Kind>);
}

}  // namespace

Variants histogram_variants() {
  return {histogram<std::int32_t>("i32"), histogram<float>("f32"),
          histogram<std::uint8_t, Form::device_count>("u8")};
}

}  // namespace survey
