// The guarded memory of one call of a subject, with a stream and scratch of both kinds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "device/contract/subject.h"
#include "support/guarded.h"
#include "support/suite.h"
#include "test_util.h"

namespace contract {

enum class Form : char { own_scratch, workspace };

struct Layout {
  std::size_t offset = 0;  // In the items' alignments, from an aligned address.
  bool in_place = false;
};

class Arrays {
 public:
  Arrays(const Subject& subject, std::uint64_t bound, const Layout& layout = {})
      : subject_(subject),
        bound_(bound),
        output_items_(subject.traits.has_one_result ? 1 : bound),
        inputs_in_place_(layout.in_place ? subject.traits.inputs_in_place() : 0),
        scratch_(support::guarded_scratch(takes_scratch() ? subject.scratch_bytes(bound) : 0)) {
    subject.prepare();
    scratch_.fill_bytes(0xFF);
    for (int i = inputs_in_place_; i < subject.traits.inputs; ++i) {
      inputs_.emplace_back(bound * subject.input.bytes, layout.offset * subject.input.alignment,
                           not_input);
    }
    for (int i = 0; i < subject.traits.outputs; ++i) {
      outputs_.emplace_back(output_items_ * subject.output.bytes,
                            3 * layout.offset * subject.output.alignment, unwritten);
    }
    if (const std::size_t bytes = subject.offset_bytes; bytes > 0) {
      offsets_.emplace((bound + 1) * bytes, layout.offset * bytes, not_input);
    }
    if (const std::size_t bytes = subject.result_count_bytes; bytes > 0) {
      result_count_.emplace(bytes, layout.offset * bytes, unwritten);
    }
  }

  [[nodiscard]] bool takes_scratch() const { return subject_.scratch_bytes != nullptr; }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  // The scratch stays as the last call left it.
  void load(const Job& job) {
    job_ = job;
    for (const auto& input : inputs_) input.fill_bytes(not_input);
    for (const auto& output : outputs_) output.fill_bytes(unwritten);
    if (result_count_) result_count_->fill_bytes(unwritten);
    if (offsets_) {
      offsets_->fill_bytes(not_input);
      subject_.fill_offsets(offsets_->data(), job);
    }
    const Call arrays = call();
    for (int i = 0; i < subject_.traits.inputs; ++i) subject_.fill(arrays.inputs[i], i, job);
    support::finish_kernels();
  }

  Call call(Form form = Form::own_scratch) {
    Call call{{},
              {},
              offsets_ ? offsets_->data() : nullptr,
              result_count_ ? result_count_->data() : nullptr,
              bound_,
              {},
              scratch_.data(),
              scratch_.size(),
              stream_,
              form == Form::workspace ? &workspace_ : nullptr};
    for (const auto& input : inputs_) call.inputs.push_back(input.data());
    for (const auto& output : outputs_) call.outputs.push_back(output.data());
    call.inputs.insert(call.inputs.begin(), inputs_in_place_, call.outputs.front());
    return call;
  }

  // Waits for the device first.
  void verify(const std::string& how) const {
    support::finish_kernels();
    const std::string of = test_util::concat(" of ", job_.count, " items ", how);
    for (int i = 0; i < subject_.traits.outputs; ++i) {
      const bool held_input = i == 0 && inputs_in_place_ > 0;
      test_util::expect_equal<std::uint64_t>(
          "wrong results" + of,
          subject_.count_wrong(outputs_[i].data(), i, job_, output_items_, held_input, unwritten),
          0);
      outputs_[i].expect_guards_unchanged("the results" + of);
    }
    if (result_count_) {
      std::uint64_t found = 0;  // Little-endian, so a 32-bit count fills the low half.
      result_count_->copy_to(&found);
      test_util::expect_equal("the number of results" + of, found, subject_.results(job_, 0));
      result_count_->expect_guards_unchanged("the number of results" + of);
    }
    if (offsets_) offsets_->expect_guards_unchanged("the offsets" + of);
    for (const auto& input : inputs_) input.expect_guards_unchanged("the input" + of);
    scratch_.expect_guards_unchanged("the scratch" + of);
  }

  void expect_no_results() const {
    support::finish_kernels();
    for (const auto& output : outputs_) expect_filled("the untouched results", output, unwritten);
    if (result_count_) expect_filled("the untouched number", *result_count_, unwritten);
  }

 private:
  static constexpr std::uint8_t not_input = 0xFE;  // Large as an integer and as a float.
  static constexpr std::uint8_t unwritten = support::poison_byte;

  static void expect_filled(const std::string& what, const support::GuardedBytes& memory,
                            std::uint8_t byte) {
    std::vector<std::uint8_t> found(memory.size());
    memory.copy_to(found.data());
    test_util::expect_equal(what, found, std::vector<std::uint8_t>(found.size(), byte));
  }

  const Subject& subject_;
  std::uint64_t bound_;
  std::uint64_t output_items_;
  int inputs_in_place_;
  Job job_{};
  std::vector<support::GuardedBytes> inputs_;
  std::vector<support::GuardedBytes> outputs_;
  std::optional<support::GuardedBytes> offsets_;
  std::optional<support::GuardedBytes> result_count_;
  support::GuardedBytes scratch_;
  test_util::Stream stream_;
  warpbook::Workspace workspace_{stream_};
};

}  // namespace contract
