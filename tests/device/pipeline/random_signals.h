// A pipeline's job that comes from a test, and not from flags.
#pragma once

#include <cstddef>
#include <cstdint>

#include "test_util/pipeline_job.h"

namespace pipeline_test {

inline test_util::PipelineJob random_job(std::size_t n, std::size_t batch, bool exclusive,
                                         std::uint64_t seed) {
  test_util::PipelineJob job;
  job.n = n;
  job.batch = batch;
  job.exclusive = exclusive;
  job.draw_signals(seed);
  return job;
}

}  // namespace pipeline_test
