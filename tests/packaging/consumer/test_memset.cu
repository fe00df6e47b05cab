// Named cases with Warpbook's case runner, in a project that is not Warpbook.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "test_util.h"
#include "test_util/suite.h"

namespace {

void check_memset(std::size_t size) {
  test_util::require_free_memory(size);
  const test_util::DeviceBuffer<std::uint8_t> bytes(size);
  const test_util::Stream stream;
  const double microseconds = test_util::median_microseconds(
      stream, [&] { WARPBOOK_CHECK(cudaMemsetAsync(bytes.data(), 7, size, stream)); });
  test_util::log_verbose(size, " bytes take ", microseconds, " microseconds");
  test_util::expect_equal("the bytes", bytes.to_host(), std::vector<std::uint8_t>(size, 7));
}

}  // namespace

int main(int argc, char** argv) {
  test_util::Suite suite("Checks cudaMemsetAsync at several sizes.");
  for (const std::size_t size : {1, 1000, 1000000}) {
    suite.add("bytes/" + std::to_string(size), size, [size] { check_memset(size); });
  }
  return suite.run(argc, argv);
}
