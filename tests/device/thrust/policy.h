// What Thrust's tests share. Each is compiled twice: by nvcc, and for the CPU back end.
#pragma once

#include <thrust/execution_policy.h>

#include <cstdint>
#include <string>

#include "reference/segmented.h"
#include "reference/select.h"
#include "support/operators.h"
#include "support/trials.h"
#include "support/values.h"

#ifndef WARPBOOK_NO_CUDA
#include "support/launches.h"
#endif

namespace thrust_test {

using namespace support;

#ifdef WARPBOOK_NO_CUDA
inline constexpr bool is_cpu_back_end = true;
#else
inline constexpr bool is_cpu_back_end = false;
#endif

// Stands in for a check. The defect's reproducer says whether it is still present.
inline Check avoiding_known_defect(int number) {
  return [=](Trial&) { cannot_run("known defect " + std::to_string(number)); };
}

// Ask for it once the trial's arrays are made, and not among the arguments that make them.
#ifdef WARPBOOK_NO_CUDA
inline auto policy(const Trial& /*trial*/) { return thrust::device; }
inline auto policy_without_wait(const Trial& /*trial*/) { return thrust::device; }
#else
inline auto policy(const Trial& trial) { return thrust::cuda::par.on(stream_for(trial)); }
inline auto policy_without_wait(const Trial& trial) {
  return thrust::cuda::par_nosync.on(stream_for(trial));
}
#endif

class Algorithms : public Trials {
 public:
  explicit Algorithms(const std::string& which)
      : Trials("Checks Thrust's " + which + " against references on the host.") {}

  // NAME/empty, small, many_tiles, tile_edges and behind_producer.
  void add(const std::string& name, const Check& check) {
    add_sizes(name, check);
    // Thrust waits for its stream, so its tiles cannot be found by a capture. These counts are
    // whole numbers of tiles for 128, 256 or 512 threads of up to 16 items, and for some others.
    std::vector<Setup> edges;
    for (const int tiles : {512 * 16 * 3, 512 * 2 * 45, 512 * 2 * 7 * 3, 512 * 11 * 3, 512 * 13}) {
      edges.insert(edges.end(), {Setup::flat(tiles), Setup::flat(tiles + 1)});
    }
    add_case(name + "/tile_edges", edges, check);
    // Twice, since loading a kernel at its first launch waits for every stream.
    const Setup late = Setup::flat(10007, 0, Launch::behind_producer);
    add_case(name + "/behind_producer", {late, late}, check);
  }
};

}  // namespace thrust_test
