// A ladder's times, as a table and as JSON. Plain C++.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iomanip>
#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "test_util/text.h"

namespace test_util {

// What any solution must do. Dividing it by a time gives the rate.
struct Work {
  std::string unit;
  double rate_in_a_microsecond;  // The rate of a step that took that long.

  static Work bytes(double count) { return {"GB/s", count / 1e3}; }
  static Work flops(double count) { return {"TFLOP/s", count / 1e6}; }
};

namespace detail {

struct StepTime {
  std::string name;
  double microseconds;
};

struct LadderReport {
  std::string device;
  std::string problem;
  Work work;
  std::vector<StepTime> steps;
  std::optional<StepTime> peer;  // Empty if this GPU cannot run it.

  [[nodiscard]] std::string table() const {
    std::vector<StepTime> rows = steps;
    if (peer) rows.push_back(*peer);
    std::size_t name_width = 4;
    for (const StepTime& row : rows) name_width = std::max(name_width, row.name.size());

    std::ostringstream text;
    const auto print = [&](const std::string& name, const std::vector<std::string>& cells) {
      text << std::left << std::setw(static_cast<int>(name_width)) << name << std::right;
      for (const std::string& cell : cells) text << ' ' << std::setw(13) << cell;
      text << '\n';
    };
    print("step", {"time (us)", work.unit, "gain", "of the peer"});
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double time = rows[i].microseconds;
      const bool has_gain = i > 0 && i < steps.size();
      print(rows[i].name, {fixed(time, 1), fixed(work.rate_in_a_microsecond / time, 1),
                           has_gain ? fixed(rows[i - 1].microseconds / time, 2) + 'x' : "",
                           peer ? fixed(100 * peer->microseconds / time, 1) + '%' : ""});
    }
    return text.str();
  }

  [[nodiscard]] std::string json() const {
    std::vector<std::string> objects;
    objects.reserve(steps.size());
    for (const auto& [name, time] : steps) {
      objects.push_back(concat("{\"name\": ", std::quoted(name), ", \"us\": ", fixed(time, 3),
                               ", \"rate\": ", work.rate_in_a_microsecond / time, '}'));
    }
    return concat("{\n  \"device\": ", std::quoted(device),                            //
                  ",\n  \"problem\": ", std::quoted(problem),                          //
                  ",\n  \"rate_unit\": ", std::quoted(work.unit),                      //
                  ",\n  \"steps\": [\n    ", join(objects, ",\n    "), "\n  ]",        //
                  ",\n  \"peer\": ", peer ? concat(std::quoted(peer->name)) : "null",  //
                  ",\n  \"peer_us\": ", peer ? fixed(peer->microseconds, 3) : "null", "\n}\n");
  }

 private:
  static std::string fixed(double number, int decimals) {
    return concat(std::fixed, std::setprecision(decimals), number);
  }
};

}  // namespace detail
}  // namespace test_util
