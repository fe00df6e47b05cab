// The device arrays of one sort, and the check of what a sort left in them.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/guarded.h"
#include "support/sort/packed_items.h"
#include "support/sort/sorter.h"
#include "support/suite.h"

namespace sort_test {

// How the arrays are laid out, and which call is given them.
struct Setup {
  Form form = Form::copying;
  std::size_t shift = 0;  // Items by which the arrays are off cudaMalloc's alignment.
  std::optional<int> lowest_digit_index = std::nullopt;
  Division division = Division::none;
  std::vector<std::int64_t> offsets = {};  // NOLINT(readability-redundant-member-init): for -Wextra
};

class CheckedSort {
 public:
  CheckedSort(Sorter sorter, const Words& keys, Setup setup = {});

  // New keys, as many as before. The scratch stays as the last sort left it.
  void load(const Words& keys);

  [[nodiscard]] Call call(const warpbook::SortBy& by, cudaStream_t stream = nullptr) const;
  void enqueue(Tuning tuning, const warpbook::SortBy& by, cudaStream_t stream = nullptr) const;

  // Both wait for the device first.
  void verify(const warpbook::SortBy& by, const std::string& input) const;
  void expect_nothing_else_written(const std::string& of) const;

 private:
  [[nodiscard]] Call call_without_scratch(const warpbook::SortBy& by) const;

  Sorter sorter_;
  Setup setup_;
  Words host_keys_;
  Words host_values_;
  PackedItems keys_;
  PackedItems values_;
  PackedItems sorted_keys_;
  PackedItems sorted_values_;
  PackedItems offsets_;
  support::GuardedBytes scratch_;
};

void check_sort(const Sorter& sorter, Tuning tuning, const std::string& input, const Words& keys,
                const warpbook::SortBy& by = {}, const Setup& setup = {});

// The calls that a sorter has for a whole array, and for segments.
inline std::vector<Form> forms_of(const Sorter& sorter, Division division = Division::none) {
  std::vector<Form> forms{Form::copying};
  if (division == Division::none) forms.push_back(Form::in_place);
  if (sorter.has_argsort()) forms.push_back(Form::argsort);
  return forms;
}

}  // namespace sort_test
