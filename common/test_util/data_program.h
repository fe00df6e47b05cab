// The chores of a sample that takes a user's .npy file or else random values, and saves results.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include "test_util.h"
#include "test_util/memory_needs.h"
#include "test_util/npy.h"
#include "test_util/output_file.h"

namespace test_util {

template <class... Types>
struct Dtypes {};

// A program that names it includes <cuda_fp16.h>.
using AnyNumber = Dtypes<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                         std::uint32_t, std::int64_t, std::uint64_t, __half, float, double>;

// A file's values are there from the start. Random ones are drawn by DataProgram::start.
template <class T>
struct Input : Array<T> {
  std::string path;  // Empty for random values.
  std::size_t count;
  std::function<std::vector<T>()> draw;

  [[nodiscard]] static std::string dtype() { return dtype_name<T>(); }
};

class DataProgram : public Program {
 public:
  struct Help {
    std::string size;   // For --size.
    std::string input;  // For the flag below.
    std::string input_flag = "--input";
  };

  DataProgram(std::string description, const Help& help, std::size_t default_size = 1000003,
              std::size_t least_size = 0, std::size_t most_size = SIZE_MAX);
  ~DataProgram();

  // Each returns the flag's path, which is empty if the flag is not given.
  const std::string& add_input(const std::string& flag, const std::string& help);

  const std::string& add_output(const std::string& flag, const std::string& help);

  [[nodiscard]] const std::string& input_path() const { return inputs_.front(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }

  // As Program::run. It first refuses outputs that would lose something, and the files that `body`
  // saves appear only once it has passed.
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  int run(int argc, const char* const* argv, const std::function<void()>& body);

  // Calls use(input) with --input, which may have any of the types, or else with draw(size, seed).
  template <class... Types, class Draw, class Use>
  void with_input(Dtypes<Types...> /*types*/, Draw draw, Use use, Empty empty = Empty::refused) {
    if (input_path().empty()) {
      using T = typename decltype(draw(size_, seed_))::value_type;
      Input<T> input{{{size_}, {}}, "", size_, [&] { return draw(size_, seed_); }};
      return use(input);
    }
    const auto use_array = [&](auto array) {
      const std::size_t count = array.values.size();
      using T = typename decltype(array.values)::value_type;
      Input<T> input{std::move(array), input_path(), count, nullptr};
      use(input);
    };
    visit_npy<Types...>(input_path(), use_array, empty);
  }

  // Call it once the flags and files are checked. It selects the GPU, and refuses an input that is
  // too large for the memory.
  template <class T>
  void start(Input<T>& input, const MemoryNeed& need) const {
    start(input.count, sizeof(T), need);
    if (input.draw) input.values = input.draw();
  }

  void start(std::size_t count, std::size_t value_bytes, MemoryNeed need) const {
    select_device(*this);
    if (!input_path().empty()) need.host.copies -= 1;  // It has been read already.
    require_memory(need.device.total(count, value_bytes), need.host.total(count, value_bytes));
  }

  // An empty path saves nothing.
  template <class T>
  void save(const std::string& path, const std::vector<std::size_t>& shape,
            const std::vector<T>& values) {
    save(write_npy(path, shape, values));
  }

  void save(PendingFile file);

 private:
  void check_outputs() const;

  std::size_t size_;
  std::uint64_t seed_ = 1;
  std::list<std::string> inputs_;  // Lists, since the flags point into them.
  std::list<std::string> outputs_;
  std::list<PendingFile> saved_;
};

}  // namespace test_util

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/data_program.h"
#endif
