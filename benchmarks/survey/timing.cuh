// The survey's two clocks: CUDA events with a cold cache, which see only the GPU's time, and the
// wall clock over a warm loop, which sees the host's too.
#pragma once

#include <cuda_runtime.h>

#include <string>
#include <vector>

#include "result.h"
#include "test_util.h"
#include "test_util/l2_evictor.cuh"
#include "trial.cuh"

namespace survey {

class Stopwatch {
 public:
  explicit Stopwatch(const cudaDeviceProp& device) : l2_(device) {}

  // Sets the result's times, with the fastest peer by each clock. Ours must have run before.
  void race(Trial& trial, Result& result) const;

  // Ours alone, by the cold clock.
  [[nodiscard]] double time_ours(const Trial& trial) const;

 private:
  struct Runner {
    std::string name;
    Work work;
    double estimate;  // Of one cold run.
  };
  using Clock = double (Stopwatch::*)(const Trial&, const Runner&) const;

  [[nodiscard]] double cold(const Trial& trial, const Runner& runner) const;
  [[nodiscard]] double warm(const Trial& trial, const Runner& runner) const;
  [[nodiscard]] std::vector<Runner> plausible_peers(Trial& trial) const;
  [[nodiscard]] const Runner& fastest(Clock clock, const Trial& trial,
                                      const std::vector<Runner>& peers) const;
  [[nodiscard]] Times alternate(Clock clock, const Trial& trial, const Runner& ours,
                                const Runner& peer, int rounds) const;

  test_util::L2Evictor l2_;
  test_util::Event start_;
  test_util::Event stop_;
};

}  // namespace survey
