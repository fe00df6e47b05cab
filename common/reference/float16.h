// What the references need to know about a float, __half and __nv_bfloat16 included.
#pragma once

#include "reference/detail/float16.h"

namespace reference {

using warpbook::host_detail::is_float;
using warpbook::host_detail::is_float16;
using warpbook::host_detail::Limits;
using warpbook::host_detail::Widened;
using warpbook::host_detail::widened;

}  // namespace reference
