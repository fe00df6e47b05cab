// Warpbook's version. The build reads it from here.
#pragma once

namespace test_util::detail {

inline constexpr const char* warpbook_version = "0.3.0";

}  // namespace test_util::detail
