// Keeps the values of an array that a mask picks, as NumPy's a[mask] does, in one pass.
//
//   nvcc -arch=sm_75 -Icommon samples/select/filter_device.cu -o filter_device

#include <cuda_fp16.h>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <type_traits>
#include <vector>

#include "reference/select.h"
#include "test_util.h"
#include "test_util/data_program.h"
#include "test_util/mask.h"
#include "warpbook/device/select.cuh"

template <class T>
std::vector<T> filter_on_device(const std::vector<T>& host_values,
                                const std::vector<std::uint8_t>& host_flags) {
  const test_util::DeviceBuffer<T> values(host_values);
  const test_util::DeviceBuffer<std::uint8_t> flags(host_flags);
  const test_util::DeviceBuffer<T> kept(values.size());  // Or filter in place, into `values`.
  const test_util::DeviceBuffer<std::int64_t> kept_count(1);
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);  // Owns the scratch. Keep one for all of a stream's calls.

  WARPBOOK_CHECK(warpbook::filter_flagged(values.data(), flags.data(), values.size(), kept.data(),
                                          kept_count.data(), workspace));
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  return kept.to_host(kept_count.to_host().front());
}

// A filter by flags only moves bits. So types of one size can share a kernel, and a NaN can be
// checked like any other value. A complex128 moves as two words.
template <class T>
using Word = std::conditional_t<sizeof(T) <= 2,
                                std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>,
                                std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

template <class To, class From>
std::vector<To> same_bits(const std::vector<From>& from) {
  const std::size_t bytes = from.size() * sizeof(From);
  std::vector<To> to(bytes / sizeof(To));
  std::copy_n(reinterpret_cast<const char*>(from.data()), bytes,
              reinterpret_cast<char*>(to.data()));
  return to;
}

template <class T>
std::vector<T> filter_and_check(const std::vector<T>& values, const test_util::Mask& mask) {
  const std::vector<Word<T>> words = same_bits<Word<T>>(values);
  const std::vector<std::uint8_t> flags = mask.spread_over(words.size());
  const std::vector<Word<T>> kept_words = filter_on_device(words, flags);
  test_util::expect_equal("kept", kept_words, reference::filter_flagged(words, flags));

  std::vector<T> kept = same_bits<T>(kept_words);
  if constexpr (std::is_integral_v<T>) {
    std::cout << test_util::first_few("values", values) << test_util::first_few("flags", flags)
              << test_util::first_few("kept", kept);
  }
  std::cout << "kept " << kept.size() << " of " << values.size() << ' '
            << test_util::dtype_name<T>() << " values\n";
  return kept;
}

int main(int argc, char** argv) {
  test_util::DataProgram program(
      "Keeps the values that a mask picks, with warpbook::filter_flagged.",
      {"how many random int32 values, under a random mask",
       "a .npy of bools or numbers, of any shape"});
  const auto& mask_path =
      program.add_input("--mask", "a bool .npy of that shape, or one that picks rows");
  const auto& output = program.add_output("--output", "save input[mask] as .npy");

  const auto draw = [](std::size_t size, std::uint64_t seed) {
    return test_util::random_positive_integers<std::int32_t>(size, 999, seed);
  };
  const auto filter = [&](auto& input) {
    test_util::Mask mask;
    if (!mask_path.empty()) mask = test_util::load_mask(mask_path, input.shape);
    program.start(input, test_util::memory_for::filter);
    if (mask_path.empty()) mask = test_util::random_mask(input.count, program.seed() + 1);
    program.save(output, mask.result_shape(), filter_and_check(input.values, mask));
  };
  using Types =
      test_util::Dtypes<test_util::Bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t,
                        std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, __half, float,
                        double, std::complex<float>, std::complex<double>>;
  return program.run(argc, argv, [&] {
    if (program.given("--input") != program.given("--mask")) {
      throw test_util::UsageError("--input and --mask go together; give both or neither");
    }
    program.with_input(Types{}, draw, filter, test_util::Empty::allowed);
  });
}
