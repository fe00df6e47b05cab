// What the radix sort promises besides the order and the contract of every primitive.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/sort/checked_sort.h"
#include "support/sort/key_patterns.h"
#include "support/sort/sorter.h"
#include "support/suite.h"
#include "test_util.h"

namespace {

using sort_test::Call;
using sort_test::CheckedSort;
using sort_test::random_keys;
using sort_test::Sorter;
using sort_test::Tuning;

// The plan is made on the GPU, so one graph must serve keys that need other passes.
void check_graph(const Sorter& sorter, Tuning tuning, std::size_t count, std::uint64_t seed) {
  CheckedSort job(sorter, random_keys(count, seed));
  const test_util::Stream stream;
  const auto graph = test_util::capture_graph(stream, [&] { job.enqueue(tuning, {}, stream); });
  for (const sort_test::Words& keys :
       {random_keys(count, seed), sort_test::low_entropy_keys(count, seed),
        sort_test::Words(count, 5), random_keys(count, seed + 1)}) {
    job.load(keys);
    WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
    job.verify({}, "replayed");
  }
}

const void* shifted(const void* pointer, int bytes) {
  return static_cast<const char*>(pointer) + bytes;
}

void check_refusals(const Sorter& sorter, std::uint64_t seed) {
  const CheckedSort job(sorter, random_keys(100, seed));
  job.enqueue(Tuning::usual, {});
  const auto expect_refused = [&](const std::string& what, auto spoil) {
    Call call = job.call({warpbook::SortOrder::descending});
    spoil(call);
    test_util::expect(what + " is refused",
                      sorter.sort(Tuning::usual, call) == cudaErrorInvalidValue);
  };
  expect_refused("a negative bit", [](Call& call) { call.by.begin_bit = -1; });
  expect_refused("a backward range", [](Call& call) { call.by = {call.by.order, 5, 4}; });
  expect_refused("a range past the key", [](Call& call) { call.by.end_bit = 65; });
  expect_refused("a misaligned value", [](Call& call) { call.values = shifted(call.values, 4); });
  expect_refused("no values", [](Call& call) { call.values = nullptr; });
  job.verify({}, "random");                            // Nothing of a refused sort ran.
  WARPBOOK_CHECK(sorter.sort(Tuning::usual, Call{}));  // No items need no memory.
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite(
      "Checks warpbook's radix sort on changing keys in a graph, and on bad ranges.");
  const Sorter sorter = sort_test::sorters_of_64_bits().back();  // The one with the most stages.
  const auto add_graph = [&](const std::string& path, Tuning tuning) {
    suite.add("graph/" + path, 12001,
              [&, tuning] { check_graph(sorter, tuning, 12001, suite.seed()); });
  };
  add_graph("merged", Tuning::usual);
  add_graph("medium_tiles", Tuning::medium_tiles);
  add_graph("large_tiles", Tuning::large_tiles);
  suite.add("refusals", [&] { check_refusals(sorter, suite.seed()); });
  return suite.run(argc, argv);
}
