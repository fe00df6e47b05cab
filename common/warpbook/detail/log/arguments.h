// Checks a call's arguments against its format at compile time, and turns them into what is stored.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <utility>

#include "warpbook/detail/core/float16.h"
#include "warpbook/detail/log/format.h"
#include "warpbook/detail/log/layout.h"

namespace warpbook::detail {

// What a format asks of its first `Given` arguments.
template <std::size_t Given>
struct Signature {
  struct Argument {
    LogType type = LogType::none;
    int precision = not_given;
  } arguments[Given + 1]{};  // The last takes any that are not given.
  std::size_t count = 0;
  FormatError error = FormatError::none;
  std::size_t format_size;
  std::uint64_t key = 0xCBF29CE484222325;  // The format's FNV-1a hash, made even and not zero.

  constexpr explicit Signature(std::string_view format) : format_size(format.size()) {
    const auto add = [&](LogType type, int precision) {
      arguments[std::min(count++, Given)] = {type, precision};
    };
    error = parse_format(
        format, [](std::string_view) {},
        [&](const Conversion& conversion) {
          if (conversion.width == from_argument) add(LogType::int32, not_given);
          if (conversion.precision == from_argument) add(LogType::int32, not_given);
          add(conversion.type, conversion.precision);
        });
    for (const char letter : format) {
      key = (key ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
    }
    key = key << 2U | 2U;
  }
};

template <class T>
inline constexpr bool is_integer_like = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T, class Char>
inline constexpr bool points_to = std::is_pointer_v<T> && std::is_convertible_v<T, const Char*>;
template <class T>
inline constexpr bool is_byte_string = points_to<T, signed char> || points_to<T, unsigned char>;

template <class T>
constexpr bool can_store(LogType type) {
  switch (type) {
    case LogType::int32:
      return is_integer_like<T> && sizeof(T) <= 4;
    case LogType::int64:
      return is_integer_like<T> && sizeof(T) == 8;
    case LogType::real:
      return is_float<T>;
    case LogType::pointer:
      return std::is_pointer_v<T> || std::is_null_pointer_v<T>;
    case LogType::string:
      return std::is_convertible_v<T, const char*> || is_byte_string<T>;
    case LogType::wide_string:
      return std::is_convertible_v<T, const wchar_t*>;
    case LogType::none:
      break;
  }
  return false;
}

// The compiler's note on this class names the argument, counted from 1, and its type.
template <std::size_t ArgumentNumber, class T, LogType Wanted>
struct CheckLogArgument {
  static constexpr bool fits = can_store<T>(Wanted);
  static_assert(fits || Wanted != LogType::int32,
                "WARPBOOK_LOG: %d, %u, %x, %c or * needs an integer of at most 32 bits here. For "
                "one of 64 bits write %lld, %llu or %zu, and for a float %g.");
  static_assert(fits || Wanted != LogType::int64,
                "WARPBOOK_LOG: the lengths l, ll, j, z and t need an integer of 64 bits here.");
  static_assert(
      fits || Wanted != LogType::real,
      "WARPBOOK_LOG: %f, %e, %g or %a needs a float or a double, or a 16-bit float, here.");
  static_assert(fits || Wanted != LogType::pointer, "WARPBOOK_LOG: %p needs a pointer here.");
  static_assert(fits || Wanted != LogType::string,
                "WARPBOOK_LOG: %s needs a pointer to char here, and not a volatile one.");
  static_assert(fits || Wanted != LogType::wide_string,
                "WARPBOOK_LOG: %ls needs a pointer to wchar_t here.");
};

// Reads no further than a precision allows, so the string then needs no NUL.
template <class Char>
__host__ __device__ LogString measure(const Char* string, int precision) {
  std::uint64_t length = 0;
  while ((precision < 0 || length < static_cast<unsigned>(precision)) && string[length] != 0) {
    ++length;
  }
  return {reinterpret_cast<const unsigned char*>(string), length * sizeof(Char)};
}

// C leaves a null string undefined. As in glibc, it is a word that a precision never cuts.
template <class Char>
__host__ __device__ LogString measure_or(const Char* string, const Char* if_null, int precision) {
  if (string != nullptr) return measure(string, precision);
  return measure(if_null, precision >= 0 && precision < 6 ? 0 : not_given);
}

template <LogType Type, class T>
__host__ __device__ auto to_stored(T value, [[maybe_unused]] int precision) {
  if constexpr (Type == LogType::int32) {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
  } else if constexpr (Type == LogType::int64) {
    return static_cast<std::uint64_t>(value);
  } else if constexpr (Type == LogType::pointer) {
    return std::uint64_t{reinterpret_cast<std::uintptr_t>(value)};
  } else if constexpr (Type == LogType::real) {
    const double real = detail::promoted(value);
    std::uint64_t bits = 0;
    memcpy(&bits, &real, sizeof(bits));
    return bits;
  } else if constexpr (is_byte_string<T>) {
    return to_stored<Type>(reinterpret_cast<const char*>(value), precision);
  } else if constexpr (Type == LogType::string) {
    return measure_or<char>(value, "(null)", precision);
  } else {
    return measure_or<wchar_t>(value, L"(null)", precision);
  }
}

// A call whose format is Format::text().
template <class Format, class... Arguments>
class LogCall {
  static constexpr Signature<sizeof...(Arguments)> signature{Format::text()};
  static constexpr bool is_parsed = signature.error == FormatError::none;
  static_assert(signature.error != FormatError::unfinished,
                "WARPBOOK_LOG: the format ends inside a conversion. A percent sign is %%.");
  static_assert(signature.error != FormatError::writes_memory, "WARPBOOK_LOG: %n is refused.");
  static_assert(signature.error != FormatError::unknown,
                "WARPBOOK_LOG: the format holds a conversion that C17 does not define.");
  static_assert(signature.error != FormatError::huge_number,
                "WARPBOOK_LOG: a width or a precision does not fit in an int.");
  static_assert(!is_parsed || signature.count <= sizeof...(Arguments),
                "WARPBOOK_LOG: the format needs more arguments than it is given.");
  static_assert(!is_parsed || signature.count >= sizeof...(Arguments),
                "WARPBOOK_LOG: the format uses fewer arguments than it is given.");

