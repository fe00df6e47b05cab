// Thrust gives a comparator only keys that are in the input. One that follows a pointer or an
// index, as users' often do, would otherwise read out of bounds.

#include <thrust/binary_search.h>
#include <thrust/extrema.h>
#include <thrust/merge.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "device/thrust/policy.h"
#include "support/sealed_keys.h"
#include "support/sorted.h"

using namespace thrust_test;

struct Arrays {
  SealedKey* begin;
  SealedKey* middle;  // The keys before it are sorted, and so are the rest.
  SealedKey* end;
  SealedKey* out;
  int* values;
  int* values_out;
  Inspecting<Less> less;
  Inspecting<Equal> equal;
};

Check sees_only_input(const std::function<void(const Trial&, const Arrays&)>& call) {
  return [=](Trial& trial) {
    const SortedHalves<int> halves(trial);
    const Seal seal{trial.random_bits()};
    SealedKey* const keys = trial.in_place(seal.on_each(halves.both));
    int* const has_seen_stranger = trial.in_place<int>({0});
    call(trial, {keys,
                 keys + halves.split,
                 keys + trial.count,
                 trial.output<SealedKey>(trial.count),
                 trial.in_place(indices(trial.count)),
                 trial.output<int>(trial.count),
                 {seal, has_seen_stranger},
                 {seal, has_seen_stranger}});
    trial.expect("whether a key was not the input's", has_seen_stranger, {0});
  };
}

#define ADD(name, ...)                                                           \
  all.add_sizes(#name, sees_only_input([](const Trial& trial, const Arrays& x) { \
                  (void)thrust::name(policy(trial), __VA_ARGS__);                \
                }))

int main(int argc, char** argv) {
  Trials all("Checks that Thrust's algorithms compare only keys of the input.");
  ADD(stable_sort, x.begin, x.end, x.less);
  ADD(stable_sort_by_key, x.begin, x.end, x.values, x.less);
  ADD(is_sorted, x.begin, x.end, x.less);
  ADD(min_element, x.begin, x.end, x.less);
  ADD(minmax_element, x.begin, x.end, x.less);
  ADD(lower_bound, x.begin, x.middle, x.middle, x.end, x.values_out, x.less);
  ADD(merge, x.begin, x.middle, x.middle, x.end, x.out, x.less);
  ADD(unique_copy, x.begin, x.end, x.out, x.equal);
  ADD(unique_by_key_copy, x.begin, x.end, x.values, x.out, x.values_out, x.equal);
  ADD(reduce_by_key, x.begin, x.end, x.values, x.out, x.values_out, x.equal, Best<Less>{});
  ADD(inclusive_scan_by_key, x.begin, x.end, x.values, x.values_out, x.equal, Best<Less>{});
  ADD(set_union, x.begin, x.middle, x.middle, x.end, x.out, x.less);
#ifdef WARPBOOK_NO_CUDA
  ADD(set_intersection, x.begin, x.middle, x.middle, x.end, x.out, x.less);
#else
  all.add_sizes("set_intersection", avoiding_known_defect(59));
#endif
  ADD(set_difference, x.begin, x.middle, x.middle, x.end, x.out, x.less);
  ADD(set_symmetric_difference, x.begin, x.middle, x.middle, x.end, x.out, x.less);
  return all.run(argc, argv);
}
