// Whether the machine has a GPU, asked of Linux. A driver that does not work also says "none".
#pragma once

#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "test_util/environment.h"
#include "test_util/errors.h"
#include "test_util/text.h"

namespace test_util::detail {

struct GpuVendor {
  const char* pci_id;
  const char* kernel_driver;
  const char* device_files;  // A pattern.
  const char* wsl_library;   // Windows puts it there if it has such a GPU.
  const char* variables;     // Those that hide GPUs, with spaces between.
};

inline constexpr GpuVendor nvidia{"0x10de", "nvidia", "/dev/nvidia[0-9]*",
                                  "/usr/lib/wsl/lib/libcuda.so.1", "CUDA_VISIBLE_DEVICES"};
inline constexpr GpuVendor amd{"0x1002", "amdgpu", "/dev/kfd", "/usr/lib/wsl/lib/libamdxc64.so",
                               "HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES"};

inline bool path_exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

// Not std::filesystem, which every program would then have to parse.
inline std::vector<std::string> paths_matching(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

inline std::string first_word_of(const std::string& path) {
  std::string word;
  std::ifstream(path) >> word;
  return word;
}

// The GPUs that Linux shows to this process. Tests give a `root` of their own.
class GpuPresence {
 public:
  explicit GpuPresence(const GpuVendor& vendor, const std::string& root = "")
      : vendor_(vendor), root_(root) {
    for (const char* mark : {"/.dockerenv", "/run/.containerenv", "/run/systemd/container",
                             "/.singularity.d", "/run/secrets/kubernetes.io"}) {
      is_confined_ = is_confined_ || path_exists(root + mark);
    }
    for (const std::string& file : paths_matching(root + vendor.device_files)) {
      // EPERM is a control group's refusal, as for a Slurm job. A wrong file mode gives EACCES.
      if (access(file.c_str(), R_OK) != 0 && errno == EPERM) {
        is_confined_ = true;
      } else {
        device_files_.push_back(file);
      }
    }
    for (const std::string& device : paths_matching(root + "/sys/bus/pci/devices/*")) {
      const std::string address = device.substr(device.rfind('/') + 1);
      const bool is_gpu = first_word_of(device + "/vendor") == vendor.pci_id &&
                          starts_with(first_word_of(device + "/class"), "0x03");
      // vfio-pci keeps a card for a virtual machine.
      if (is_gpu && !is_bound(address, "vfio-pci")) cards_.push_back(address);
    }
  }

  // What shows a GPU that this process should be able to use, or nothing.
  [[nodiscard]] std::string evidence() const {
    for (const std::string& card : cards_) {
      // A container sees its host's whole bus. It was given a working card only if it has its file.
      if (!is_confined_ || !is_bound(card, vendor_.kernel_driver)) return "PCI device " + card;
    }
    if (!device_files_.empty()) return device_files_.front();
    const bool is_wsl = path_exists(root_ + "/dev/dxg") && path_exists(root_ + vendor_.wsl_library);
    return is_wsl ? root_ + "/dev/dxg" : "";
  }

  // How many, at the least, a working driver would offer.
  [[nodiscard]] std::size_t least_count() const {
    return std::min(cards_.size(), device_files_.size());
  }

 private:
  [[nodiscard]] bool is_bound(const std::string& address, const char* driver) const {
    return path_exists(concat(root_, "/sys/bus/pci/drivers/", driver, '/', address));
  }

  GpuVendor vendor_;
  std::string root_;
  bool is_confined_ = false;  // In a container or a job, which has only the GPUs that it was given.
  std::vector<std::string> device_files_;
  std::vector<std::string> cards_;  // PCI addresses.
};

// For a program that found no GPU to use, for `reason`. Throws a Failure, unless the machine has
// none or all are hidden on purpose.
inline void require_right_to_skip(const std::string& reason, const GpuVendor& vendor = nvidia,
                                  const std::string& root = "") {
  if (is_gpu_required()) throw Failure(reason + ", and WARPBOOK_REQUIRE_GPU=1");
  std::string advice = "repair the driver";
  std::istringstream variables(vendor.variables);
  for (std::string name; variables >> name;) {
    if (std::getenv(name.c_str()) == nullptr) continue;
    const std::string value = environment_text(name.c_str());
    const std::string first = value.substr(0, value.find(','));
    // NoDevFiles is Slurm's word for a job with no GPU.
    if (value.empty() || first == "-1" || first == "NoDevFiles") return;
    advice = concat("check ", name, '=', visible(value), " and the driver");
  }
  const std::string evidence = GpuPresence(vendor, root).evidence();
  if (evidence.empty()) return;
  throw Failure(concat(reason, ", but this machine has a GPU (", evidence, "); ", advice,
                       ", or set CUDA_VISIBLE_DEVICES=-1 to skip the GPU tests"));
}

}  // namespace test_util::detail
