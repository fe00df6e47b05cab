// How much more memory this process can take before Linux kills it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace test_util::detail {

inline constexpr double no_memory_limit = std::numeric_limits<double>::infinity();

// The number after `key` in a file of "key number" lines, or with no key, the file's first word.
inline std::optional<double> number_in_file(const std::string& path, const std::string& key = "") {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
    file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  double number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

struct CgroupFiles {
  const char* mount;
  const char* limit;
  const char* usage;
  const char* stat_prefix;
};

inline constexpr CgroupFiles cgroup_v1{"/sys/fs/cgroup/memory", "/memory.limit_in_bytes",
                                       "/memory.usage_in_bytes", "total_"};
inline constexpr CgroupFiles cgroup_v2{"/sys/fs/cgroup", "/memory.max", "/memory.current", ""};

inline double free_in_cgroup(const std::string& folder, const CgroupFiles& files) {
  const std::optional<double> limit = number_in_file(folder + files.limit);  // None for "max".
  if (!limit) return no_memory_limit;
  double used = number_in_file(folder + files.usage).value_or(0);
  for (const char* cache : {"active_file", "inactive_file"}) {  // The kernel gives these back.
    used -=
        number_in_file(folder + "/memory.stat", files.stat_prefix + std::string(cache)).value_or(0);
  }
  return std::max(*limit - used, 0.0);
}

// The least that the machine, the process's control group, or any group above it has left. A
// container or a Slurm job is such a group. Tests give a `root` of their own.
inline double free_host_memory(const std::string& root = "") {
  double free =
      1024 * number_in_file(root + "/proc/meminfo", "MemAvailable:").value_or(no_memory_limit);
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    if (!controllers.empty() && controllers != "memory") continue;
    const CgroupFiles& files = controllers.empty() ? cgroup_v2 : cgroup_v1;
    group += '/';
    for (std::size_t end = group.find('/'); end != std::string::npos;
         end = group.find('/', end + 1)) {
      free = std::min(free, free_in_cgroup(root + files.mount + group.substr(0, end), files));
    }
  }
  return free;
}

}  // namespace test_util::detail
