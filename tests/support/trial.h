// One call of an algorithm under test: its circumstances, its arrays, and the check of each.
//
// The arrays are in device memory, or in the host's for Thrust's CPU back end. Each lies between
// guards. When the trial ends, the guards and the inputs must be unchanged.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "reference/segmented.h"
#include "support/format.h"
#include "test_util/errors.h"

namespace support {

using Bytes = std::vector<std::uint8_t>;

using reference::Segments;

enum class Launch : std::uint8_t {
  on_stream,
  as_graph,
  behind_producer,  // The inputs arrive late, in the order of the stream.
  dry_run,          // Nothing is allocated or run.
};

struct Setup {
  int count = 0;
  Segments segments;  // One that holds all the items, unless the algorithm takes segments.
  int offset = 0;     // Each array starts this many items past an aligned address.
  Launch launch = Launch::on_stream;
  bool is_in_place = false;  // If the algorithm allows it.

  static Setup flat(int count, int offset = 0, Launch launch = Launch::on_stream);
  // `gap` items after each segment belong to none.
  static Setup segmented(const std::vector<int>& lengths, int gap,
                         Launch launch = Launch::on_stream);
};

class TrialArray;

class Trial : public Setup {
 public:
  using Place = test_util::Place;
  enum class Role : std::uint8_t { input, output, in_place };

  Trial(Setup setup, std::uint64_t seed);
  ~Trial();

  // Each call gives the next of a sequence that the seed fixes.
  std::uint64_t random_bits();
  int random_below(int bound) { return static_cast<int>(random_bits() % bound); }

  // One of `usual`, or in a third of the small trials one of `extreme`. The large trials are too
  // few to spend on a choice that leaves the algorithm little to do.
  int pick(const std::vector<int>& usual, const std::vector<int>& extreme);

  template <class T>
  const T* input(const std::vector<T>& values) {
    const auto* const bytes = static_cast<const void*>(values.data());
    return static_cast<T*>(add_array(bytes, values.size(), format_of<T>(), Role::input));
  }

  template <class T>
  T* in_place(const std::vector<T>& values) {
    return static_cast<T*>(add_array(values.data(), values.size(), format_of<T>(), Role::in_place));
  }

  // It starts poisoned.
  template <class T>
  T* output(std::size_t size) {
    return static_cast<T*>(add_array(nullptr, size, format_of<T>(), Role::output));
  }

  // For an algorithm whose output may be its input. In some trials it is.
  template <class T>
  std::pair<const T*, T*> input_and_output(const std::vector<T>& values) {
    if (!is_in_place) return {input(values), output<T>(values.size())};
    T* const both = in_place(values);
    return {both, both};
  }

  // What the array held before the call, and what it holds now.
  template <class T>
  [[nodiscard]] std::vector<T> before(const T* array) const {
    return as_values<T>(bytes_before(array));
  }
  template <class T>
  [[nodiscard]] std::vector<T> after(const T* array) const {
    return as_values<T>(bytes_after(array));
  }

  // The array must start with exactly these bits. The rest of an output must be unwritten.
  template <class T>
  void expect(const std::string& what, const T* array, const std::vector<T>& expected,
              Place place = Place::here()) const {
    expect_start(what, array, expected.data(), expected.size(), /*is_exact=*/true, place);
  }

  // The same, but values that compare equal may stand for each other, as -0 may for +0.
  template <class T>
  void expect_equivalent(const std::string& what, const T* array, const std::vector<T>& expected,
                         Place place = Place::here()) const {
    expect_start(what, array, expected.data(), expected.size(), /*is_exact=*/false, place);
  }

  // For the harness.
  [[nodiscard]] Bytes bytes_before(const void* array) const;
  [[nodiscard]] Bytes bytes_after(const void* array) const;
  [[nodiscard]] const std::vector<std::unique_ptr<TrialArray>>& arrays() const { return arrays_; }
  void expect_no_stray_writes() const;

 private:
  template <class T>
  static std::vector<T> as_values(const Bytes& bytes) {
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!bytes.empty()) std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
    return values;
  }

  void* add_array(const void* values, std::size_t size, Format format, Role role);
  [[nodiscard]] const TrialArray& find(const void* array) const;
  void expect_start(const std::string& what, const void* array, const void* expected,
                    std::size_t size, bool is_exact, Place place) const;

  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
  std::vector<std::unique_ptr<TrialArray>> arrays_;
};

void expect_same_bytes(const std::string& what, const Bytes& actual, const Bytes& expected,
                       Format format, test_util::Place place);

// For results that are already on the host. It compares bits.
template <class T>
void expect_same(const std::string& what, const std::vector<T>& actual,
                 const std::vector<T>& expected,
                 test_util::Place place = test_util::Place::here()) {
  const auto bytes = [](const std::vector<T>& values) {
    const auto* const first = reinterpret_cast<const std::uint8_t*>(values.data());
    return Bytes(first, first + values.size() * sizeof(T));
  };
  expect_same_bytes(what, bytes(actual), bytes(expected), format_of<T>(), place);
}

// For a count or an index, of whatever type the algorithm gives it.
inline void expect_number(const std::string& what, std::int64_t actual, std::int64_t expected,
                          test_util::Place place = test_util::Place::here()) {
  expect_same<std::int64_t>(what, {actual}, {expected}, place);
}

}  // namespace support
