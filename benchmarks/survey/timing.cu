#include "timing.cuh"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <vector>

namespace survey {
namespace {

using test_util::detail::median;

// All in microseconds. They add up to about 20 ms for a case that is not a loss.
constexpr double eviction_time = 120;
constexpr double loop_time = 600;
constexpr double time_per_clock = 5000;
constexpr double long_run = 2000;  // No launch is ever held up for this long.

constexpr double hopeless_factor = 3;

// As many as fit in a clock's time. A slow round varies little, and is not repeated.
int rounds_for(double round_time) {
  if (round_time > 4 * time_per_clock) return 1;
  return std::clamp(static_cast<int>(time_per_clock / round_time), 3, 15);
}

}  // namespace

double Stopwatch::cold(const Trial& trial, const Runner& runner) const {
  if (trial.restore) trial.restore();
  l2_.evict(trial.stream);
  WARPBOOK_CHECK(cudaEventRecord(start_, trial.stream));
  runner.work();
  WARPBOOK_CHECK(cudaEventRecord(stop_, trial.stream));
  WARPBOOK_CHECK(cudaEventSynchronize(stop_));
  float milliseconds = 0;
  WARPBOOK_CHECK(cudaEventElapsedTime(&milliseconds, start_, stop_));
  return 1000.0 * milliseconds;
}

// Every loop lasts about as long, so the closing wait weighs the same on both sides. Restoring the
// input of a call in place is part of the loop, for the peer too.
double Stopwatch::warm(const Trial& trial, const Runner& runner) const {
  const auto loop = [&](int calls) {
    for (int call = 0; call < calls; ++call) {
      if (trial.restore) trial.restore();
      runner.work();
    }
    WARPBOOK_CHECK(cudaStreamSynchronize(trial.stream));
  };
  const int calls = static_cast<int>(std::ceil(loop_time / std::max(runner.estimate, 4.0)));
  loop(calls > 1 ? 1 : 0);  // A longer call has more data than a cache could keep.
  const auto start = std::chrono::steady_clock::now();
  loop(calls);
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  return time.count() / calls;
}

std::vector<Stopwatch::Runner> Stopwatch::plausible_peers(Trial& trial) const {
  std::vector<Runner> peers;
  double best = std::numeric_limits<double>::infinity();
  for (const Peer& peer : trial.peers) {
    Runner& runner = peers.emplace_back(Runner{peer.name, trial.bind(peer.call), 0});
    runner.estimate = cold(trial, runner);
    // A first run may pay for setting a kernel up, so it rules a peer out only if it is long.
    if (runner.estimate < std::max(long_run, hopeless_factor * best)) {
      runner.estimate = std::min(runner.estimate, cold(trial, runner));
    }
    best = std::min(best, runner.estimate);
  }
  const auto is_hopeless = [&](const Runner& peer) {
    return peer.estimate > hopeless_factor * best;
  };
  peers.erase(std::remove_if(peers.begin(), peers.end(), is_hopeless), peers.end());
  return peers;
}

const Stopwatch::Runner& Stopwatch::fastest(Clock clock, const Trial& trial,
                                            const std::vector<Runner>& peers) const {
  if (peers.size() == 1) return peers.front();
  std::vector<double> times;
  for (const Runner& peer : peers) {
    double time = (this->*clock)(trial, peer);
    if (time < loop_time) time = std::min(time, (this->*clock)(trial, peer));
    times.push_back(time);
  }
  return peers[std::min_element(times.begin(), times.end()) - times.begin()];
}

// In turn, so that any drift hits both.
Times Stopwatch::alternate(Clock clock, const Trial& trial, const Runner& ours, const Runner& peer,
                           int rounds) const {
  std::vector<double> our_times;
  std::vector<double> peer_times;
  for (int round = 0; round < rounds; ++round) {
    our_times.push_back((this->*clock)(trial, ours));
    peer_times.push_back((this->*clock)(trial, peer));
  }
  return {median(our_times), median(peer_times), peer.name};
}

void Stopwatch::race(Trial& trial, Result& result) const {
  const std::vector<Runner> peers = plausible_peers(trial);
  Runner ours{"", trial.ours, 0};
  ours.estimate = cold(trial, ours);

  const auto measure = [&](Clock clock, double overhead) {
    const Runner& peer = fastest(clock, trial, peers);
    const int rounds = rounds_for(ours.estimate + peer.estimate + 2 * overhead);
    const Times times = alternate(clock, trial, ours, peer, rounds);
    // Among a thousand cases, noise alone would make some look like losses.
    return times.ratio() < least_ratio ? alternate(clock, trial, ours, peer, 3 * rounds) : times;
  };
  result.cold = measure(&Stopwatch::cold, eviction_time);
  result.warm = measure(&Stopwatch::warm, loop_time);
}

double Stopwatch::time_ours(const Trial& trial) const {
  const Runner ours{"", trial.ours, 0};
  return test_util::detail::median_after_warm_up([&] { return cold(trial, ours); }, 3, 1);
}

}  // namespace survey
