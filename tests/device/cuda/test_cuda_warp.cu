// A warp's shuffles, votes, matches and reductions. Shuffles take the whole warp, at each width.
// The others take two random groups of lanes, each of which names its own mask.

#include <cuda_fp16.h>

#include <algorithm>

#include "device/cuda/kernels.cuh"

using namespace cuda_test;

constexpr int block_threads = 128;
constexpr int warps = 6 * warp_lanes;  // Each width with each distance.
constexpr int threads = warps * warp_lanes;

enum class Shuffle : std::uint8_t { index, up, down, butterfly };

HOST_DEVICE int width_of(int thread) { return warp_lanes >> (thread / warp_lanes / warp_lanes); }
HOST_DEVICE int distance_of(int thread) { return thread / warp_lanes % warp_lanes; }

template <class T>
__global__ void shuffle(Shuffle kind, const T* values, T* results) {
  const int i = global_thread();
  const int width = width_of(i);
  const int distance = distance_of(i);
  if (kind == Shuffle::index) results[i] = __shfl_sync(~0U, values[i], 3 * i + distance, width);
  if (kind == Shuffle::up) results[i] = __shfl_up_sync(~0U, values[i], distance, width);
  if (kind == Shuffle::down) results[i] = __shfl_down_sync(~0U, values[i], distance, width);
  if (kind == Shuffle::butterfly) results[i] = __shfl_xor_sync(~0U, values[i], distance, width);
}

// A lane with no source keeps its own value. A butterfly may read an earlier group, but no later
// one.
int source_of(Shuffle kind, int i) {
  const int width = width_of(i);
  const int distance = distance_of(i);
  const int first = i - i % width;
  if (kind == Shuffle::index) return first + (3 * i + distance) % width;
  if (kind == Shuffle::up) return i - distance >= first ? i - distance : i;
  const int source = kind == Shuffle::down ? i + distance : i ^ distance;
  return source < first + width ? source : i;
}

template <class T>
void check_shuffles(Trial& trial) {
  const auto values = any_values<T>(trial);
  for (const Shuffle kind : {Shuffle::index, Shuffle::up, Shuffle::down, Shuffle::butterfly}) {
    T* const results = trial.output<T>(threads);
    shuffle<<<threads / block_threads, block_threads>>>(kind, trial.input(values), results);
    std::vector<T> expected(threads);
    for (int i = 0; i < threads; ++i) expected[i] = values[source_of(kind, i)];
    trial.expect("shuffled values", results, expected);
  }
}

// What each lane learns of its group.
struct Votes {
  unsigned ballot, any, all, equal_lanes, all_equal_mask, are_all_equal;
};
struct Totals {
  unsigned sum, least_signed, greatest, all_bits, any_bits, odd_bits;
};

__global__ void vote(const unsigned* masks, const std::int64_t* values, Votes* results) {
  const int i = global_thread();
  const unsigned mask = masks[i];
  const bool is_negative = values[i] < 0;
  int are_all_equal = 0;
  results[i].ballot = __ballot_sync(mask, is_negative);
  results[i].any = __any_sync(mask, is_negative) != 0;
  results[i].all = __all_sync(mask, is_negative) != 0;
  results[i].equal_lanes = __match_any_sync(mask, values[i]);
  results[i].all_equal_mask = __match_all_sync(mask, values[i], &are_all_equal);
  results[i].are_all_equal = are_all_equal != 0;
}

__global__ void reduce([[maybe_unused]] const unsigned* masks,
                       [[maybe_unused]] const std::int64_t* values,
                       [[maybe_unused]] Totals* results) {
#if __CUDA_ARCH__ >= 800
  const int i = global_thread();
  const unsigned mask = masks[i];
  const auto value = static_cast<unsigned>(values[i]);
  results[i] = {__reduce_add_sync(mask, value),
                static_cast<unsigned>(__reduce_min_sync(mask, static_cast<int>(value))),
                __reduce_max_sync(mask, value),
                __reduce_and_sync(mask, value),
                __reduce_or_sync(mask, value),
                __reduce_xor_sync(mask, value)};
#endif
}

struct Groups {
  std::vector<unsigned> masks;
  std::vector<std::int64_t> values;

  explicit Groups(Trial& trial) : values(values_in_runs<std::int64_t>(trial)) {
    for (int warp = 0; warp < warps; ++warp) {
      unsigned group = warp % 8 == 0 ? 0 : trial.random_bits();
      if (warp % 2 == 0) group &= trial.random_bits() & trial.random_bits();
      for (int lane = 0; lane < warp_lanes; ++lane) {
        masks.push_back((group >> lane) % 2 == 1 ? group : ~group);
      }
    }
  }

  // Calls visit(the lane's bit, its value) for each lane of thread i's group.
  template <class Visit>
  void for_each_peer(int i, const Visit& visit) const {
    for (int lane = 0; lane < warp_lanes; ++lane) {
      if ((masks[i] >> lane) % 2 == 1) visit(1U << lane, values[i - i % warp_lanes + lane]);
    }
  }

  template <class Result>
  const Result* launch(Trial& trial,
                       void (*kernel)(const unsigned*, const std::int64_t*, Result*)) const {
    auto* const results = trial.output<Result>(threads);
    kernel<<<threads / block_threads, block_threads>>>(trial.input(masks), trial.input(values),
                                                       results);
    return results;
  }
};

void check_votes(Trial& trial) {
  const Groups groups(trial);
  std::vector<Votes> expected(threads);
  for (int i = 0; i < threads; ++i) {
    Votes& votes = expected[i];
    groups.for_each_peer(i, [&](unsigned bit, std::int64_t value) {
      if (value < 0) votes.ballot |= bit;
      if (value == groups.values[i]) votes.equal_lanes |= bit;
    });
    votes.any = votes.ballot != 0;
    votes.all = votes.ballot == groups.masks[i];
    votes.are_all_equal = votes.equal_lanes == groups.masks[i];
    votes.all_equal_mask = votes.are_all_equal * groups.masks[i];
  }
  trial.expect("votes and matches", groups.launch(trial, vote), expected);
}

void check_reductions(Trial& trial) {
  require_compiled_for(80, reduce);
  const Groups groups(trial);
  std::vector<Totals> expected(threads, {0, INT32_MAX, 0, ~0U, 0, 0});
  for (int i = 0; i < threads; ++i) {
    Totals& so_far = expected[i];
    groups.for_each_peer(i, [&](unsigned /*bit*/, unsigned value) {
      const unsigned least = std::min<int>(so_far.least_signed, value);
      so_far = {so_far.sum + value,
                least,
                std::max(so_far.greatest, value),
                so_far.all_bits & value,
                so_far.any_bits | value,
                so_far.odd_bits ^ value};
    });
  }
  trial.expect("totals", groups.launch(trial, reduce), expected);
}

int main(int argc, char** argv) {
  Trials all("Checks a warp's shuffles, votes, matches and reductions, lane by lane.");
  const std::vector<Setup> three_times(3, Setup::flat(threads));
  all.add_case("shuffles/f16", three_times, check_shuffles<__half>);
  all.add_case("shuffles/i32", three_times, check_shuffles<int>);
  all.add_case("shuffles/f64", three_times, check_shuffles<double>);
  all.add_case("votes_and_matches", three_times, check_votes);
  all.add_case("reductions", three_times, check_reductions);
  return all.run(argc, argv);
}
