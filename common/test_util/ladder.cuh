// Checks, times and prints the steps of a ladder. The checks go to stdout, and the times to stderr.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "test_util.h"
#include "test_util/architecture.cuh"
#include "test_util/device_compare.cuh"
#include "test_util/free_host_memory.h"
#include "test_util/l2_evictor.cuh"
#include "test_util/ladder_report.h"
#include "test_util/output_file.h"

namespace test_util {

// Defining a Step adds it to the ladder, after those defined before it. `launch` enqueues its work
// on problem.stream. The ladder checks for launch errors.
template <class Problem>
struct Step {
  using Launch = void (*)(const Problem&);

  Step(const char* step_name, Launch step_launch,
       Architecture step_needs = Architecture::sm_75) noexcept
      : name(step_name), launch(step_launch), needs(step_needs) {
    all().push_back(this);
  }

  static std::vector<const Step*>& all() {
    static std::vector<const Step*> steps;
    return steps;
  }

  const char* name;
  Launch launch;
  Architecture needs;
};

// A step with its arguments, or the peer that the steps are measured against.
struct Entrant {
  // A copy, for example, shows the speed limit but does not give the result.
  enum Role : std::uint8_t { solves_the_problem, sets_the_pace };

  std::string name;
  std::function<void()> launch;
  Role role = solves_the_problem;
  Architecture needs = Architecture::sm_75;
};

struct Checks {
  std::function<void()> poison;                         // The output and the scratch.
  std::function<void(const std::string& name)> verify;  // Throws unless the output is right.
};

struct MemoryBytes {
  double device;
  double host;
};

template <class Problem>
class Ladder : public Program {
 public:
  explicit Ladder(std::string description) : Program(std::move(description)) {
    for (const Step<Problem>* step : Step<Problem>::all()) choices_.emplace_back(step->name);
    add_seed(seed_);
    add_choice("--step", chosen_, "which step to run", choices_);
    add_number("--runs", runs_, "timed runs; with 0, each step runs once, for a profiler", 0, 9999);
    add_text("--json", json_path_, "save the times", "FILE");
  }

  // Call it first. If `flag` was not given, it halves `size` until the problem fits in memory.
  template <class Size>
  void start(const std::string& flag, Size& size, const std::function<MemoryBytes()>& memory) {
    check_usage();
    gpu_ = select_device(*this);
    WARPBOOK_CHECK(cudaStreamCreate(stream_.out()));
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    WARPBOOK_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
    const double timer_bytes = is_timed() ? L2Evictor::bytes(gpu_) : 0;
    const auto fits = [&] {  // With room for the libraries' own needs.
      return memory().device + timer_bytes < 0.8 * free_bytes &&
             memory().host < 0.8 * detail::free_host_memory();
    };
    const Size default_size = size;
    while (!given(flag) && size > 1 && !fits()) size /= 2;
    if (size == 1 && !fits()) size = default_size;  // Another flag asks for too much.
    if (size != default_size) {
      std::cerr << "Too little memory is free for the default, so " << flag << " is " << size
                << '\n';
    }
    require_memory(memory().device + timer_bytes, memory().host);
  }

  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  [[nodiscard]] const cudaDeviceProp& gpu() const { return gpu_; }
  [[nodiscard]] bool is_timed() const { return runs_ > 0; }

  // A blocking stream, so that work put on the default stream by mistake is timed too.
  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  void climb(const std::string& title, const Problem& problem, const Work& work,
             const Entrant& peer, const Checks& checks) const {
    std::cerr << title << '\n';
    const auto check = [&](const Entrant& entrant) {
      checks.poison();
      entrant.launch();
      WARPBOOK_CHECK(cudaGetLastError());
      WARPBOOK_CHECK(cudaStreamSynchronize(stream_));
      if (entrant.role == Entrant::solves_the_problem) checks.verify(entrant.name);
    };

    std::vector<Entrant> entrants;
    for (const Step<Problem>* step : Step<Problem>::all()) {
      if (chosen_ != "all" && chosen_ != step->name) continue;
      announce(*step);
      if (!can_run(step->name, step->needs)) continue;
      entrants.push_back({step->name, [&problem, step] { step->launch(problem); }});
      check(entrants.back());
    }
    if (entrants.empty()) throw Skip("no step can run here");
    if (!is_timed()) return;

    const bool has_peer = can_run(peer.name, peer.needs);
    if (has_peer) {
      entrants.push_back(peer);
      check(peer);
    }
    detail::LadderReport report{gpu_.name, title, work, time(entrants), {}};
    for (const Entrant& entrant : entrants) check(entrant);  // It must be right on later calls too.
    if (has_peer) {
      report.peer = report.steps.back();
      report.steps.pop_back();
    }
    std::cerr << '\n' << report.table() << '\n';
    if (!json_path_.empty()) detail::write_whole_file(json_path_, {report.json()});
  }

 private:
  void check_usage() const {
    for (const std::string& name : choices_) {
      if (name.empty() || name.find_first_not_of(name_characters) != std::string::npos ||
          std::count(choices_.begin(), choices_.end(), name) > 1) {
        throw Failure(concat("rename the step ", detail::visible(name),
                             ": each needs a name of its ",
                             "own, other than \"all\", of letters, digits, _ and -"));
      }
    }
    if (!is_timed() && !json_path_.empty()) {
      throw UsageError("--json saves the times, so --runs must be at least 1");
    }
    check_output_path(json_path_, {});
  }

  // In the same words on every GPU, and at once, in case the step never ends.
  static void announce(const Step<Problem>& step) {
    std::cout << "checking " << step.name;
    if (step.needs != Architecture::sm_75) std::cout << " (needs " << name_of(step.needs) << ')';
    std::cout << '\n' << std::flush;
  }

  static bool can_run(const std::string& name, Architecture needs) {
    const Architecture running = running_architecture();
    if (needs <= running) return true;
    std::cerr << name << " is left out: it needs " << name_of(needs)
              << ", and the kernels that were loaded are for " << name_of(running)
              << ". If this GPU has " << name_of(needs) << ", build for that.\n";
    return false;
  }

  // Medians, with a cold L2 cache. The entrants take turns, so that a drifting clock hits them all.
  [[nodiscard]] std::vector<detail::StepTime> time(const std::vector<Entrant>& entrants) const {
    const L2Evictor l2(gpu_);
    std::vector<std::vector<double>> times(entrants.size());
    for (int run = 0; run < runs_; ++run) {
      for (std::size_t i = 0; i < entrants.size(); ++i) {
        if (run > 0 && run * times[i].back() > max_microseconds_per_step) continue;
        l2.evict(stream_);
        times[i].push_back(time_microseconds(stream_, entrants[i].launch));
        WARPBOOK_CHECK(cudaGetLastError());
      }
    }
    std::vector<detail::StepTime> medians;
    medians.reserve(entrants.size());
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      medians.push_back({entrants[i].name, detail::median(times[i])});
    }
    return medians;
  }

  static constexpr double max_microseconds_per_step = 2e5;  // A slow step gets fewer runs.
  static constexpr const char* name_characters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";

  std::vector<std::string> choices_{"all"};
  std::string chosen_ = "all";
  std::string json_path_;
  int runs_ = 21;
  std::uint64_t seed_ = 1;
  cudaDeviceProp gpu_{};
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
};

}  // namespace test_util
