// Counts an array's values in even bins, or between given edges, with warpbook::histogram. Floats
// fall where numpy.histogram puts a.astype(numpy.float64), so the last bin includes its upper edge.
// Integers are binned exactly, so they can differ from NumPy where it rounds an edge.
//
//   nvcc -arch=sm_75 -Icommon samples/histogram/histogram_device.cu -o histogram_device

#include <cuda_fp16.h>

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <optional>
#include <type_traits>
#include <vector>

#include "reference/histogram.h"
#include "test_util.h"
#include "test_util/data_program.h"
#include "test_util/edges.h"
#include "warpbook/device/histogram.cuh"

using Count = std::int64_t;

template <class Value, class Bins>
reference::Histogram count_on_device(const std::vector<Value>& host_values, const Bins& bins) {
  const test_util::DeviceBuffer<Value> values(host_values);
  const test_util::DeviceBuffer<Count> counts(bins.count());  // The call zeroes them itself.
  const test_util::DeviceBuffer<warpbook::Unbinned<Count>> unbinned(1);
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);

  WARPBOOK_CHECK(warpbook::histogram(values.data(), values.size(), bins, counts.data(),
                                     unbinned.data(), workspace));
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  const warpbook::Unbinned<Count> rest = unbinned.to_host().front();
  return {counts.to_host(), rest.below, rest.above, rest.nans};
}

// The edges are in device memory, and need not have the values' type.
template <class Edge, class Value>
reference::Histogram count_between_as(const std::vector<Value>& values,
                                      const test_util::Edges& given, warpbook::LastEdge last_edge) {
  const test_util::DeviceBuffer<Edge> edges(
      std::vector<Edge>(given.values.begin(), given.values.end()));
  return count_on_device(values, warpbook::EdgeBins(edges.data(), edges.size() - 1, last_edge));
}

// A double holds any edge well enough, unless both it and the values are 64-bit integers.
template <class Value>
reference::Histogram count_between(const std::vector<Value>& values, const test_util::Edges& edges,
                                   warpbook::LastEdge last_edge) {
  if constexpr (std::is_integral_v<Value> && sizeof(Value) == 8) {
    if (edges.are_integers) return count_between_as<__int128_t>(values, edges, last_edge);
  }
  return count_between_as<double>(values, edges, last_edge);
}

std::vector<Count> checked(const reference::Histogram& found,
                           const reference::Histogram& expected) {
  test_util::expect_equal("counts", found.counts, expected.counts);
  test_util::expect_equal<Count>("values below, above and NaN",
                                 {found.below, found.above, found.nans},
                                 {expected.below, expected.above, expected.nans});
  std::cout << test_util::first_few(test_util::concat(found.counts.size(), " bins"), found.counts)
            << "in no bin: " << found.below << " below, " << found.above << " above, " << found.nans
            << " NaN\n";
  return found.counts;
}

template <class Value>
void check_bins(const test_util::Input<Value>& /*input*/, const warpbook::EvenBins& bins) {
  if (bins.low() >= bins.high()) throw test_util::UsageError("--low must be less than --high");
  if (warpbook::can_bin<Value>(bins)) return;
  throw test_util::UsageError(
      std::is_integral_v<Value>
          ? "--low and --high have too many digits between them to bin integers exactly; round them"
          : "a float64 cannot hold the edges of these bins; give fewer --bins, or other bounds");
}

int main(int argc, char** argv) {
  std::size_t bins = 10;
  std::optional<long double> low;
  std::optional<long double> high;
  bool half_open = false;
  test_util::DataProgram program(
      "Counts an array's values in bins with warpbook::histogram.",
      {"how many random floats, from -1 to 1", "a .npy of integers or floats, of any shape"});
  program.add_number("--bins", bins, "how many even bins", 1, warpbook::most_bins);
  program.add_real("--low", low, "where the first starts (without --input, default -1)");
  program.add_real("--high", high, "where the last ends (without --input, default 1)");
  const auto& edges_path = program.add_input("--edges", "or else a .npy of the bins' edges");
  program.add_switch("--half-open", half_open,
                     "leave the last edge out of the last bin, as CUB does");
  const auto& output = program.add_output("--output", "save the counts as .npy, in int64");
  program.add_conflict("--edges", {"--bins", "--low", "--high"});

  const auto count = [&](auto& input) {
    const auto& values = input.values;
    const auto last_edge = half_open ? warpbook::LastEdge::excluded : warpbook::LastEdge::included;
    const auto rule = half_open ? reference::LastEdge::excluded : reference::LastEdge::included;
    std::vector<Count> counts;
    if (edges_path.empty()) {
      const warpbook::EvenBins even(bins, low.value_or(-1), high.value_or(1), last_edge);
      check_bins(input, even);
      program.start(input, test_util::memory_for::reduction);
      counts = checked(count_on_device(values, even),
                       reference::histogram(values, bins, even.low(), even.high(), rule));
    } else {
      const test_util::Edges edges = test_util::load_edges(edges_path, warpbook::most_bins);
      program.start(input, test_util::memory_for::reduction);
      counts = checked(count_between(values, edges, last_edge),
                       reference::histogram(values, edges.values, rule));
    }
    program.save(output, {counts.size()}, counts);
  };
  return program.run(argc, argv, [&] {
    if (program.given("--input") && edges_path.empty() && !(low && high)) {
      throw test_util::UsageError("--input needs both --low and --high, or else --edges");
    }
    program.with_input(test_util::AnyNumber{}, test_util::random_values<float>, count,
                       test_util::Empty::allowed);
  });
}
