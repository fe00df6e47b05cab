// Device printf formats as the host's snprintf does: each flag, width, precision, length and
// conversion that the CUDA Programming Guide lists, in every combination that C defines.

#include <cstddef>
#include <cstdio>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "support/printed.h"
#include "support/suite.h"
#include "test_util.h"

namespace {

using test_util::concat;
using Texts = std::vector<std::string>;

constexpr std::size_t longest_text = 1000;

template <class... Arguments>
std::string host_format(const char* format, Arguments... arguments) {
  char text[longest_text];
  std::snprintf(text, sizeof(text), format, arguments...);
  return text;
}

// A string travels to the device by value, and is printed from there.
struct Word {
  char letters[24];
};

template <class T>
__host__ __device__ T argument(const T& value) {
  return value;
}

__host__ __device__ const char* argument(const Word& word) { return word.letters; }

// The index after the value shows whether the value used up the right number of bytes.
template <class T>
struct Call {
  char format[48];
  int star_width;  // 0 if the format has no *.
  T value;
};

template <class T>
__global__ void make_calls(const Call<T>* calls, int count, int* returns) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const Call<T>& call = calls[i];
  returns[i] = call.star_width == 0 ? printf(call.format, argument(call.value), i)
                                    : printf(call.format, call.star_width, argument(call.value), i);
}

// Each subset of `flags`, with each width and precision.
Texts modifiers(const std::string& flags, const Texts& precisions) {
  Texts all;
  for (unsigned subset = 0; subset >> flags.size() == 0; ++subset) {
    std::string chosen;
    for (std::size_t i = 0; i < flags.size(); ++i) {
      if ((subset >> i) % 2 == 1) chosen += flags[i];
    }
    for (const char* width : {"", "2", "14", "*"}) {
      for (const std::string& precision : precisions) {
        all.push_back(concat(chosen, width, precision));
      }
    }
  }
  return all;
}

template <class T>
void check_conversion(const std::string& conversion, const Texts& all_modifiers,
                      const std::vector<T>& values) {
  std::vector<Call<T>> calls;
  std::string expected;
  std::vector<int> expected_returns;
  for (const std::string& modifier : all_modifiers) {
    const std::string spec = modifier + conversion;
    for (const T& value : values) {
      const int i = static_cast<int>(calls.size());
      Call<T>& call = calls.emplace_back();
      concat(spec, " [%", spec, "] %d\n").copy(call.format, sizeof(call.format) - 1);
      call.value = value;
      if (modifier.find('*') == std::string::npos) {
        expected += host_format(call.format, argument(value), i);
        expected_returns.push_back(2);
      } else {
        call.star_width = i % 2 == 0 ? 11 : -11;  // A negative width aligns to the left.
        expected += host_format(call.format, call.star_width, argument(value), i);
        expected_returns.push_back(3);
      }
    }
  }

  const int count = static_cast<int>(calls.size());
  const test_util::DeviceBuffer<Call<T>> device_calls(calls);
  const test_util::DeviceBuffer<int> returns(calls.size());
  const std::string text = support::printed_by([&] {
    make_calls<<<(count + 127) / 128, 128>>>(device_calls.data(), count, returns.data());
  });
  test_util::expect_lines_in_any_order("lines", text, test_util::split_lines(expected));
  test_util::expect_equal("return values", returns.to_host(), expected_returns);
}

template <class T>
void add_conversion(support::Suite& suite, const std::string& type, const std::string& conversion,
                    const Texts& all_modifiers, const std::vector<T>& values) {
  suite.add(concat("conversion/%", conversion, '/', type), all_modifiers.size() * values.size(),
            [=] { check_conversion(conversion, all_modifiers, values); });
}

template <class Signed>
void add_integers(support::Suite& suite, const std::string& type, const std::string& length) {
  using Unsigned = std::make_unsigned_t<Signed>;
  using Limits = std::numeric_limits<Signed>;
  const std::vector<Signed> values = {0, 7, -1, -4321, Limits::min(), Limits::max()};
  const std::vector<Unsigned> unsigned_values(values.begin(), values.end());
  const Texts precisions = {"", ".0", ".7"};
  for (const char conversion : {'d', 'i'}) {
    add_conversion(suite, type, length + conversion, modifiers("-+ 0", precisions), values);
  }
  for (const char conversion : {'u', 'o', 'x', 'X'}) {
    add_conversion(suite, "unsigned_" + type, length + conversion,
                   modifiers(conversion == 'u' ? "-+ 0" : "-+ 0#", precisions), unsigned_values);
  }
}

