// Uses of the primitives that must not compile. CMakeLists.txt defines one of these at a time.

#include "warpbook/block/radix_rank.cuh"

#if defined(RANK)
warpbook::BlockRadixRank<RANK>::Storage* storage;
#elif defined(SORT)
#include "warpbook/device/radix_sort.cuh"
const auto bytes = warpbook::radix_sort_scratch_bytes<SORT>(1);
#endif
