#include "support/trials.h"

#include <algorithm>

#include "support/suite.h"

namespace support {
namespace {

std::string describe(const Setup& setup) {
  std::string text = test_util::concat(setup.count, " items");
  if (setup.segments.count() != 1) {
    text += test_util::concat(" in ", setup.segments.count(), " segments");
  }
  return text + (setup.offset != 0 ? ", unaligned" : "") +
         (setup.is_in_place ? ", in place if the call allows it" : "");
}

// So that the cases do not all make the same random choices.
std::uint64_t seed_of(const std::string& name, std::uint64_t seed) {
  for (const char letter : name) seed = test_util::random_word(seed, letter);
  return seed;
}

void run_trials(const std::vector<Setup>& setups, const Check& check, std::uint64_t seed) {
  test_util::Random seeds(seed);
  for (const Setup& setup : setups) {
    test_util::log_verbose("trial of ", describe(setup));
    try {
      Trial trial(setup, seeds.bits());
      check(trial);
      trial.expect_no_stray_writes();
    } catch (const test_util::Failure& failure) {
      throw test_util::Failure(test_util::concat(failure.what(), "\n  with ", describe(setup)));
    }
  }
}

}  // namespace

void cannot_run(const std::string& reason) { throw CannotRun(reason); }

std::vector<Setup> at_each_alignment(const std::vector<int>& counts) {
  std::vector<Setup> setups;
  for (const int count : counts) {
    for (const int offset : {0, 1}) {
      setups.push_back(Setup::flat(count, offset));
      setups.back().is_in_place = setups.size() % 3 == 2;
    }
  }
  return setups;
}

Trials::Trials(const std::string& description) : suite_(std::make_unique<Suite>(description)) {}
Trials::~Trials() = default;

void Trials::add_case(const std::string& name, std::vector<Setup> setups, const Check& check) {
  int size = 0;
  for (const Setup& setup : setups) size = std::max(size, setup.count);
  add_case(name, size, [setups = std::move(setups)] { return setups; }, check);
}

void Trials::add_case(const std::string& name, int size,
                      const std::function<std::vector<Setup>()>& find, const Check& check) {
  suite_->add(name, size, [=] { run_trials(find(), check, seed_of(name, suite_->seed())); });
}

void Trials::add_sizes(const std::string& name, const Check& check) {
  add_case(name + "/empty", {Setup::flat(0)}, check);
  add_case(name + "/small", at_each_alignment({1, 2, 33, 1000, 20011}), check);
  // More tiles than a warp looks back over at once.
  add_case(name + "/many_tiles", at_each_alignment({500009}), check);
}

int Trials::run(int argc, char** argv) { return suite_->run(argc, argv); }

}  // namespace support
