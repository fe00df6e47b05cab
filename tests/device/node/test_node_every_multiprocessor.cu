// Each multiprocessor of the GPU gives the host's results for the same block-level work.

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <limits>
#include <numeric>
#include <vector>

#include "device/node/survey.cuh"
#include "reference/fft.h"
#include "reference/radix_rank.h"
#include "reference/reduce.h"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/block/fft.cuh"
#include "warpbook/block/radix_rank.cuh"

namespace {

using node_test::block_threads;
using test_util::expect_equal;

constexpr int items = 8;  // For each thread.
constexpr int tile_size = block_threads * items;

// A piece of work adds operator(), which a whole block calls, and check(), for the host.
template <class ValueType, class ResultType, std::size_t Results = tile_size,
          std::size_t Values = tile_size>
struct Work {
  using Value = ValueType;
  using Result = ResultType;
  static constexpr std::size_t value_count = Values;
  static constexpr std::size_t result_count = Results;
};

struct Rank : Work<unsigned, int> {
  __device__ void operator()(const unsigned* keys, int* ranks) const {
    using Ranker = warpbook::BlockRadixRank<block_threads, items, 8>;
    __shared__ Ranker::Storage storage;
    Ranker ranker(storage);
    unsigned own_keys[items];
    int own_ranks[items];
    for (int i = 0; i < items; ++i) own_keys[i] = keys[ranker.position(i)];
    ranker.rank(own_keys, [](unsigned key) { return key % 256; }, own_ranks);
    for (int i = 0; i < items; ++i) ranks[ranker.position(i)] = own_ranks[i];
  }

  static void check(const std::vector<int>& ranks, const std::vector<unsigned>& keys) {
    expect_equal("ranks", ranks, reference::stable_ranks(keys, {0, 8}, false));
  }
};

struct Scan : Work<std::uint64_t, std::uint64_t> {
  __device__ void operator()(const Value* values, Result* sums) const {
    using Scanner = cub::BlockScan<Value, block_threads>;
    __shared__ Scanner::TempStorage storage;
    Value own[items];
    for (int i = 0; i < items; ++i) own[i] = values[threadIdx.x * items + i];
    Scanner(storage).InclusiveSum(own, own);
    for (int i = 0; i < items; ++i) sums[threadIdx.x * items + i] = own[i];
  }

  static void check(const std::vector<Result>& sums, std::vector<Value> values) {
    std::partial_sum(values.begin(), values.end(), values.begin());
    expect_equal("running sums", sums, values);
  }
};

// In double, which has arithmetic units of its own.
struct Reduce : Work<double, double, 1> {
  __device__ void operator()(const double* values, double* sum) const {
    using Reducer = cub::BlockReduce<double, block_threads>;
    __shared__ Reducer::TempStorage storage;
    double own[items];
    for (int i = 0; i < items; ++i) own[i] = values[i * block_threads + threadIdx.x];
    const double total = Reducer(storage).Sum(own);
    if (threadIdx.x == 0) *sum = total;
  }

  // A value goes through at most 7 additions in its thread, 5 in its warp, and 7 among the warps.
  static void check(const std::vector<double>& sum, const std::vector<double>& values) {
    test_util::expect_near("sum", sum.front(), reference::sum(values),
                           reference::sum_error_bound<double>(values, 19));
  }
};

constexpr std::size_t fft_length = 4096;

struct Fft : Work<std::complex<float>, std::complex<float>, fft_length, fft_length> {
  const float2* twiddles;

  __device__ void operator()(const Value* signal, Result* spectrum) const {
    using Transform = warpbook::BlockFft<fft_length>;
    static_assert(Transform::block_threads == block_threads);
    __shared__ Transform::Storage storage;
    float2 own[Transform::values_per_thread];
    for (unsigned i = 0; i < Transform::values_per_thread; ++i) {
      own[i] = reinterpret_cast<const float2*>(signal)[i * block_threads + threadIdx.x];
    }
    Transform(storage).transform(own, twiddles);
    for (unsigned i = 0; i < Transform::values_per_thread; ++i) {
      reinterpret_cast<float2*>(spectrum)[i * block_threads + threadIdx.x] = own[i];
    }
  }

