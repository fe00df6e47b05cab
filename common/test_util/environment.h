// The environment variables that change what a program does.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace test_util::detail {

inline constexpr const char* seed_variable = "WARPBOOK_SEED";

// Empty if it is not set.
std::string environment_text(const char* name);

// A value such as "true" is refused: reading it as "no" could turn a dead GPU into a green run.
bool environment_switch(const char* name, bool if_unset);

std::optional<std::uint64_t> environment_seed();

inline bool is_gpu_required() { return environment_switch("WARPBOOK_REQUIRE_GPU", false); }

// The command, behind the variables that chose its GPU and its input. CTest and warpbook_accept set
// those for each test, so the user's shell does not have them.
std::string reproducing_command(const std::vector<std::string>& words);

}  // namespace test_util::detail

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/environment.h"
#endif
