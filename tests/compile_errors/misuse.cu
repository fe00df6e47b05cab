// Uses of the primitives that must not compile. CMakeLists.txt defines one of these at a time.

#ifdef LOG_OFF
#define WARPBOOK_NO_LOG
#define LOG LOG_OFF
#endif

#if defined(RANK)
#include "warpbook/block/radix_rank.cuh"
warpbook::BlockRadixRank<RANK>::Storage* storage;
#elif defined(SORT)
#include "warpbook/device/radix_sort.cuh"
const auto bytes = warpbook::radix_sort_scratch_bytes<SORT>(1);
#elif defined(ARGSORT)
#include "warpbook/device/radix_sort.cuh"
cudaError_t misuse(char* keys, ARGSORT* order, warpbook::Workspace& workspace) {
  return warpbook::radix_argsort(keys, 1, keys, order, {}, workspace);
}
#elif defined(FFT)
#include "warpbook/block/fft.cuh"
warpbook::BlockFft<FFT>::Storage* storage;
#elif defined(REDUCE)
#include "warpbook/device/reduce.cuh"
cudaError_t misuse(const int* values, int* result, warpbook::Workspace& workspace) {
  return warpbook::reduce(values, REDUCE, workspace);
}
#elif defined(SCAN)
#include <array>

#include "warpbook/device/scan.cuh"
const auto bytes = warpbook::scan_scratch_bytes<SCAN>(1);
#elif defined(SCAN_SHAPE)
#include "warpbook/device/scan.cuh"
cudaError_t misuse(int* values, warpbook::Workspace& workspace) {
  return warpbook::inclusive_scan(values, SCAN_SHAPE, values, warpbook::Sum{}, workspace);
}
#elif defined(SEGMENTS)
#include "warpbook/device/segmented_reduce.cuh"
cudaError_t misuse(int* values, const short* narrow, warpbook::Workspace& workspace) {
  return warpbook::segmented_reduce(values, SEGMENTS, values, warpbook::Sum{}, workspace);
}
#elif defined(RUNS)
#include <array>

#include "warpbook/device/runs.cuh"
cudaError_t misuse(int* keys, std::array<int, 32>* large, short* narrow,
                   warpbook::Workspace& workspace) {
  return warpbook::RUNS;
}
#elif defined(TOP_K)
#include "warpbook/device/top_k.cuh"
cudaError_t misuse(char* keys, TOP_K* indices, warpbook::Workspace& workspace) {
  return warpbook::top_k(keys, 1, 1, keys, indices, warpbook::TopK::largest, workspace);
}
#elif defined(BINS)
#include "warpbook/device/histogram.cuh"
cudaError_t misuse(int* values, const long double* edges, warpbook::Workspace& workspace) {
  return warpbook::histogram(values, 1, BINS, values, nullptr, workspace);
}
#elif defined(LOG)
#include "warpbook/log.cuh"
__global__ void misuse(warpbook::Log log, int* pointer, int narrow, long long wide, float real) {
  WARPBOOK_LOG(log, LOG);
}
#endif