  // The bound is that of test.pipeline.block_fft: 1.2 sqrt(log2 n) roundoffs of the norm.
  static void check(const std::vector<Result>& spectrum, const std::vector<Value>& signal) {
    const reference::Spectrum expected = reference::Fft(fft_length)(signal.data());
    double squares = 0;
    for (const auto& value : expected) squares += std::norm(value);
    constexpr double roundoff = std::numeric_limits<float>::epsilon() / 2;
    test_util::expect_near_in_norm("spectrum", spectrum, expected,
                                   1.2 * std::sqrt(std::log2(fft_length) * squares) * roundoff);
  }
};

// Each lane reads every lane of its warp, in an order that its own value sets.
struct Shuffles : Work<unsigned, unsigned> {
  __device__ void operator()(const unsigned* values, unsigned* hashes) const {
    for (unsigned i = threadIdx.x; i < tile_size; i += block_threads) {
      unsigned hash = 0;
      for (unsigned step = 0; step < 32; ++step) {
        hash = 31 * hash + __shfl_sync(~0U, values[i], static_cast<int>((values[i] + step) % 32));
      }
      hashes[i] = hash;
    }
  }

  static void check(const std::vector<unsigned>& hashes, const std::vector<unsigned>& values) {
    std::vector<unsigned> expected(tile_size);
    for (std::size_t i = 0; i < tile_size; ++i) {
      for (unsigned step = 0; step < 32; ++step) {
        expected[i] = 31 * expected[i] + values[i / 32 * 32 + (values[i] + step) % 32];
      }
    }
    expect_equal("hashes of shuffled values", hashes, expected);
  }
};

struct SharedAtomics : Work<unsigned, unsigned, block_threads> {
  __device__ void operator()(const unsigned* values, unsigned* sums) const {
    __shared__ unsigned bins[block_threads];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (unsigned i = threadIdx.x; i < tile_size; i += block_threads) {
      atomicAdd(&bins[values[i] >> 24U], values[i]);
    }
    __syncthreads();
    sums[threadIdx.x] = bins[threadIdx.x];
  }

  static void check(const std::vector<unsigned>& sums, const std::vector<unsigned>& values) {
    std::vector<unsigned> expected(block_threads);
    for (const unsigned value : values) expected.at(value >> 24U) += value;
    expect_equal("sums by bin", sums, expected);
  }
};

template <class Piece>
void survey(const char* name, const Piece& work, const support::Suite& suite) {
  node_test::Survey<Piece> survey(name, suite.device());
  test_util::Random seeds(suite.seed());
  for (int launch = 0; launch < 4 || survey.is_incomplete(); ++launch) {
    const auto values =
        test_util::random_values<typename Piece::Value>(Piece::value_count, seeds.bits());
    survey.launch(work, values, [&](const auto& results) { Piece::check(results, values); });
  }
  survey.conclude();
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks the same block-level work on each multiprocessor.");
  const auto add = [&](const char* name, auto work) {
    suite.add(name, [&suite, name, work] { survey(name, work, suite); });
  };
  add("rank", Rank{});
  add("scan", Scan{});
  add("reduce", Reduce{});
  suite.add("fft", [&] {
    const test_util::DeviceBuffer<float2> twiddles(fft_length);
    WARPBOOK_CHECK(warpbook::make_block_fft_twiddles(twiddles.data(), fft_length));
    survey("fft", Fft{{}, twiddles.data()}, suite);
  });
  add("shuffles", Shuffles{});
  add("shared_atomics", SharedAtomics{});
  return suite.run(argc, argv);
}
