// The filters and partitions, beside cub::DeviceSelect and cub::DevicePartition.

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_select.cuh>
#include <iterator>
#include <string>
#include <type_traits>

#include "../families.h"
#include "../forms.cuh"
#include "warpbook/device/select.cuh"

namespace survey {
namespace {

struct IsKept {
  std::uint64_t seed;
  std::uint64_t cluster;
  double share;

  explicit IsKept(const Case& drawn)
      : seed(drawn.seed),
        cluster(drawn.distribution == Distribution::clustered ? drawn.length : 1),
        share(drawn.share_kept) {}

  __device__ bool operator()(std::uint64_t index) const {
    return static_cast<double>(test_util::random_word(seed, index / cluster)) * 0x1p-64 < share;
  }
};

// Random, but odd where the item is to be kept.
struct Values {
  IsKept is_kept;
  std::uint64_t column = 0;

  __device__ std::uint64_t operator()(std::uint64_t index) const {
    return 2 * test_util::random_word(~is_kept.seed + column, index) + (is_kept(index) ? 1 : 0);
  }
};

struct IsOdd {
  template <class T>
  __host__ __device__ bool operator()(T value) const {
    return value % 2 != 0;
  }
};

template <class T, bool IsFlagged, Form Kind>
struct Job {
  const T* array;
  const bool* flags;
  Outputs<T> kept;
  Outputs<int> kept_count;
  std::size_t scratch_bytes;

  explicit Job(Trial& trial)
      : array(trial.input<T>(Values{IsKept(trial.drawn)})),
        flags(IsFlagged ? trial.input<bool>(IsKept(trial.drawn)) : nullptr),
        kept(trial),
        kept_count(trial, 1),
        scratch_bytes(warpbook::select_scratch_bytes<T>(trial.drawn.bound)) {}

  [[nodiscard]] auto values() const { return input_as<Kind>(array); }
};

template <class T, bool IsFlagged, Form Kind>
void set_up_filter(Trial& trial) {
  const Job<T, IsFlagged, Kind> job(trial);
  trial.set_ours(job.scratch_bytes, [=, count = count_as<Kind>(trial)](auto&&... scratch) {
    if constexpr (IsFlagged) {
      return warpbook::filter_flagged(job.values(), job.flags, count, job.kept.ours,
                                      job.kept_count.ours, scratch...);
    } else {
      return warpbook::filter(job.values(), count, job.kept.ours, job.kept_count.ours, IsOdd{},
                              scratch...);
    }
  });
  trial.add_peer("DeviceSelect", [=, &trial](void* scratch, std::size_t& bytes) {
    if constexpr (IsFlagged) {
      return cub::DeviceSelect::Flagged(scratch, bytes, job.values(), job.flags, job.kept.peers,
                                        job.kept_count.peers, trial.drawn.size, trial.stream);
    } else {
      return cub::DeviceSelect::If(scratch, bytes, job.values(), job.kept.peers,
                                   job.kept_count.peers, trial.drawn.size, IsOdd{}, trial.stream);
    }
  });
  check_by_first_peer(trial, job.kept_count, job.kept);
}

// CUB's partition has its rejected values at the end of the same array, in reverse.
template <class T>
struct Backwards {
  const T* last;

  __device__ T operator()(std::uint64_t index) const { return *(last - index); }
};

template <class T, bool IsFlagged, Form Kind>
void set_up_partition(Trial& trial) {
  const Job<T, IsFlagged, Kind> job(trial);
  const Outputs<T> rejected(trial);
  const int size = trial.drawn.size;
  trial.set_ours(job.scratch_bytes, [=, count = count_as<Kind>(trial)](auto&&... scratch) {
    if constexpr (IsFlagged) {
      return warpbook::partition_flagged(job.values(), job.flags, count, job.kept.ours,
                                         rejected.ours, job.kept_count.ours, scratch...);
    } else {
      return warpbook::partition(job.values(), count, job.kept.ours, rejected.ours,
                                 job.kept_count.ours, IsOdd{}, scratch...);
    }
  });
  trial.add_peer("DevicePartition", [=, &trial](void* scratch, std::size_t& bytes) {
    if constexpr (IsFlagged) {
      return cub::DevicePartition::Flagged(scratch, bytes, job.values(), job.flags, job.kept.peers,
                                           job.kept_count.peers, size, trial.stream);
    } else {
      return cub::DevicePartition::If(scratch, bytes, job.values(), job.kept.peers,
                                      job.kept_count.peers, size, IsOdd{}, trial.stream);
    }
  });
  trial.check = [=, &trial] {
    trial.run(trial.peers.front().call);
    job.kept_count.expect_same(trial, "the count");
    const int kept = trial.read(job.kept_count.peers);
    trial.expect_same("kept values", job.kept.ours, job.kept.peers, kept);
    trial.fill(rejected.peers, size - kept, Backwards<T>{job.kept.peers + size - 1});
    rejected.expect_same(trial, "rejected values");
  };
}

template <class Rows, class Kept>
__global__ void gather(Rows rows, const int* indices, const int* count, Kept kept) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < *count; i += gridDim.x * blockDim.x) {
    kept[i] = rows[indices[i]];
  }
}

