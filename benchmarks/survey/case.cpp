#include "case.h"

#include <iomanip>
#include <sstream>
#include <string>

#include "test_util/text.h"

namespace survey {
namespace {

using test_util::concat;

const char* name_of(Distribution distribution) {
  const char* const names[] = {
      "uniform",         "normal",      "sorted",        "reversed",         "equal",
      "few distinct",    "Zipf",        "clustered",     "low entropy",      "small range",
      "many magnitudes", "mostly zero", "one hot value", "hidden hot value", "some NaN"};
  return names[static_cast<int>(distribution)];
}

std::string describe_shape(const Case& drawn) {
  switch (drawn.shape) {
    case Shape::equal_rows:
      if (drawn.inner > 1) {
        return concat("Axis(", drawn.size / drawn.length / drawn.inner, ", ", drawn.length, ", ",
                      drawn.inner, ')');
      }
      return concat("EqualRows(", drawn.size / drawn.length, ", ", drawn.length,
                    drawn.gap > 0 ? concat(", ", drawn.length + drawn.gap) : "", ')');
    case Shape::ragged_equal:
      return concat("lengths all ", drawn.length);
    case Shape::log_normal:
      return concat("log-normal lengths near ", drawn.length);
    case Shape::uniform_up_to:
      return concat("lengths up to ", drawn.length);
    case Shape::power_law:
      return "power-law lengths";
    case Shape::mostly_empty:
      return "mostly empty";
    default:
      return concat("one huge among lengths up to ", drawn.length);
  }
}

}  // namespace

std::string describe(const Case& drawn) {
  const Variant& variant = *drawn.variant;
  std::ostringstream text;
  text << std::setprecision(3) << variant.call << '/' << variant.type << '/' << drawn.size;
  if (variant.has(Field::segments | Field::runs)) text << ", " << describe_shape(drawn);
  if (variant.has(Field::distribution)) text << ", " << name_of(drawn.distribution);
  if (variant.has(Field::share_kept)) {
    text << ", keeping " << 100 * drawn.share_kept << '%';
    if (drawn.distribution == Distribution::clustered) text << " in clusters of " << drawn.length;
  }
  if (variant.has(Field::bins)) {
    text << ", " << drawn.bins << (drawn.has_edges ? " bins by edges" : " even bins");
    if (drawn.bin_width > 1) text << " of width " << drawn.bin_width;
  }
  if (variant.has(Field::k) && !variant.has(Field::vocabulary)) text << ", k " << drawn.k;
  if (drawn.is_descending) text << ", descending";
  if (drawn.is_in_place) text << ", in place";
  if (drawn.end_bit - drawn.begin_bit < 8 * variant.key_bytes) {
    text << ", bits " << drawn.begin_bit << " to " << drawn.end_bit;
  }
  if (drawn.has_device_count() && variant.has(Field::segments)) {
    text << ", DeviceCount of segments with " << drawn.slack << " times the bound";
  } else if (drawn.has_device_count()) {
    text << ", DeviceCount with bound " << drawn.bound;
  }
  if (drawn.input_offset != 0) text << ", input +" << drawn.input_offset;
  if (drawn.output_offset != 0) text << ", output +" << drawn.output_offset;
  text << (drawn.has_raw_scratch ? ", raw scratch" : ", workspace");
  return text.str();
}

}  // namespace survey
