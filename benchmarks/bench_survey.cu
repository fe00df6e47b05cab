// Measures every device-wide call beside its fastest peer, on cases that nobody chose, and lists
// the worst.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <regex>
#include <string>
#include <vector>

#include "survey/drawing.h"
#include "survey/families.h"
#include "survey/report.h"
#include "survey/timing.cuh"
#include "survey/trial.cuh"
#include "test_util.h"
#include "test_util/cases.h"
#include "test_util/output_file.h"
#include "toolkit_name.cuh"
#include "warpbook/workspace.h"

using survey::Case;
using test_util::concat;

struct Choice {
  std::uint64_t seed = 1;
  int cases = 1000;
  std::optional<int> only_case;
  std::optional<int> size;
  std::string call = ".";
  bool is_listed = false;
};

std::regex parse_call(const std::string& text) {
  try {
    return std::regex(text);
  } catch (const std::regex_error& error) {
    throw test_util::UsageError(concat("--call takes a regular expression: ", error.what()));
  }
}

std::vector<Case> choose_cases(const survey::Variants& variants, const Choice& choice) {
  std::vector<Case> cases;
  if (choice.is_listed) {
    cases = survey::listed_cases(variants, choice.seed);
  } else {
    for (int i = 0; i < (choice.only_case ? 1 : choice.cases); ++i) {
      cases.push_back(
          survey::draw_case(variants, choice.seed, choice.only_case.value_or(i), choice.size));
    }
  }
  const std::regex call = parse_call(choice.call);
  const auto is_unwanted = [&](const Case& each) {
    return each.index != choice.only_case.value_or(each.index) ||
           !std::regex_search(each.variant->call, call);
  };
  const std::string example = concat(cases[0].variant->call, ", as case ", cases[0].index);
  cases.erase(std::remove_if(cases.begin(), cases.end(), is_unwanted), cases.end());
  if (cases.empty()) {
    throw test_util::UsageError("--call and --case match no case; one is " + example);
  }
  return cases;
}

std::string command_for(const char* program, const Choice& choice, const Case& drawn) {
  return concat(test_util::detail::shell_command({program}), choice.is_listed ? " --listed" : "",
                " --seed ", choice.seed, " --case ", drawn.index,
                choice.size ? concat(" --size ", *choice.size) : "");
}

// Enough for the largest case, which is CUB's histogram of 2^22 bins. The workspace needs some too.
std::size_t choose_arena_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  WARPBOOK_CHECK(cudaMemGetInfo(&free, &total));
  return std::min(std::size_t{20} << 30U, free / 4 * 3);
}

void measure(const Case& drawn, const survey::Rig& rig, const survey::Stopwatch& stopwatch,
             survey::Result& result) {
  survey::Trial trial(drawn, rig);
  drawn.variant->set_up(trial);
  result.description += trial.facts;
  if (trial.restore) trial.restore();
  trial.ours();
  trial.check();
  stopwatch.race(trial, result);
  if (drawn.distribution == survey::Distribution::uniform) return;

  Case random = drawn;
  random.distribution = survey::Distribution::uniform;
  survey::Trial baseline(random, rig);
  drawn.variant->set_up(baseline);
  result.on_random = stopwatch.time_ours(baseline);
}

int main(int argc, char** argv) {
  Choice choice;
  std::size_t worst = 10;
  std::string output;
  test_util::Program program(
      "Measures every device-wide call beside its fastest peer on drawn cases, and lists the "
      "worst.");
  program.add_seed(choice.seed);
  program.add_number("--cases", choice.cases, "how many cases to draw", 1, 1'000'000);
  program.add_number("--case", choice.only_case, "run only the case with this index", 0, 999'999);
  program.add_text("--call", choice.call, "keep only the cases whose call matches", "REGEX");
  program.add_number("--size", choice.size, "items in each case, in place of the drawn number", 1,
                     survey::max_size);
  program.add_switch("--listed", choice.is_listed, "run a fixed list of hard cases instead");
  program.add_number("--worst", worst, "how many of the worst cases to list");
  program.add_text("--output", output, "also save every case as JSON", "FILE");
  program.add_conflict("--listed", {"--cases", "--size"});
  program.add_conflict("--case", {"--cases"});

  return program.run(argc, argv, [&] {
    test_util::check_output_path(output, {});
    const survey::Variants variants = survey::all_variants();
    const std::vector<Case> cases = choose_cases(variants, choice);

    // Or loading its kernels would make a peer look hopeless in its first run.
    setenv("CUDA_MODULE_LOADING", "EAGER", 0);
    const cudaDeviceProp device = test_util::select_device(program);
    const test_util::Stream stream;
    const survey::Stopwatch stopwatch(device);
    warpbook::Workspace workspace(stream);
    const test_util::DeviceBuffer<std::byte> arena(choose_arena_bytes());
    const survey::Rig rig{stream, workspace, arena.data(), arena.size()};

    std::vector<survey::Result> results;
    int failures = 0;
    for (const Case& drawn : cases) {
      survey::Result result;
      result.call = drawn.variant->call;
      result.description = survey::describe(drawn);
      result.command = command_for(argv[0], choice, drawn);
      test_util::log_verbose("case ", drawn.index, ": ", result.description);
      try {
        measure(drawn, rig, stopwatch, result);
        results.push_back(result);
      } catch (const test_util::CannotRun& reason) {
        std::cerr << "left out: " << result.description << ": " << reason.what() << '\n';
      } catch (const test_util::Failure& failure) {
        ++failures;
        std::cerr << "WRONG: " << result.description << "\n  " << failure.what() << "\n  "
                  << result.command << '\n';
        cudaGetLastError();
        if (cudaStreamSynchronize(stream) != cudaSuccess) break;  // No later case could run.
      }
    }

    const survey::Machine machine{device.name, bench::toolkit_name()};
    std::cerr << survey::report(machine, results, worst);
    if (failures > 0) throw test_util::Failure(concat(failures, " cases failed"));
    if (results.empty()) throw test_util::Failure("not enough device memory for any chosen case");
    test_util::PendingFile(output, {survey::to_json(machine, results)}).commit();
    std::cout << results.size() << " cases verified\n";
  });
}
