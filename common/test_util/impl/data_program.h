// The definitions for test_util/data_program.h.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <utility>

#include "test_util/data_program.h"
#include "test_util/impl/linkage.h"
#include "test_util/output_file.h"

namespace test_util {

WARPBOOK_DETAIL_INLINE DataProgram::DataProgram(std::string description, const Help& help,
                                                std::size_t default_size, std::size_t least_size,
                                                std::size_t most_size)
    : Program(std::move(description)), size_(default_size) {
  add_number("--size", size_, help.size, least_size, most_size);
  add_seed(seed_);
  add_input(help.input_flag, help.input);
  add_conflict(help.input_flag, {"--size", "--seed"});
}

WARPBOOK_DETAIL_INLINE DataProgram::~DataProgram() = default;

WARPBOOK_DETAIL_INLINE const std::string& DataProgram::add_input(const std::string& flag,
                                                                 const std::string& help) {
  add_text(flag, inputs_.emplace_back(), help, "FILE");
  return inputs_.back();
}

WARPBOOK_DETAIL_INLINE const std::string& DataProgram::add_output(const std::string& flag,
                                                                  const std::string& help) {
  add_text(flag, outputs_.emplace_back(), help, "FILE");
  return outputs_.back();
}

WARPBOOK_DETAIL_INLINE int DataProgram::run(int argc, const char* const* argv,
                                            const std::function<void()>& body) {
  return Program::run(argc, argv, [&] {
    check_outputs();
    body();
    for (PendingFile& file : saved_) file.commit();
  });
}

WARPBOOK_DETAIL_INLINE void DataProgram::save(PendingFile file) {
  saved_.push_back(std::move(file));
}

WARPBOOK_DETAIL_INLINE void DataProgram::check_outputs() const {
  for (auto output = outputs_.begin(); output != outputs_.end(); ++output) {
    for (const std::string& input : inputs_) check_output_path(*output, {input});
    for (auto other = outputs_.begin(); other != output; ++other) {
      check_outputs_differ(*other, *output);
    }
  }
}

}  // namespace test_util