  using Indices = std::index_sequence_for<Arguments...>;
  template <std::size_t Index>
  static constexpr LogType type = signature.arguments[Index].type;
  template <std::size_t Index>
  static constexpr int precision = signature.arguments[Index].precision;

  template <std::size_t... Index>
  static constexpr bool do_all_fit(std::index_sequence<Index...> /*unused*/) {
    if constexpr (is_parsed && signature.count == sizeof...(Arguments)) {
      return (CheckLogArgument<Index + 1, Arguments, type<Index>>::fits && ...);
    }
    return false;
  }

 public:
  static constexpr bool is_valid = do_all_fit(Indices{});
  static constexpr std::uint64_t key = signature.key;
  static constexpr std::uint64_t format_size = signature.format_size;

  // Calls `use` with the arguments as they are to be stored.
  template <class Use>
  __host__ __device__ __forceinline__ static void with_stored(Use use, Arguments... arguments) {
    // Or further errors would bury the one that says what is wrong.
    if constexpr (is_valid) store_each(Indices{}, use, arguments...);
  }

 private:
  template <class T>
  __host__ __device__ static int as_precision([[maybe_unused]] T value) {
    if constexpr (is_integer_like<T>) return static_cast<int>(value);
    return not_given;
  }

  template <std::size_t... Index, class Use>
  __host__ __device__ __forceinline__ static void store_each(
      std::index_sequence<Index...> /*unused*/, Use use, Arguments... arguments) {
    // The precision of "%.*s" is the argument before the string.
    [[maybe_unused]] const int previous[] = {not_given, as_precision(arguments)...};
    use(to_stored<type<Index>>(
        arguments, precision<Index> == from_argument ? previous[Index] : precision<Index>)...);
  }
};

}  // namespace warpbook::detail
