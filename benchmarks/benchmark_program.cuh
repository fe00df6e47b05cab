// Runs Google Benchmark under the contract that every Warpbook program keeps.
#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

#include "race.cuh"
#include "test_util.h"
#include "test_util/output_file.h"

namespace bench {

struct Case {
  std::string name;  // WHAT/TYPE/SIZE
  std::function<void(benchmark::State&, Race&, std::uint64_t seed)> run;
};

inline int run_cases(int argc, char** argv, const std::string& description,
                     const std::vector<Case>& cases) {
  std::uint64_t seed = 1;
  std::string filter = ".";
  std::string out;
  test_util::Program program(description);
  program.add_seed(seed);
  program.add_text("--benchmark_filter", filter, "run only the cases that match", "REGEX");
  program.add_text("--benchmark_out", out, "also save the figures as JSON", "FILE");

  return program.run(argc, argv, [&] {
    test_util::check_output_path(out, {});
    std::string out_flag = "--benchmark_out=" + out;
    char* flags[] = {argv[0], out_flag.data()};
    int flag_count = 2;
    benchmark::Initialize(&flag_count, flags);

    const cudaDeviceProp device = test_util::select_device(program);
    benchmark::AddCustomContext("gpu", device.name);
    Race race(device);
    for (const Case& each : cases) {
      benchmark::RegisterBenchmark(each.name.c_str(),
                                   [&](benchmark::State& state) { each.run(state, race, seed); })
          ->Iterations(1)
          ->UseManualTime()
          ->Unit(benchmark::kMicrosecond);
    }

    benchmark::ConsoleReporter table(benchmark::ConsoleReporter::OO_Tabular);
    table.SetOutputStream(&std::cerr);  // Timings vary, so they stay off stdout.
    const std::size_t count = benchmark::RunSpecifiedBenchmarks(&table, filter);
    if (count == 0) {
      throw test_util::UsageError("--benchmark_filter matches no case; one is " + cases[0].name);
    }
    std::cout << count << " cases verified\n";
  });
}

}  // namespace bench
