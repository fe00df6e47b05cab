// Which machines may skip the GPU tests, on stand-ins for /sys and /dev.

#include <cstdlib>
#include <filesystem>
#include <string>
#include <tuple>

#include "support/host_support.h"
#include "test_util/gpu_presence.h"

namespace {

namespace detail = test_util::detail;
using testing::HasSubstr;

constexpr const char* skips = "(nothing thrown)";

class Machine : public testing::Test {
 protected:
  Machine() {
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
                             "WARPBOOK_REQUIRE_GPU"}) {
      unsetenv(name);
    }
  }

  void add_file(const std::string& name, const std::string& content = "") const {
    std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
    std::ignore = root.write(name, content + '\n');
  }

  struct Kind {
    const char* vendor;
    const char* pci_class;
  };

  void add_card(const std::string& address, Kind kind = {"0x10de", "0x030200"}) const {
    add_file("sys/bus/pci/devices/" + address + "/vendor", kind.vendor);
    add_file("sys/bus/pci/devices/" + address + "/class", kind.pci_class);
  }

  [[nodiscard]] std::string verdict(const detail::GpuVendor& vendor = detail::nvidia) const {
    return support::thrown<test_util::Failure>(
        [&] { detail::require_right_to_skip("no driver", vendor, root.path()); });
  }

  support::TemporaryFolder root;
};

TEST_F(Machine, WithNoGpuSkipsUnlessOneIsRequired) {
  add_card("0000:01:00.0", {"0x1a03", "0x030000"});  // A server's console.
  add_card("0000:02:00.0", {"0x10de", "0x068000"});  // An NVSwitch.
  setenv("CUDA_VISIBLE_DEVICES", "0", 1);
  EXPECT_EQ(verdict(), skips);
  setenv("WARPBOOK_REQUIRE_GPU", "1", 1);
  EXPECT_EQ(verdict(), "no driver, and WARPBOOK_REQUIRE_GPU=1");
}

TEST_F(Machine, WithACardAndNoDriverFails) {
  add_card("0000:1b:00.0");
  setenv("WARPBOOK_REQUIRE_GPU", "0", 1);
  EXPECT_THAT(verdict(),
              HasSubstr("no driver, but this machine has a GPU (PCI device 0000:1b:00.0)"));
  add_file("sys/bus/pci/drivers/vfio-pci/0000:1b:00.0");
  EXPECT_EQ(verdict(), skips);
}

TEST_F(Machine, SkipsIfHiddenOnPurposeAndFailsIfHiddenByMistake) {
  add_card("0000:1b:00.0");
  for (const char* value : {"", "-1", "-1,0", "NoDevFiles"}) {
    setenv("CUDA_VISIBLE_DEVICES", value, 1);
    EXPECT_EQ(verdict(), skips) << value;
  }
  for (const std::string value : {"8", "all", "GPU-typo", "-10", ",0"}) {
    setenv("CUDA_VISIBLE_DEVICES", value.c_str(), 1);
    EXPECT_THAT(verdict(), HasSubstr("check CUDA_VISIBLE_DEVICES=\"" + value + '"'));
  }
}

TEST_F(Machine, AContainerHasOnlyTheWorkingCardsThatItWasGiven) {
  add_card("0000:1b:00.0");
  add_file("sys/bus/pci/drivers/nvidia/0000:1b:00.0");
  EXPECT_THAT(verdict(), HasSubstr("PCI device"));
  add_file(".dockerenv");
  EXPECT_EQ(verdict(), skips);
  add_file("dev/nvidia3");
  EXPECT_THAT(verdict(), HasSubstr("/dev/nvidia3"));
}

TEST_F(Machine, AContainerDoesNotExcuseAHostWithNoDriver) {
  add_card("0000:1b:00.0");
  add_file(".dockerenv");
  EXPECT_THAT(verdict(), HasSubstr("PCI device"));
}

TEST_F(Machine, WslHasOneIfWindowsLendsItsDriver) {
  add_file("dev/dxg");
  EXPECT_EQ(verdict(), skips);
  add_file("usr/lib/wsl/lib/libcuda.so.1");
  EXPECT_THAT(verdict(), HasSubstr("/dev/dxg"));
}

TEST_F(Machine, HipForAmdLooksForAmdsCards) {
  add_card("0000:c1:00.0", {"0x1002", "0x038000"});
  EXPECT_EQ(verdict(), skips);
  EXPECT_THAT(verdict(detail::amd), HasSubstr("0000:c1:00.0"));
  setenv("HIP_VISIBLE_DEVICES", "-1", 1);
  EXPECT_EQ(verdict(detail::amd), skips);
}

TEST_F(Machine, CountsOnlyTheCardsThatHaveADeviceFile) {
  const auto count = [&] { return detail::GpuPresence(detail::nvidia, root.path()).least_count(); };
  for (const char* file : {"dev/nvidiactl", "dev/nvidia0", "dev/nvidia1"}) add_file(file);
  add_card("0000:01:00.0");
  EXPECT_EQ(count(), 1U);
  add_card("0000:02:00.0");
  add_card("0000:03:00.0");
  EXPECT_EQ(count(), 2U);
}

}  // namespace
