// CUDA's integer intrinsics, as its Math API reference describes them.

#include <algorithm>
#include <bitset>

#include "device/compiler/operations.h"
#include "test_util/text.h"

namespace compiler_test {
namespace {

using test_util::concat;
using Table = std::vector<Operation>;
using Exact = std::optional<Wide>;
using Formula = std::function<Exact(Wide, Wide, Wide)>;

Wide magnitude(Wide a) { return a < 0 ? -a : a; }

Wide lane(Type type, Wide packed, int index) {
  return integer_value(type, wrapped(type, packed >> (index * type.width)));
}

Wide saturated(Type type, Wide a) {
  return std::clamp(a, least_integer(type), greatest_integer(type));
}

void add(Table& table, const std::string& name, Type type, const std::vector<Type>& parameters,
         const Formula& formula, int weight = 3) {
  const Meaning meaning = [=](const Arguments& x) -> Result {
    Wide values[3] = {};
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      values[i] = integer_value(parameters[i], x[i]);
    }
    const Exact value = formula(values[0], values[1], values[2]);
    return value ? Result{wrapped(type, *value)} : Result{};
  };
  table.push_back({name, type, parameters, call_text(name, parameters.size()), meaning, weight,
                   oldest_architecture});
}

void add_bit_counts(Table& table, Type signed_type, Type type, const std::string& suffix) {
  const auto count_zeros = [type](Wide a, int first, int step) {
    int zeros = 0;
    while (zeros < type.width && (a >> (first + step * zeros) & 1) == 0) ++zeros;
    return zeros;
  };
  add(table, "__popc" + suffix, i32, {type},
      [](Wide a, Wide, Wide) { return std::bitset<64>(static_cast<Bits>(a)).count(); });
  add(table, "__clz" + suffix, i32, {signed_type},
      [=](Wide a, Wide, Wide) { return count_zeros(a, type.width - 1, -1); });
  add(table, "__ffs" + suffix, i32, {signed_type},
      [=](Wide a, Wide, Wide) { return a == 0 ? 0 : count_zeros(a, 0, 1) + 1; });
  add(table, "__brev" + suffix, type, {type}, [type](Wide a, Wide, Wide) {
    Wide reversed = 0;
    for (int bit = 0; bit < type.width; ++bit) reversed = reversed << 1 | (a >> bit & 1);
    return reversed;
  });
}

void add_permutes(Table& table) {
  const std::vector<Type> three(3, u32);
  add(
      table, "__byte_perm", u32, three,
      [](Wide a, Wide b, Wide selector) {
        Wide bytes = 0;
        for (int i = 0; i < 4; ++i) bytes |= lane(u8, b << 32 | a, selector >> 4 * i & 7) << 8 * i;
        return bytes;
      },
      8);
  add(table, "__funnelshift_l", u32, three,
      [](Wide low, Wide high, Wide n) { return (high << 32 | low) << (n & 31) >> 32; });
  add(table, "__funnelshift_lc", u32, three, [](Wide low, Wide high, Wide n) {
    return (high << 32 | low) << std::min<Wide>(n, 32) >> 32;
  });
  add(table, "__funnelshift_r", u32, three,
      [](Wide low, Wide high, Wide n) { return (high << 32 | low) >> (n & 31); });
  add(table, "__funnelshift_rc", u32, three,
      [](Wide low, Wide high, Wide n) { return (high << 32 | low) >> std::min<Wide>(n, 32); });
}

// `prefix` is that of the type's intrinsics: __ or __u.
void add_products(Table& table, const std::string& prefix, Type type, Type type_64) {
  const auto narrow = [type](int width) { return Type{"", type.kind, width, 0}; };
  add(table, prefix + "mulhi", type, {type, type},
      [](Wide a, Wide b, Wide) { return a * b >> 32; });
  add(table, prefix + "mul64hi", type_64, {type_64, type_64}, [](Wide a, Wide b, Wide) {
    return (a * (b >> 32) + (a * (b & 0xFFFFFFFF) >> 32)) >> 32;  // In two steps, so that it fits.
  });
  add(table, prefix + "mul24", type, {type, type},
      [=](Wide a, Wide b, Wide) { return lane(narrow(24), a, 0) * lane(narrow(24), b, 0); });
  add(table, prefix + "sad", u32, {type, type, u32},
      [](Wide a, Wide b, Wide c) { return magnitude(a - b) + c; });
  add(table, prefix + "hadd", type, {type, type},
      [](Wide a, Wide b, Wide) { return (a + b) >> 1; });
  add(table, prefix + "rhadd", type, {type, type},
      [](Wide a, Wide b, Wide) { return (a + b + 1) >> 1; });

  const auto add_dot_product = [&](const char* name, int lanes, int first_byte) {
    add(
        table, name, type, {type, type, type},
        [=](Wide a, Wide b, Wide sum) {
          for (int i = 0; i < lanes; ++i) {
            sum += lane(narrow(32 / lanes), a, i) * lane(narrow(8), b, first_byte + i);
          }
          return sum;
        },
        2);
  };
  add_dot_product("__dp4a", 4, 0);
  add_dot_product("__dp2a_lo", 2, 0);
  add_dot_product("__dp2a_hi", 2, 2);
}

// Applies the formula to each lane of its arguments, which are packed in 32 bits.
void add_packed(Table& table, const std::string& name, Type type, int arity,
                const Formula& formula) {
  add(
      table, name, u32, std::vector<Type>(arity, u32),
      [=](Wide a, Wide b, Wide c) -> Exact {
        Wide packed = 0;
        for (int i = 0; i < 32 / type.width; ++i) {
          const Exact value = formula(lane(type, a, i), lane(type, b, i), lane(type, c, i));
          if (!value) return {};
          packed |= wrapped(type, *value) << (i * type.width);
        }
        return packed;
      },
      1);
}

void add_simd(Table& table, Type type) {
  const int lanes = 32 / type.width;
  const std::string sign = type.is_signed() ? "s" : "u";
  const auto add_named = [&](const std::string& stem, int arity, const Formula& formula) {
    add_packed(table, concat("__v", stem, lanes), type, arity, formula);
  };
  const auto add_comparison = [&](const std::string& stem, bool (*holds)(Wide, Wide)) {
    add_named("set" + stem, 2, [=](Wide a, Wide b, Wide) { return holds(a, b) ? 1 : 0; });
    add_named("cmp" + stem, 2, [=](Wide a, Wide b, Wide) { return holds(a, b) ? -1 : 0; });
  };
  add_named("add" + sign + "s", 2, [=](Wide a, Wide b, Wide) { return saturated(type, a + b); });
  add_named("sub" + sign + "s", 2, [=](Wide a, Wide b, Wide) { return saturated(type, a - b); });
  add_named("absdiff" + sign, 2, [](Wide a, Wide b, Wide) { return magnitude(a - b); });
  add_named("min" + sign, 2, [](Wide a, Wide b, Wide) { return std::min(a, b); });
  add_named("max" + sign, 2, [](Wide a, Wide b, Wide) { return std::max(a, b); });
  add_named("avg" + sign, 2, [](Wide a, Wide b, Wide) { return (a + b + (a + b >= 0)) >> 1; });
  add_comparison("lt" + sign, [](Wide a, Wide b) { return a < b; });
  add_comparison("le" + sign, [](Wide a, Wide b) { return a <= b; });
  add_comparison("gt" + sign, [](Wide a, Wide b) { return a > b; });
  add_comparison("ge" + sign, [](Wide a, Wide b) { return a >= b; });
  add(
      table, concat("__vsad", sign, lanes), u32, {u32, u32},
      [=](Wide a, Wide b, Wide) {
        Wide sum = 0;
        for (int i = 0; i < lanes; ++i) sum += magnitude(lane(type, a, i) - lane(type, b, i));
        return sum;
      },
      1);

  if (type.is_signed()) {
    add_named("abs", 1, [](Wide a, Wide, Wide) { return magnitude(a); });
    add_named("absss", 1, [=](Wide a, Wide, Wide) { return saturated(type, magnitude(a)); });
    add_named("neg", 1, [](Wide a, Wide, Wide) { return -a; });
    add_named("negss", 1, [=](Wide a, Wide, Wide) { return saturated(type, -a); });
  } else {
    add_named("add", 2, [](Wide a, Wide b, Wide) { return a + b; });
    add_named("sub", 2, [](Wide a, Wide b, Wide) { return a - b; });
    add_named("haddu", 2, [](Wide a, Wide b, Wide) { return (a + b) >> 1; });
    add_comparison("eq", [](Wide a, Wide b) { return a == b; });
    add_comparison("ne", [](Wide a, Wide b) { return a != b; });
  }
}

// The DPX functions, which Hopper has instructions for.
void add_dpx(Table& table, Type type, const std::string& suffix) {
  const auto add_named = [&](const std::string& name, const Formula& formula) {
    if (type.width == 32) {
      add(table, name, type, {type, type, type}, formula, 1);
    } else {
      add_packed(table, name, type, 3, formula);
    }
  };
  for (const bool is_max : {false, true}) {
    const std::string extreme = is_max ? "max" : "min";
    const auto choose = [is_max](Wide a, Wide b) { return (a < b) == is_max ? b : a; };
    for (const bool has_relu : {false, true}) {
      if (has_relu && !type.is_signed()) continue;
      const std::string end = suffix + (has_relu ? "_relu" : "");
      const Wide floor = has_relu ? 0 : least_integer(type);
      add_named(concat("__vi", extreme, '3', end),
                [=](Wide a, Wide b, Wide c) { return std::max(choose(choose(a, b), c), floor); });
      add_named(concat("__viadd", extreme, end), [=](Wide a, Wide b, Wide c) {
        const bool overflows = saturated(type, a + b) != a + b;
        return overflows ? Exact{} : Exact{std::max(choose(a + b, c), floor)};
      });
    }
  }
}

}  // namespace

std::vector<Operation> integer_intrinsics() {
  Table table;
  add_bit_counts(table, i32, u32, "");
  add_bit_counts(table, i64, u64, "ll");
  add_permutes(table);
  add_products(table, "__", i32, i64);
  add_products(table, "__u", u32, u64);
  for (const Type type : {i8, u8, i16, u16}) add_simd(table, type);
  add_dpx(table, i32, "_s32");
  add_dpx(table, u32, "_u32");
  add_dpx(table, i16, "_s16x2");
  add_dpx(table, u16, "_u16x2");
  return table;
}

}  // namespace compiler_test
