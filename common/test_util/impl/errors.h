// The definitions for test_util/errors.h.
#pragma once

#include <exception>
#include <new>
#include <stdexcept>
#include <string>

#include "test_util/errors.h"
#include "test_util/impl/linkage.h"

namespace test_util {
namespace detail {

WARPBOOK_DETAIL_INLINE std::string describe(const std::exception& error) {
  std::string message = error.what();
  if (dynamic_cast<const std::bad_alloc*>(&error) == nullptr) return message;
  const bool is_device = message.find("cudaError") != std::string::npos;
  return (is_device ? "out of device memory (" : "out of host memory (") + message + ')';
}

}  // namespace detail

WARPBOOK_DETAIL_INLINE Failure::Failure(Place place, const std::string& message)
    : std::runtime_error(std::string(place.file) + ':' + std::to_string(place.line) + ": " +
                         message) {}

}  // namespace test_util
