// Capturing stdout inside the process, to check what device printf really delivered.
#pragma once

#include <functional>
#include <string>

namespace test_util {

// Returns what reached stdout while `print` ran; `print` must synchronise with its kernels.
// The text goes to a temporary file, since a pipe would block once it was full.
std::string capture_stdout(const std::function<void()>& print);

}  // namespace test_util

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/capture.h"
#endif