template <class Float>
void add_floats(support::Suite& suite, const std::string& type, const std::string& length) {
  using Limits = std::numeric_limits<Float>;
  const std::vector<Float> values = {0,
                                     -Float{0},
                                     2.5,
                                     static_cast<Float>(-0.1),
                                     static_cast<Float>(987654.321),
                                     Limits::denorm_min(),
                                     Limits::max(),
                                     -Limits::infinity(),
                                     Limits::quiet_NaN()};
  for (const char conversion : std::string("eEfgGaA")) {
    add_conversion(suite, type, length + conversion, modifiers("-+ 0#", {"", ".0", ".17"}), values);
  }
}

// An int, a double, a string and a long long in turn, so that the arguments need padding.
template <std::size_t Index>
__host__ __device__ auto mixed_argument() {
  if constexpr (Index % 4 == 0) {
    return -static_cast<int>(Index) - 1;
  } else if constexpr (Index % 4 == 1) {
    return Index + 0.25;
  } else if constexpr (Index % 4 == 2) {
    return &"abcdefghijklmnopqrstuvwxyz012345"[Index];
  } else {
    return (1LL << 40U) + static_cast<long long>(Index);
  }
}

template <class... Arguments>
__global__ void print_once(int* returned, const char* format, Arguments... arguments) {
  *returned = printf(format, arguments...);  // NOLINT(clang-diagnostic-format-security)
}

template <std::size_t... Indices>
__global__ void print_mixed(int* returned, const char* format) {
  *returned = printf(format, mixed_argument<Indices>()...);
}

template <class Kernel, class... Arguments>
void check_call(Kernel kernel, const char* format, const std::string& expected, int expected_return,
                Arguments... arguments) {
  const test_util::DeviceBuffer<int> returned(1);
  const std::string text =
      support::printed_by([&] { kernel<<<1, 1>>>(returned.data(), format, arguments...); });
  test_util::expect_equal("text", text, expected);
  test_util::expect_equal("return value", returned.to_host().front(), expected_return);
}

template <std::size_t... Indices>
void check_mixed(std::index_sequence<Indices...> /*unused*/) {
  const char* const specs[] = {" %d", " %.2f", " %s", " %lld"};
  const std::string format = concat("mixed:", specs[Indices % 4]..., '\n');
  check_call(print_mixed<Indices...>, support::device_string(format).data(),
             host_format(format.c_str(), mixed_argument<Indices>()...), sizeof...(Indices));
}

template <std::size_t... Counts>
void add_argument_counts(support::Suite& suite, std::index_sequence<Counts...> /*unused*/) {
  (suite.add(concat("arguments/", Counts + 1, "_mixed"),
             [] { check_mixed(std::make_index_sequence<Counts + 1>{}); }),
   ...);
}

void check_no_arguments(const std::string& format, const std::string& expected) {
  check_call(print_once<>, support::device_string(format).data(), expected, 0);
}

void check_string(const char* device_text, const std::string& expected) {
  check_call(print_once<const char*>, support::device_string("[%s]\n").data(),
             "[" + expected + "]\n", 1, device_text);
}

void add_special_cases(support::Suite& suite) {
  suite.add("arguments/none", [] { check_no_arguments("plain\n", "plain\n"); });
  suite.add("special/percent_sign", [] { check_no_arguments("100%% sure\n", "100% sure\n"); });
  suite.add("special/no_newline", [] { check_no_arguments("open", "open"); });
  suite.add("special/null_format", [] { check_call(print_once<>, nullptr, "", -1); });
  suite.add("special/null_string", [] { check_string(nullptr, "(null)"); });
  const auto add_string = [&](const std::string& name, const std::string& text) {
    suite.add("special/" + name, text.size(),
              [text] { check_string(support::device_string(text).data(), text); });
  };
  add_string("percent_in_string", "%d %s %n %%");
  add_string("utf8", "αβγ → 漢字");
  add_string("long_string", std::string(100000, 'w'));
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks device printf's formats against the host's snprintf.");
  add_integers<short>(suite, "short", "h");
  add_integers<int>(suite, "int", "");
  add_integers<long>(suite, "long", "l");
  add_integers<long long>(suite, "long_long", "ll");
  add_floats<float>(suite, "float", "");
  add_floats<double>(suite, "double", "");
  add_floats<double>(suite, "double", "l");
  add_conversion<char>(suite, "char", "c", modifiers("-", {""}), {'a', ' ', '%', '~'});
  add_conversion<Word>(suite, "string", "s", modifiers("-", {"", ".0", ".3", ".40"}),
                       {{""}, {"ab"}, {"longer than the width"}});
  add_conversion<const void*>(suite, "pointer", "p", modifiers("-", {""}), {nullptr, &suite});
  add_argument_counts(suite, std::make_index_sequence<32>{});
  add_special_cases(suite);

  constexpr std::size_t most_calls = 3456;  // 32 sets of flags, 4 widths, 3 precisions, 9 floats.
  return suite.run(
      argc, argv,
      support::size_printf_fifo(test_util::printf_fifo_bytes(most_calls, longest_text)));
}