// A table of two 8-byte columns and two 4-byte ones.
void set_up_columns(Trial& trial) {
  using Wide = std::uint64_t;
  using Narrow = std::uint32_t;
  const IsKept is_kept(trial.drawn);
  const auto rows = thrust::make_zip_iterator(
      trial.input<Wide>(Values{is_kept, 0}), trial.input<Wide>(Values{is_kept, 1}),
      trial.input<Narrow>(Values{is_kept, 2}), trial.input<Narrow>(Values{is_kept, 3}));
  const bool* const flags = trial.input<bool>(is_kept);
  const Outputs<Wide> a(trial);
  const Outputs<Wide> b(trial);
  const Outputs<Narrow> c(trial);
  const Outputs<Narrow> d(trial);
  const Outputs<int> kept_count(trial, 1);
  const int count = trial.drawn.size;
  const cudaStream_t stream = trial.stream;

  using Row = std::iterator_traits<std::remove_const_t<decltype(rows)>>::value_type;
  const auto our_rows = thrust::make_zip_iterator(a.ours, b.ours, c.ours, d.ours);
  trial.set_ours(warpbook::select_scratch_bytes<Row>(count), [=](auto&&... scratch) {
    return warpbook::filter_flagged(rows, flags, count, our_rows, kept_count.ours, scratch...);
  });

  const auto peer_rows = thrust::make_zip_iterator(a.peers, b.peers, c.peers, d.peers);
  trial.add_peer("DeviceSelect", [=](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(scratch, bytes, rows, flags, peer_rows, kept_count.peers,
                                      count, stream);
  });
  // As PyTorch does it.
  int* const indices = trial.array<int>(count);
  trial.add_peer("DeviceSelect of indices, and a gather", [=](void* scratch, std::size_t& bytes) {
    const cudaError_t status =
        cub::DeviceSelect::Flagged(scratch, bytes, thrust::counting_iterator<int>(0), flags,
                                   indices, kept_count.peers, count, stream);
    if (status != cudaSuccess || scratch == nullptr) return status;
    gather<<<std::min(count / 256 + 1, 2048), 256, 0, stream>>>(rows, indices, kept_count.peers,
                                                                peer_rows);
    return cudaGetLastError();
  });
  check_by_first_peer(trial, kept_count, a, b, c, d);
}

template <class T, bool IsFlagged, Form Kind = Form::pointer>
Variant filter(const std::string& type) {
  return variant_of<Kind, T>(IsFlagged ? "filter_flagged" : "filter", type, Field::share_kept,
                             set_up_filter<T, IsFlagged, Kind>);
}

template <class T, bool IsFlagged, Form Kind = Form::pointer>
Variant partition(const std::string& type) {
  return variant_of<Kind, T>(IsFlagged ? "partition_flagged" : "partition", type, Field::share_kept,
                             set_up_partition<T, IsFlagged, Kind>);
}

}  // namespace

Variants select_variants() {
  return {filter<std::uint32_t, false>("u32"),
          filter<std::uint8_t, false>("u8"),
          filter<std::uint64_t, false, Form::device_count>("u64"),
          filter<std::uint64_t, true>("u64"),
          filter<std::uint32_t, true, Form::iterator>("u32"),
          {"filter_flagged", "four_columns", 24, Field::share_kept, set_up_columns},
          partition<std::uint32_t, false>("u32"),
          partition<std::uint64_t, false, Form::iterator>("u64"),
          partition<std::uint16_t, true>("u16"),
          partition<std::uint32_t, true, Form::device_count>("u32")};
}

}  // namespace survey
