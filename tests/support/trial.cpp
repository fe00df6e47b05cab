#include "support/trial.h"
#include "support/back_end.h"

#include <algorithm>
#include <iomanip>

#include "support/sorted.h"
#include "support/trial_array.h"
#include "test_util/compare.h"
#include "test_util/format.h"
#include "test_util/inputs.h"

namespace support {
namespace {

using test_util::concat;

template <class T>
T load(const std::uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

std::string show(const std::uint8_t* item, Format format) {
  using Kind = Format::Kind;
  if (format.kind == Kind::unsigned_integer) return concat(format.key_bits(item));
  if (format.kind == Kind::signed_integer) {
    const std::uint64_t sign = format.sign_bit();
    return concat(static_cast<std::int64_t>((format.key_bits(item) ^ sign) - sign));
  }
  if (format.kind == Kind::keyed) {
    const auto record = load<Keyed>(item);
    return concat('{', record.key, ", ", record.index, ", ", record.noise, '}');
  }
  std::string text = "0x";
  for (std::size_t i = format.bytes; i-- > 0;) {
    text += concat(std::hex, std::setfill('0'), std::setw(2), +item[i]);
  }
  if (format.kind != Kind::floating || format.bytes == 2) return text;
  return text + " = " +
         (format.bytes == 4 ? test_util::exact_digits(load<float>(item))
                            : test_util::exact_digits(load<double>(item)));
}

}  // namespace

void expect_same_bytes(const std::string& what, const Bytes& actual, const Bytes& expected,
                       Format format, test_util::Place place) {
  if (actual == expected) return;
  const std::size_t count = expected.size() / format.bytes;
  if (actual.size() != expected.size()) {
    throw test_util::Failure(
        place, concat(what, ": expected ", count, " values, got ", actual.size() / format.bytes));
  }
  std::size_t wrong = 0;
  std::string first_few;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint8_t* const got = &actual[i * format.bytes];
    const std::uint8_t* const right = &expected[i * format.bytes];
    if (std::memcmp(got, right, format.bytes) == 0) continue;
    if (++wrong > test_util::detail::max_mismatches_shown) continue;
    first_few +=
        concat("\n  [", i, "] expected ", show(right, format), ", got ", show(got, format));
  }
  throw test_util::Failure(place,
                           concat(what, ": ", wrong, " of ", count, " values wrong", first_few));
}

Setup Setup::flat(int count, int offset, Launch launch) {
  return {count, {{0}, {count}}, offset, launch};
}

Setup Setup::segmented(const std::vector<int>& lengths, int gap, Launch launch) {
  Setup setup{0, {}, gap % 2, launch};
  for (const int length : lengths) {
    setup.segments.begins.push_back(setup.count);
    setup.segments.ends.push_back(setup.count + length);
    setup.count += length + gap;
  }
  return setup;
}

Trial::Trial(Setup setup, std::uint64_t seed) : Setup(std::move(setup)), seed_(seed) {}
Trial::~Trial() = default;

std::uint64_t Trial::random_bits() { return test_util::random_word(seed_, draws_++); }

int Trial::pick(const std::vector<int>& usual, const std::vector<int>& extreme) {
  const std::vector<int>& choices = count < 30000 && random_below(3) == 0 ? extreme : usual;
  return choices[random_below(choices.size())];
}

void* Trial::add_array(const void* values, std::size_t size, Format format, Role role) {
  if (launch == Launch::dry_run) {
    // The runtime checks the addresses of a copy even while it is captured.
    static const back_end::Memory never_touched(std::size_t{8} << 20U);
    return never_touched.data();
  }
  arrays_.push_back(std::make_unique<TrialArray>(values, size, offset, format, role));
  return arrays_.back()->data();
}

const TrialArray& Trial::find(const void* array) const {
  for (const auto& each : arrays_) {
    if (each->data() == array) return *each;
  }
  throw test_util::Failure("a result lies in none of the trial's arrays");
}

Bytes Trial::bytes_before(const void* array) const { return find(array).before(); }
Bytes Trial::bytes_after(const void* array) const { return find(array).after(); }

void Trial::expect_start(const std::string& what, const void* array, const void* expected,
                         std::size_t size, bool is_exact, Place place) const {
  const TrialArray& found = find(array);
  const Format format = found.format;
  const Bytes actual = found.after();
  Bytes whole = found.role == Role::output ? found.before() : actual;
  whole.resize(std::max(whole.size(), size * format.bytes));
  std::copy_n(static_cast<const std::uint8_t*>(expected), size * format.bytes, whole.begin());
  for (std::size_t at = 0; !is_exact && at < std::min(size * format.bytes, actual.size());
       at += format.bytes) {
    if (ordered_bits(&actual[at], format) == ordered_bits(&whole[at], format)) {
      std::copy_n(&actual[at], format.bytes, &whole[at]);
    }
  }
  expect_same_bytes(what, actual, whole, format, place);
}

void Trial::expect_no_stray_writes() const {
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    arrays_[i]->expect_no_stray_writes(concat("array ", i + 1, " of ", arrays_.size()));
  }
}

}  // namespace support
