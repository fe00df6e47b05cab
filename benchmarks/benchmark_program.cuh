// Runs Google Benchmark under the contract that every Warpbook program keeps.
#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iostream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "race.cuh"
#include "test_util.h"
#include "test_util/output_file.h"
#include "toolkit_name.cuh"

namespace bench {

struct Case {
  std::string name;  // WHAT/TYPE/SIZE
  std::function<void(benchmark::State&, Race&, std::uint64_t seed)> run;
};

// Adds the case NAME/COUNT.
inline void add_case(std::vector<Case>& cases, const std::string& name, int count,
                     void (*run)(benchmark::State&, Race&, int count, std::uint64_t seed)) {
  cases.push_back({test_util::concat(name, '/', count),
                   [=](benchmark::State& state, Race& race, std::uint64_t seed) {
                     run(state, race, count, seed);
                   }});
}

// Whether a case's arrays fit. If not, the case is reported as left out, and the others go on.
inline bool fits_in_memory(benchmark::State& state, double device_bytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  WARPBOOK_CHECK(cudaMemGetInfo(&free, &total));
  if (device_bytes <= 0.95 * static_cast<double>(free)) return true;
  state.SkipWithError("left out: too large for this GPU's free memory");
  return false;
}

// Google Benchmark takes these settings only as a command line.
inline void set_mode(char* program, bool only_list, const std::string& out) {
  std::string list_flag = test_util::concat("--benchmark_list_tests=", only_list);
  std::string out_flag = "--benchmark_out=" + out;
  char* words[] = {program, list_flag.data(), out_flag.data()};
  int count = 3;
  benchmark::Initialize(&count, words);
}

// Of the registered cases. It runs none, and opens no file.
inline std::size_t count_matches(char* program, const std::string& filter) {
  set_mode(program, true, "");
  std::ostringstream names;
  benchmark::ConsoleReporter list;
  list.SetOutputStream(&names);
  return benchmark::RunSpecifiedBenchmarks(&list, filter);
}

// What `conclusion` returns follows the table.
inline int run_cases(
    int argc, char** argv, const std::string& description, const std::vector<Case>& cases,
    const std::function<std::string()>& conclusion = [] { return ""; }) {
  std::uint64_t seed = 1;
  std::string filter = ".";
  std::string out;
  test_util::Program program(description);
  program.add_seed(seed);
  program.add_text("--benchmark_filter", filter, "run only the cases that match", "REGEX");
  program.add_text("--benchmark_out", out, "also save the figures as JSON", "FILE");

  return program.run(argc, argv, [&] {
    test_util::check_output_path(out, {});
    std::optional<Race> race;
    std::size_t verified = 0;
    for (const Case& each : cases) {
      const auto run = [&](benchmark::State& state) {
        each.run(state, *race, seed);
        verified += state.counters.count("speedup");
      };
      benchmark::RegisterBenchmark(each.name.c_str(), run)
          ->Iterations(1)
          ->UseManualTime()
          ->Unit(benchmark::kMicrosecond);
    }
    if (count_matches(argv[0], filter) == 0) {
      throw test_util::UsageError("--benchmark_filter matches no case; one is " + cases[0].name);
    }

    const cudaDeviceProp device = test_util::select_device(program);
    benchmark::AddCustomContext("gpu", device.name);
    benchmark::AddCustomContext("toolkit", toolkit_name());
    race.emplace(device);

    set_mode(argv[0], false, out);
    benchmark::ConsoleReporter table(benchmark::ConsoleReporter::OO_Tabular);
    table.SetOutputStream(&std::cerr);  // Timings vary, so they stay off stdout.
    benchmark::RunSpecifiedBenchmarks(&table, filter);
    if (verified == 0) throw test_util::Failure("not enough device memory for any chosen case");
    std::cerr << conclusion();
    std::cout << verified << " cases verified\n";
  });
}

}  // namespace bench
