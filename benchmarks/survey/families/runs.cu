// The calls on runs of equal keys, beside CUB's.

#include <cstddef>
#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/functional>
#include <string>

#include "../families.h"
#include "../segment_forms.cuh"
#include "warpbook/device/runs.cuh"

namespace survey {
namespace {

template <class Key, Form Kind>
struct Runs {
  const Key* array;
  Outputs<Key> run_keys;
  Outputs<int> run_count;

  explicit Runs(Trial& trial)
      : array(trial.input<Key>(segment_of(make_segments(trial)))),
        run_keys(trial),
        run_count(trial, 1) {}

  [[nodiscard]] auto keys() const { return input_as<Kind>(array); }
};

template <class Key, Form Kind>
void set_up_unique(Trial& trial) {
  const Runs<Key, Kind> runs(trial);
  trial.set_ours(warpbook::runs_scratch_bytes<Key>(trial.drawn.bound),
                 [=, count = count_as<Kind>(trial)](auto&&... scratch) {
                   return warpbook::unique(runs.keys(), count, runs.run_keys.ours,
                                           runs.run_count.ours, scratch...);
                 });
  trial.add_peer("DeviceSelect::Unique", [=, &trial](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::Unique(scratch, bytes, runs.keys(), runs.run_keys.peers,
                                     runs.run_count.peers, trial.drawn.size, trial.stream);
  });
  check_by_first_peer(trial, runs.run_count, runs.run_keys);
}

template <class Key, Form Kind>
void set_up_encode(Trial& trial) {
  const Runs<Key, Kind> runs(trial);
  const Outputs<int> lengths(trial);
  trial.set_ours(warpbook::runs_scratch_bytes<Key>(trial.drawn.bound),
                 [=, count = count_as<Kind>(trial)](auto&&... scratch) {
                   return warpbook::run_length_encode(runs.keys(), count, runs.run_keys.ours,
                                                      lengths.ours, runs.run_count.ours,
                                                      scratch...);
                 });
  trial.add_peer("DeviceRunLengthEncode", [=, &trial](void* scratch, std::size_t& bytes) {
    return cub::DeviceRunLengthEncode::Encode(scratch, bytes, runs.keys(), runs.run_keys.peers,
                                              lengths.peers, runs.run_count.peers, trial.drawn.size,
                                              trial.stream);
  });
  check_by_first_peer(trial, runs.run_count, runs.run_keys, lengths);
}

template <class Key, class T, Form Kind>
void set_up_sums(Trial& trial) {
  const Runs<Key, Kind> runs(trial);
  const T* const values = make_addends<T>(trial);
  const Outputs<T> sums(trial);
  trial.set_ours(warpbook::runs_scratch_bytes<Key, T>(trial.drawn.bound),
                 [=, count = count_as<Kind>(trial)](auto&&... scratch) {
                   return warpbook::reduce_by_key(runs.keys(), values, count, runs.run_keys.ours,
                                                  sums.ours, runs.run_count.ours, warpbook::Sum{},
                                                  scratch...);
                 });
  trial.add_peer("DeviceReduce::ReduceByKey", [=, &trial](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, runs.keys(), runs.run_keys.peers, values,
                                          sums.peers, runs.run_count.peers, cuda::std::plus<>{},
                                          trial.drawn.size, trial.stream);
  });
  check_by_first_peer(trial, runs.run_count, runs.run_keys, sums);
}

template <class Key, Form Kind = Form::pointer>
Variant unique(const std::string& type) {
  return variant_of<Kind, Key>("unique", type, Field::runs, set_up_unique<Key, Kind>);
}

template <class Key, Form Kind = Form::pointer>
Variant encode(const std::string& type) {
  return variant_of<Kind, Key>("run_length_encode", type, Field::runs, set_up_encode<Key, Kind>);
}

template <class Key, class T, Form Kind = Form::pointer>
Variant sums(const std::string& type) {
  return variant_of<Kind, Key>("reduce_by_key", type, Field::runs, set_up_sums<Key, T, Kind>);
}

}  // namespace

Variants runs_variants() {
  return {unique<std::uint32_t>("u32"),
          unique<std::uint64_t, Form::device_count>("u64"),
          encode<std::uint8_t>("u8"),
          encode<std::uint32_t, Form::iterator>("u32"),
          sums<std::uint32_t, float>("u32_f32"),
          sums<std::uint64_t, double, Form::device_count>("u64_f64")};
}

}  // namespace survey
