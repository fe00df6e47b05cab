// The harness's named cases, beside the other names that the tests take from `support`.
#pragma once

#include "test_util/cases.h"

namespace support {

using test_util::CannotRun;
using test_util::Cases;
using test_util::Selection;

}  // namespace support
