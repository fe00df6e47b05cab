// Known defect 20: the form of BlockExchange::ScatterToStripedFlagged that works in place does not
// compile.

#include "support/known_defect.h"
#include "support/trials.h"
#include "support/values.h"

#ifdef COMPILER_REFUSES  // Defined by CMake if the kernel finds no overload to call.
void reproduce(support::Trial& /*trial*/) { support::report_defect(20, true); }
#else
#include <cub/block/block_exchange.cuh>

__global__ void reverse(int* tile) {
  using Exchange = cub::BlockExchange<int, 32, 1>;
  __shared__ Exchange::TempStorage storage;
  int items[] = {tile[threadIdx.x]};
  int ranks[] = {31 - static_cast<int>(threadIdx.x)};
  int is_valid[] = {1};
  Exchange(storage).ScatterToStripedFlagged(items, ranks, is_valid);
  tile[threadIdx.x] = items[0];
}

void reproduce(support::Trial& trial) {
  const std::vector<int> values = support::indices(32);
  int* const tile = trial.in_place(values);
  reverse<<<1, 32>>>(tile);
  trial.expect("the tile", tile, std::vector<int>(values.rbegin(), values.rend()));
  support::report_defect(20, false);
}
#endif

int main(int argc, char** argv) {
  support::Trials all("Reproduces known defect 20; docs/known-defects.md describes it.");
  all.add_case("scatter_in_place", {support::Setup::flat(0)}, reproduce);
  return all.run(argc, argv);
}
