// The flags and files that every pipeline sample shares.
#pragma once

#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "test_util/data_program.h"
#include "test_util/pipeline_job.h"

namespace test_util {

class PipelineProgram : public DataProgram {
 public:
  // `max_n` is the longest signal that the program takes.
  explicit PipelineProgram(std::string description, std::size_t max_n = max_extent)
      : DataProgram(
            std::move(description),
            {"complex values in a signal", "complex64 .npy, shaped n or batch x n", "--input-x"},
            100, 1, max_n),
        y_path_(add_input("--input-y", "the same, for y")),
        output_path_(add_output("--output", "save the prefix sums as float32 .npy")),
        max_n_(max_n) {
    add_number("--batch", job_.batch, "signals, each scanned by itself", 1, max_extent);
    add_switch("--exclusive", job_.exclusive, "leave each value out of its own prefix sum");
    add_conflict("--input-x", {"--batch"});
  }

  // The job of the flags and the files. Random signals are missing until start_job().
  const PipelineJob& read_job() {
    if (input_path().empty() != y_path_.empty()) {
      throw UsageError("--input-x and --input-y go together; give both or neither");
    }
    job_.n = size();
    is_batched_ = given("--batch");
    if (!input_path().empty()) read_files();
    return job_;
  }

  // Selects the GPU, and refuses a job unless `device_arrays` arrays of x's size fit on it.
  void start_job(int device_arrays) {
    select_device(*this);
    require_memory(device_arrays * job_.array_bytes(), job_.host_bytes());
    if (job_.x.empty()) job_.draw_signals(seed());
  }

  void save_sums(const std::vector<float>& sums) {
    using Shape = std::vector<std::size_t>;
    save(output_path_, is_batched_ ? Shape{job_.batch, 2 * job_.n} : Shape{2 * job_.n}, sums);
  }

 private:
  // Far past any memory, yet small enough that the lengths worked out from it cannot overflow.
  static constexpr std::size_t max_extent = std::size_t{1} << 56U;

  void read_files() {
    auto x = read_signals(input_path());
    auto y = read_signals(y_path_);
    if (x.shape != y.shape) {
      throw UsageError(concat(input_path(), " has shape ", detail::shape_text(x.shape), " but ",
                              y_path_, " has ", detail::shape_text(y.shape),
                              "; save them in the same shape"));
    }
    is_batched_ = x.shape.size() == 2;
    job_.n = x.shape.back();
    job_.batch = x.values.size() / job_.n;
    job_.x = std::move(x.values);
    job_.y = std::move(y.values);
  }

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

  const std::string& y_path_;
  const std::string& output_path_;
  std::size_t max_n_;
  PipelineJob job_;
  bool is_batched_ = false;
};

}  // namespace test_util
