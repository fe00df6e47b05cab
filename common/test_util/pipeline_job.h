// The flags, inputs and output file that every pipeline sample shares.
#pragma once

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "reference/fft.h"
#include "test_util/errors.h"
#include "test_util/host_memory.h"
#include "test_util/inputs.h"
#include "test_util/npy.h"
#include "test_util/program.h"

namespace test_util {

// `batch` signals of `n` values each, one after another.
using Signals = std::vector<std::complex<float>>;

class PipelineJob {
 public:
  static constexpr std::complex<float> alpha{0.3F, 0.7F};

  std::size_t n = 100;
  std::size_t batch = 1;
  bool exclusive = false;
  Signals x;
  Signals y;

  PipelineJob() = default;

  // Declares the flags. `max_n` is the longest signal that the program takes.
  explicit PipelineJob(Program& program, std::size_t max_n = max_extent)
      : program_(&program), max_n_(max_n) {
    program.add_number("--size", n, "complex values in a signal", 1, max_n);
    program.add_number("--batch", batch, "signals, each scanned by itself", 1, max_extent);
    program.add_seed(seed_);
    program.add_switch("--exclusive", exclusive, "leave each value out of its own prefix sum");
    program.add_text("--input-x", x_path_, "complex64 .npy, shaped n or batch x n", "FILE");
    program.add_text("--input-y", y_path_, "the same, for y", "FILE");
    program.add_text("--output", output_path_, "save the prefix sums as float32 .npy", "FILE");
    program.add_conflict("--input-x", {"--size", "--batch", "--seed"});
  }

  // Checks the user's files, if any, and takes x, y, n and batch from them.
  void read_files() {
    check_output_path(output_path_, {x_path_, y_path_});
    is_batched_ = program_->given("--batch");
    if (x_path_.empty() != y_path_.empty()) {
      throw UsageError("--input-x and --input-y go together; give both or neither");
    }
    if (x_path_.empty()) return;

    auto x_array = read_signals(x_path_);
    auto y_array = read_signals(y_path_);
    if (x_array.shape != y_array.shape) {
      throw UsageError(concat(x_path_, " has shape ", detail::shape_text(x_array.shape), " but ",
                              y_path_, " has ", detail::shape_text(y_array.shape),
                              "; save them in the same shape"));
    }
    is_batched_ = x_array.shape.size() == 2;
    n = x_array.shape.back();
    batch = x_array.values.size() / n;
    x = std::move(x_array.values);
    y = std::move(y_array.values);
  }

  // Makes x and y from the seed, unless files gave them.
  void make_missing_signals() {
    if (!x.empty()) return;
    x = random_values<std::complex<float>>(n * batch, seed_);
    y = random_values<std::complex<float>>(n * batch, ~seed_);
  }

  // The size of x, or of any one stage's result.
  [[nodiscard]] double array_bytes() const {
    return bytes_of<std::complex<float>>(n) * static_cast<double>(batch);
  }

  // The inputs, four results, and the reference's working set for one signal.
  [[nodiscard]] double host_bytes() const {
    return 6 * array_bytes() + reference::Fft::bytes_needed(n) + bytes_of<double>(16 * n);
  }

  void save(const std::vector<float>& sums) const {
    if (output_path_.empty()) return;
    using Shape = std::vector<std::size_t>;
    save_npy(output_path_, is_batched_ ? Shape{batch, 2 * n} : Shape{2 * n}, sums);
  }

 private:
  // Far past any memory, yet small enough that the lengths worked out from it cannot overflow.
  static constexpr std::size_t max_extent = std::size_t{1} << 56U;

  [[nodiscard]] Array<std::complex<float>> read_signals(const std::string& path) const {
    auto array = load_npy<std::complex<float>>(path);
    if (array.shape.empty() || array.shape.size() > 2) {
      throw UsageError(concat(path, " has shape ", detail::shape_text(array.shape),
                              "; reshape it to (n,) or (batch, n)"));
    }
    if (array.shape.back() > max_n_) {
      throw UsageError(concat(path, " has signals of ", array.shape.back(),
                              " values; this program takes at most ", max_n_));
    }
    // The FFT can gain a factor of n, and so can the scan.
    const auto length = static_cast<double>(array.shape.back());
    const double limit = std::numeric_limits<float>::max() / (8 * length * length);
    for (std::size_t i = 0; i < array.values.size(); ++i) {
      if (std::abs(array.values[i]) <= limit) continue;
      throw UsageError(concat(path, " holds ", array.values[i], " at index ", i,
                              "; for float32 not to overflow, make every value finite and at most ",
                              limit, " in magnitude"));
    }
    return array;
  }

  const Program* program_ = nullptr;
  std::size_t max_n_ = max_extent;
  std::uint64_t seed_ = 1;
  std::string x_path_;
  std::string y_path_;
  std::string output_path_;
  bool is_batched_ = false;
};

}  // namespace test_util
