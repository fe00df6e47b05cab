// Copies an array to the GPU, computes on it and copies it back, in steps that overlap the three.
//
//   nvcc -O2 -arch=native -Icommon samples/ladders/streams/ladder_streams.cu -o ladder_streams

#include <algorithm>
#include <cstddef>
#include <iostream>
#include <string>
#include <vector>

#include "problem.cuh"

// The steps, in order. To add one, include its file here.
#include "1_pageable.cuh"
#include "2_pinned.cuh"
#include "3_chunks.cuh"

// All the rounds together are again of the form a x + b, so the host needs only one for each value.
std::vector<unsigned> compute_on_host(std::vector<unsigned> values) {
  const Rounds rounds;
  unsigned a = 1;
  unsigned b = 0;
  for (int round = 0; round < rounds.count; ++round) {
    a = rounds.a * a;
    b = rounds.a * b + rounds.b;
  }
  for (unsigned& x : values) x = a * x + b;
  return values;
}

// No overlap can beat the slowest of the three stages by itself.
test_util::Entrant slowest_stage(const Problem& problem) {
  const auto copy = [problem](void* to, const void* from) {
    WARPBOOK_CHECK(cudaMemcpyAsync(to, from, problem.count * sizeof(unsigned), cudaMemcpyDefault,
                                   problem.stream));
  };
  const auto alone = test_util::Entrant::sets_the_pace;
  const std::vector<test_util::Entrant> stages{
      {"the copy in alone", [=] { copy(problem.on_device, problem.pinned.in); }, alone},
      {"the kernel alone", [=] { compute(problem.on_device, problem.count, problem.stream); },
       alone},
      {"the copy out alone", [=] { copy(problem.pinned.out, problem.on_device); }, alone}};
  std::vector<double> times;
  times.reserve(stages.size());
  for (const test_util::Entrant& stage : stages) {
    times.push_back(test_util::median_microseconds(problem.stream, stage.launch, 3, 1));
  }
  return stages[std::max_element(times.begin(), times.end()) - times.begin()];
}

// On some hosts the two copies slow each other down, and that is then the real limit.
void print_time_of_both_copies(const Problem& problem) {
  const std::size_t bytes = problem.count * sizeof(unsigned);
  cudaStream_t other = problem.more_streams[0];
  const double time = test_util::median_microseconds(problem.stream, [&] {
    order(problem.stream, other, problem.event);
    WARPBOOK_CHECK(cudaMemcpyAsync(problem.on_device, problem.pinned.in, bytes, cudaMemcpyDefault,
                                   problem.stream));
    WARPBOOK_CHECK(
        cudaMemcpyAsync(problem.pinned.out, problem.on_device, bytes, cudaMemcpyDefault, other));
    order(other, problem.stream, problem.event);
  });
  std::cerr << "Both copies at once, with no kernel, take " << time << " us.\n";
}

int main(int argc, char** argv) {
  std::size_t count = 1U << 26U;
  test_util::Ladder<Problem> ladder(
      "Overlaps copies with a kernel in steps, each faster than the one before.");
  ladder.add_number("--size", count, "how many integers", 1, std::size_t{1} << 36U);

  return ladder.run(argc, argv, [&] {
    ladder.start("--size", count,
                 [&] { return test_util::MemoryBytes{4.0 * count, 20.0 * count}; });
    const std::vector<unsigned> in = test_util::random_values<unsigned>(count, ladder.seed());
    const std::vector<unsigned> expected = compute_on_host(in);
    std::vector<unsigned> out(count);
    const test_util::PinnedBuffer<unsigned> pinned_in(count);
    const test_util::PinnedBuffer<unsigned> pinned_out(count);
    std::copy(in.begin(), in.end(), pinned_in.data());
    test_util::DeviceBuffer<unsigned> on_device(count);
    const test_util::Stream more_streams[2];
    const test_util::Event event;
    const Problem problem{{in.data(), out.data()},
                          {pinned_in.data(), pinned_out.data()},
                          on_device.data(),
                          count,
                          ladder.stream(),
                          {more_streams[0], more_streams[1]},
                          event};

    const unsigned unwritten = ~expected[0];
    const auto poison = [&] {
      std::fill(out.begin(), out.end(), unwritten);
      std::fill_n(pinned_out.data(), count, unwritten);
      on_device.poison();
    };
    const auto verify = [&](const std::string& step) {
      for (const test_util::Stream& stream : more_streams) {
        test_util::expect(step + " makes problem.stream wait for all its work",
                          cudaStreamQuery(stream) == cudaSuccess);
      }
      const bool used_pinned = out[0] == unwritten;
      if (used_pinned) std::copy_n(pinned_out.data(), count, out.begin());
      test_util::expect_equal(step, out, expected);
    };
    const test_util::Entrant peer =
        ladder.is_timed() ? slowest_stage(problem) : test_util::Entrant{};
    ladder.climb(test_util::concat("a round trip of ", count, " integers"), problem,
                 test_util::Work::bytes(2.0 * on_device.bytes()), peer, {poison, verify});
    if (ladder.is_timed()) print_time_of_both_copies(problem);
  });
}
