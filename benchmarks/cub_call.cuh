// A device-wide function of CUB with its scratch, which is allocated before anything is timed.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <functional>
#include <utility>

#include "test_util.h"

namespace bench {

class CubCall {
 public:
  // Passes its two arguments on to CUB, as the first two.
  using Call = std::function<cudaError_t(void* scratch, std::size_t& scratch_bytes)>;

  explicit CubCall(Call call) : call_(std::move(call)) {
    WARPBOOK_CHECK(call_(nullptr, scratch_bytes_));  // CUB then only says how much it needs.
    scratch_ = test_util::DeviceBuffer<std::byte>(scratch_bytes_);
  }

  void operator()() { WARPBOOK_CHECK(call_(scratch_.data(), scratch_bytes_)); }

 private:
  Call call_;
  std::size_t scratch_bytes_ = 0;
  test_util::DeviceBuffer<std::byte> scratch_;
};

}  // namespace bench
