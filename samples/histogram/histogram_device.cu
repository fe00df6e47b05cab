// Counts an array's values in even bins, or between given edges, with warpbook::histogram. The
// counts are those of numpy.histogram, except that the last edge is in no bin.
//
//   nvcc -arch=sm_75 -Icommon samples/histogram/histogram_device.cu -o histogram_device

#include <cuda_fp16.h>

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "reference/histogram.h"
#include "test_util.h"
#include "test_util/edges.h"
#include "test_util/npy.h"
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
                                      const test_util::Edges& given) {
  const test_util::DeviceBuffer<Edge> edges(
      std::vector<Edge>(given.values.begin(), given.values.end()));
  return count_on_device(values, warpbook::EdgeBins(edges.data(), edges.size() - 1));
}

// A double holds any edge well enough, unless both it and the values are 64-bit integers.
template <class Value>
reference::Histogram count_between(const std::vector<Value>& values,
                                   const test_util::Edges& edges) {
  if constexpr (std::is_integral_v<Value> && sizeof(Value) == 8) {
    if (edges.are_integers) return count_between_as<__int128_t>(values, edges);
  }
  return count_between_as<double>(values, edges);
}

struct Settings {
  std::size_t bins = 10;
  std::optional<long double> low;
  std::optional<long double> high;
  std::string input;
  std::string edges;
  std::string output;
};

void check_and_save(const reference::Histogram& found, const reference::Histogram& expected,
                    const std::string& output) {
  test_util::expect_equal("counts", found.counts, expected.counts);
  test_util::expect_equal<Count>("values below, above and NaN",
                                 {found.below, found.above, found.nans},
                                 {expected.below, expected.above, expected.nans});
  std::cout << test_util::first_few(test_util::concat(found.counts.size(), " bins"), found.counts)
            << "in no bin: " << found.below << " below, " << found.above
            << " at or above the last edge, " << found.nans << " NaN\n";
  if (!output.empty()) test_util::save_npy(output, {found.counts.size()}, found.counts);
}

template <class Value>
void count_and_check(const test_util::Program& program, const Settings& settings,
                     const std::vector<Value>& values) {
  if (!settings.edges.empty()) {
    const test_util::Edges edges = test_util::load_edges(settings.edges);
    test_util::select_device(program);
    check_and_save(count_between(values, edges), reference::histogram(values, edges.values),
                   settings.output);
    return;
  }
  const warpbook::EvenBins bins(settings.bins, settings.low.value_or(-1),
                                settings.high.value_or(1));
  if (bins.low() >= bins.high()) throw test_util::UsageError("--low must be less than --high");
  if (!warpbook::can_bin<Value>(bins)) {
    throw test_util::UsageError(std::is_integral_v<Value>
                                    ? "--low and --high have too many digits between them to bin "
                                      "integers exactly; round them"
                                    : "a float64 cannot hold the edges of these bins; give fewer "
                                      "--bins, or another --low and --high");
  }
  test_util::select_device(program);
  check_and_save(count_on_device(values, bins),
                 reference::histogram(values, bins.count(), bins.low(), bins.high()),
                 settings.output);
}

int main(int argc, char** argv) {
  Settings settings;
  std::size_t size = 1000003;
  std::uint64_t seed = 1;
  test_util::Program program("Counts an array's values in bins with warpbook::histogram.");
  program.add_number("--size", size, "how many random floats, from -1 to 1");
  program.add_seed(seed);
  program.add_text("--input", settings.input, "a .npy of integers or floats, of any shape", "FILE");
  program.add_number("--bins", settings.bins, "how many even bins", 1, warpbook::most_bins);
  program.add_real("--low", settings.low, "where the first starts (without --input, default -1)");
  program.add_real("--high", settings.high, "where the last ends (without --input, default 1)");
  program.add_text("--edges", settings.edges, "or else a .npy of the bins' edges", "FILE");
  program.add_text("--output", settings.output, "save the counts as .npy, in int64", "FILE");
  program.add_conflict("--input", {"--size", "--seed"});
  program.add_conflict("--edges", {"--bins", "--low", "--high"});

  return program.run(argc, argv, [&] {
    test_util::check_output_path(settings.output, {settings.input, settings.edges});
    if (settings.input.empty()) {
      test_util::require_host_memory(test_util::bytes_of<float>(size));
      count_and_check(program, settings, test_util::random_values<float>(size, seed));
      return;
    }
    if (settings.edges.empty() && !(settings.low && settings.high)) {
      throw test_util::UsageError("--input needs both --low and --high, or else --edges");
    }
    test_util::visit_npy<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                         std::uint32_t, std::int64_t, std::uint64_t, __half, float, double>(
        settings.input,
        [&](const auto& array) { count_and_check(program, settings, array.values); },
        test_util::Empty::allowed);
  });
}
