// Spoils each argument of a call in turn.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "device/contract/arrays.h"
#include "device/contract/subject.h"
#include "support/refusal.h"
#include "test_util.h"

namespace contract {

inline void check_refusals(const Subject& subject, Form form, std::uint64_t seed) {
  constexpr std::uint64_t count = 1000;
  Arrays arrays(subject, count);
  arrays.load({count, seed});
  const Call good = arrays.call(form);
  const bool uses_scratch = form == Form::own_scratch && good.scratch_bytes > 0;
  const auto expect_refused = [&](const std::string& what,
                                  const std::function<void(Call&)>& spoil) {
    Call call = good;
    spoil(call);
    support::expect_refused(what, subject.enqueue(call));
  };
  const auto shifted = [](void* pointer, std::size_t bytes) -> void* {
    return static_cast<char*>(pointer) + bytes;
  };
  const auto last_input = [&](int i) {
    return shifted(good.inputs[i], (count - 1) * subject.input.bytes / 8 * 8);
  };

  for (int in = 0; in < subject.traits.inputs; ++in) {
    expect_refused("a null input", [&](Call& call) { call.inputs[in] = nullptr; });
    if (subject.input.alignment > 1) {
      expect_refused("a misaligned input", [&](Call& call) {
        call.inputs[in] = shifted(call.inputs[in], subject.input.alignment / 2);
      });
    }
  }
  for (int out = 0; out < subject.traits.outputs; ++out) {
    if (out + 1 < subject.traits.outputs || !subject.traits.last_output_is_optional) {
      expect_refused("a null output", [&](Call& call) { call.outputs[out] = nullptr; });
    }
    if (subject.output.alignment > 1) {
      expect_refused("a misaligned output", [&](Call& call) {
        call.outputs[out] = shifted(call.outputs[out], subject.output.alignment / 2);
      });
    }
    for (int in = 0; in < subject.traits.inputs; ++in) {
      expect_refused("an output at an input's end",
                     [&](Call& call) { call.outputs[out] = last_input(in); });
      if (out == 0 && in < subject.traits.inputs_in_place()) continue;
      expect_refused("an output in place",
                     [&](Call& call) { call.outputs[out] = call.inputs[in]; });
    }
    if (out > 0) {
      expect_refused("one output for two",
                     [&](Call& call) { call.outputs[out] = call.outputs[0]; });
    }
  }
  if (const std::size_t bytes = subject.offset_bytes; bytes > 0) {
    expect_refused("null offsets", [](Call& call) { call.offsets = nullptr; });
    expect_refused("misaligned offsets",
                   [&](Call& call) { call.offsets = shifted(call.offsets, bytes / 2); });
    expect_refused("an output at the last offset",
                   [&](Call& call) { call.outputs[0] = shifted(call.offsets, count * bytes); });
    if (uses_scratch) {
      expect_refused("scratch in the offsets", [](Call& call) { call.scratch = call.offsets; });
    }
  }
  if (const std::size_t bytes = subject.result_count_bytes; bytes > 0) {
    const auto number_at = [](void* place) {
      return [=](Call& call) { call.result_count = place; };
    };
    expect_refused("a null number", number_at(nullptr));
    expect_refused("a misaligned number", number_at(shifted(good.result_count, bytes / 2)));
    for (int in = 0; in < subject.traits.inputs; ++in) {
      expect_refused("a number at an input's end", number_at(last_input(in)));
    }
    for (void* const output : good.outputs) {
      expect_refused("a number in an output", number_at(output));
    }
    expect_refused("a number that is the count", [](Call& call) {
      call.device_count.emplace(static_cast<const int*>(call.result_count), std::uint64_t{count});
    });
    if (uses_scratch) {
      expect_refused("a number in the scratch", number_at(good.scratch));
    }
  }
  expect_refused("a count of -1", [](Call& call) { call.count = ~std::uint64_t{0}; });
  if (subject.traits.refuses_no_items) {
    expect_refused("no items", [](Call& call) { call.count = 0; });
  }

  if (subject.takes_device_count) {
    const auto count_at = [](void* place) {
      return [=](Call& call) {
        call.device_count.emplace(static_cast<const int*>(place), std::uint64_t{count});
      };
    };
    expect_refused("a null count", count_at(nullptr));
    expect_refused("a misaligned count", count_at(shifted(good.inputs[0], 2)));
    expect_refused("a count in the output", count_at(good.outputs[0]));
    if (uses_scratch) expect_refused("a count in the scratch", count_at(good.scratch));
  }
  if (uses_scratch) {
    expect_refused("null scratch", [](Call& call) { call.scratch = nullptr; });
    expect_refused("short scratch", [](Call& call) { --call.scratch_bytes; });
    expect_refused("misaligned scratch",
                   [&](Call& call) { call.scratch = shifted(call.scratch, 4); });
    expect_refused("scratch in an input", [&](Call& call) { call.scratch = last_input(0); });
    expect_refused("scratch in an output", [](Call& call) { call.scratch = call.outputs[0]; });
  }
  arrays.expect_no_results();
  WARPBOOK_CHECK(subject.enqueue(good));
  arrays.verify("after the refusals");
}

}  // namespace contract
