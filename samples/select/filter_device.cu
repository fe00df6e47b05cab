// Keeps the values of an array that a mask picks, as NumPy's a[mask] does, in one pass.
//
//   nvcc -arch=sm_75 -Icommon samples/select/filter_device.cu -o filter_device

#include <cuda_fp16.h>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <type_traits>
#include <vector>

#include "reference/select.h"
#include "test_util.h"
#include "test_util/mask.h"
#include "test_util/npy.h"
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
void filter_and_check(const std::vector<T>& values, const test_util::Mask& mask,
                      const std::string& output) {
  const std::vector<Word<T>> words = same_bits<Word<T>>(values);
  const std::vector<std::uint8_t> flags = mask.spread_over(words.size());
  const std::vector<Word<T>> kept_words = filter_on_device(words, flags);
  test_util::expect_equal("kept", kept_words, reference::filter_flagged(words, flags));

  const std::vector<T> kept = same_bits<T>(kept_words);
  if constexpr (std::is_integral_v<T>) {
    std::cout << test_util::first_few("values", values) << test_util::first_few("flags", flags)
              << test_util::first_few("kept", kept);
  }
  std::cout << "kept " << kept.size() << " of " << values.size() << ' '
            << test_util::dtype_name<T>() << " values\n";
  if (!output.empty()) test_util::save_npy(output, mask.result_shape(), kept);
}

int main(int argc, char** argv) {
  std::size_t size = 1000003;
  std::uint64_t seed = 1;
  std::string input;
  std::string mask_file;
  std::string output;
  test_util::Program program("Keeps the values that a mask picks, with warpbook::filter_flagged.");
  program.add_number("--size", size, "how many random int32 values, under a random mask");
  program.add_seed(seed);
  program.add_text("--input", input, "a .npy of bools or numbers, of any shape", "FILE");
  program.add_text("--mask", mask_file, "a bool .npy of that shape, or one that picks rows",
                   "FILE");
  program.add_text("--output", output, "save input[mask] as .npy", "FILE");
  program.add_conflict("--input", {"--size", "--seed"});

  return program.run(argc, argv, [&] {
    if (input.empty() != mask_file.empty()) {
      throw test_util::UsageError("--input and --mask go together; give both or neither");
    }
    test_util::check_output_path(output, {input, mask_file});
    const auto prepare_for = [&](double bytes) {
      test_util::select_device(program);
      test_util::require_memory(3 * bytes, 6 * bytes);
    };
    if (input.empty()) {
      prepare_for(test_util::bytes_of<std::int32_t>(size));
      filter_and_check(test_util::random_positive_integers<std::int32_t>(size, 999, seed),
                       test_util::random_mask(size, seed + 1), output);
      return;
    }
    const auto filter_file = [&](const auto& array) {
      using Value = typename decltype(array.values)::value_type;
      const test_util::Mask mask = test_util::load_mask(mask_file, array.shape);
      prepare_for(test_util::bytes_of<Value>(array.values.size()));
      filter_and_check(array.values, mask, output);
    };
    test_util::visit_npy<test_util::Bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t,
                         std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, __half, float,
                         double, std::complex<float>, std::complex<double>>(
        input, filter_file, test_util::Empty::allowed);
  });
}
