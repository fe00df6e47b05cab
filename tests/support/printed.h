// What the device printf tests share.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <string>
#include <vector>

#include "support/suite.h"
#include "test_util.h"

namespace support {

// For Suite::run: the limit can be set only before the first kernel that prints.
inline Cases::Body size_printf_fifo(std::size_t bytes) {
  return [bytes] { WARPBOOK_CHECK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, bytes)); };
}

// All that the kernels of `launch` print.
template <class Launch>
std::string printed_by(const Launch& launch, test_util::Place place = test_util::Place::here()) {
  return test_util::capture_stdout([&] {
    launch();
    finish_kernels(place);
  });
}

// A copy of `text` in device memory, with its closing NUL.
inline test_util::DeviceBuffer<char> device_string(const std::string& text) {
  return test_util::DeviceBuffer<char>(
      std::vector<char>(text.c_str(), text.c_str() + text.size() + 1));
}

}  // namespace support
