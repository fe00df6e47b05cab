#include <string>
#include <utility>
#include <vector>

#include "support/host_support.h"
#include "test_util/cublas.h"
#include "test_util/cufft.h"
#include "test_util/device.h"
#include "test_util/handles.h"

namespace {

using test_util::detail::reason_for_no_gpu;
using testing::HasSubstr;

template <class Status>
std::string failure_of(Status status) {
  return support::thrown<test_util::Failure>([&] { WARPBOOK_CHECK(status); });
}

TEST(CheckedCall, NamesThePlaceTheCallAndTheError) {
  EXPECT_THAT(failure_of(cudaErrorNoKernelImageForDevice),
              testing::ContainsRegex("test_cuda_errors.cpp:[0-9]+: status returned cudaErrorNoK"));
  EXPECT_THAT(failure_of(CUFFT_INVALID_SIZE), HasSubstr("CUFFT_INVALID_SIZE"));
  EXPECT_THAT(failure_of(CUBLAS_STATUS_ALLOC_FAILED), HasSubstr("CUBLAS_STATUS_ALLOC_FAILED"));
}

TEST(CheckedCall, PassesSuccess) {
  EXPECT_EQ(failure_of(cudaSuccess), "(nothing thrown)");
  EXPECT_EQ(failure_of(CUFFT_SUCCESS), "(nothing thrown)");
  EXPECT_EQ(failure_of(CUBLAS_STATUS_SUCCESS), "(nothing thrown)");
}

TEST(SkipPolicy, ABrokenGpuIsNoReasonToSkip) {
  for (const cudaError_t status : {cudaSuccess, cudaErrorUnknown, cudaErrorInitializationError,
                                   cudaErrorSystemDriverMismatch, cudaErrorSystemNotReady}) {
    EXPECT_EQ(reason_for_no_gpu(status, 13000), "") << status;
  }
}

TEST(SkipPolicy, TellsNoDriverFromAnOldDriverFromNoDevice) {
  EXPECT_THAT(reason_for_no_gpu(cudaErrorInsufficientDriver, 0), HasSubstr("no CUDA driver"));
  EXPECT_THAT(reason_for_no_gpu(cudaErrorInsufficientDriver, 11040), HasSubstr("too old"));
  EXPECT_THAT(reason_for_no_gpu(cudaErrorNoDevice, 13000), HasSubstr("no CUDA device"));
}

std::vector<int> destroyed;
void destroy(int handle) { destroyed.push_back(handle); }

TEST(Owned, DestroysEachHandleOnce) {
  destroyed.clear();
  {
    test_util::Owned<int, destroy> first;
    *first.out() = 1;
    *first.out() = 2;
    const test_util::Owned<int, destroy> second(std::move(first));
    EXPECT_THAT(destroyed, testing::ElementsAre(1));
  }
  EXPECT_THAT(destroyed, testing::ElementsAre(1, 2));
}

}  // namespace
