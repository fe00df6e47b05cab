#include "device/cub/algorithms.h"

#include <string>
#include <vector>

#include "support/launches.h"
#include "support/values.h"

namespace cub_test {
namespace {

using support::Launch;
using support::Setup;

std::vector<Setup> around_edges(const support::Check& check) {
  std::vector<Setup> setups;
  for (const int edge : support::find_edges(check)) {
    for (const int count : {edge - 1, edge, edge + 1}) {
      if (count == 0) continue;
      setups.push_back(Setup::flat(count));
      setups.back().is_in_place = setups.size() % 2 == 0;
    }
  }
  return setups;
}

std::vector<Setup> with_and_without_gaps(const std::vector<int>& lengths) {
  std::vector<Setup> setups{Setup::segmented(lengths, 0), Setup::segmented(lengths, 3)};
  setups[1].is_in_place = true;
  return setups;
}

// A block's tile is a multiple of 128 items.
std::vector<int> lengths_around_tiles() {
  std::vector<int> lengths;
  for (int tile = 1024; tile <= 9216; tile += 128) {
    lengths.insert(lengths.end(), {tile, tile + 1});
  }
  return lengths;
}

// Past 500 segments, the segmented sort first parts them by length.
std::vector<int> among_many_tiny(std::vector<int> lengths) {
  for (int i = 0; i < 600; ++i) lengths.push_back(i % 5);
  return lengths;
}

}  // namespace

Algorithms::Algorithms(const std::string& classes)
    : Trials("Checks " + classes + " against references on the host.") {}

void Algorithms::add(const std::string& name, const support::Check& check) {
  add_sizes(name, check);
  add_case(name + "/tile_edges", support::largest_edge, [=] { return around_edges(check); }, check);
  add_case(name + "/graph", {Setup::flat(30011, 0, Launch::as_graph)}, check);
}

void Algorithms::add_segmented(const std::string& name, const support::Check& check) {
  add_case(name + "/no_segments", {Setup::segmented({}, 0)}, check);
  add_case(name + "/empty_segments", with_and_without_gaps(std::vector<int>(600, 0)), check);
  add_case(name + "/few_short", with_and_without_gaps({0, 1, 2, 0, 33, 300, 9001, 1}), check);
  add_case(name + "/many_short", with_and_without_gaps(support::indices(700)), check);
  add_case(name + "/long", {Setup::segmented(among_many_tiny(lengths_around_tiles()), 1)}, check);
  add_case(name + "/huge", with_and_without_gaps({0, 300007, 1}), check);
  // No more than 500 segments, because of known defect 18.
  add_case(name + "/graph", {Setup::segmented(support::indices(300), 0, Launch::as_graph)}, check);
}

void avoid_known_defect(int number) {
  support::cannot_run("known defect " + std::to_string(number));
}

}  // namespace cub_test
