// cuSPARSE's product of a CSR matrix and a vector, planned before anything is timed.
#pragma once

#include <cusparse.h>

#include <cstddef>
#include <cstdint>

#include "test_util.h"

namespace bench {

class CusparseSpmv {
  template <class T>
  using Buffer = test_util::DeviceBuffer<T>;

 public:
  CusparseSpmv(const Buffer<int>& offsets, const Buffer<int>& columns, const Buffer<float>& entries,
               const Buffer<float>& x, const Buffer<float>& y, cusparseSpMVAlg_t algorithm,
               cudaStream_t stream)
      : algorithm_(algorithm) {
    check(cusparseCreate(handle_.out()));
    check(cusparseSetStream(handle_, stream));
    const auto size = [](const auto& buffer) { return static_cast<std::int64_t>(buffer.size()); };
    check(cusparseCreateCsr(matrix_.out(), size(y), size(x), size(entries), offsets.data(),
                            columns.data(), entries.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                            CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    check(cusparseCreateDnVec(x_.out(), size(x), x.data(), CUDA_R_32F));
    check(cusparseCreateDnVec(y_.out(), size(y), y.data(), CUDA_R_32F));
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    scratch_ = Buffer<std::byte>(bytes);
    call(cusparseSpMV_preprocess, scratch_.data());
  }

  void operator()() const { call(cusparseSpMV, scratch_.data()); }

 private:
  static void check(cusparseStatus_t status) {
    if (status != CUSPARSE_STATUS_SUCCESS) {
      throw test_util::Failure(test_util::concat("cuSPARSE: ", cusparseGetErrorString(status)));
    }
  }

  template <class Function, class Last>
  void call(Function function, Last last) const {
    const float one = 1;
    const float zero = 0;
    check(function(handle_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_.get(), x_.get(),
                   &zero, y_.get(), CUDA_R_32F, algorithm_, last));
  }

  cusparseSpMVAlg_t algorithm_;
  test_util::Owned<cusparseHandle_t, cusparseDestroy> handle_;
  test_util::Owned<cusparseSpMatDescr_t, cusparseDestroySpMat> matrix_;
  test_util::Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec> x_;
  test_util::Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec> y_;
  Buffer<std::byte> scratch_;
};

}  // namespace bench
