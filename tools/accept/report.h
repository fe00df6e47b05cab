// report.json, which docs/acceptance-report.md describes. Users keep these files and parse them:
// add fields freely, but raise the format's version before changing one.
#pragma once

#include <iomanip>
#include <optional>
#include <string>
#include <vector>

#include "accept/json.h"
#include "accept/known_defects.h"
#include "accept/results.h"
#include "test_util/text.h"

namespace accept {

inline std::string junit_name(const std::string& run) { return "junit-" + run + ".xml"; }

namespace detail {

inline std::string outcome_json(const std::vector<std::string>& problems) {
  return json::text(problems.empty() ? "passed" : "failed");
}

inline std::string seconds_json(const std::optional<double>& seconds) {
  return seconds ? test_util::concat(std::fixed, std::setprecision(3), *seconds) : "null";
}

inline std::string entry_json(json::Fields fields, const runner::Verdict& verdict) {
  std::vector<std::string> cases;
  cases.reserve(verdict.cases_not_run.size());
  for (const auto& [reason, count] : verdict.cases_not_run) {
    cases.push_back(
        json::one_line_object({{"count", std::to_string(count)}, {"reason", json::text(reason)}}));
  }
  fields.insert(fields.end(), {{"seconds", seconds_json(verdict.seconds)},
                               {"cases_not_run", json::one_line_array(cases)}});
  json::Fields digests;
  for (const auto& [name, value] : verdict.digests) digests.emplace_back(name, json::text(value));
  if (!digests.empty()) fields.emplace_back("digests", json::one_line_object(digests));
  return json::one_line_object(fields);
}

inline std::string test_json(const std::string& name, const runner::Verdict& verdict) {
  json::Fields fields{{"name", json::text(name)}, {"outcome", json::text(verdict.outcome)}};
  if (verdict.outcome != "passed") fields.emplace_back("reason", json::text(verdict.detail));
  return entry_json(fields, verdict);
}

inline std::string known_defect_json(const std::string& name, const runner::Verdict& verdict) {
  const std::optional<Defect> defect = defect_of(verdict);
  if (!defect) return test_json(name, verdict);
  json::Fields fields{{"name", json::text(name)},
                      {"outcome", json::text(defect->state)},
                      {"number", defect->number}};
  if (!defect->compiler_name.empty()) {
    fields.insert(fields.end(), {{"compiler_defect", json::text(defect->compiler_name)},
                                 {"mended_in", json::text_or_null(defect->mended_in)}});
  }
  return entry_json(fields, verdict);
}

inline std::string libraries_json(const std::vector<Library>& libraries) {
  json::Fields fields;
  for (const Library& library : libraries) {
    fields.emplace_back(library.name,
                        json::one_line_object({{"version", json::text(library.version)},
                                               {"path", json::text(library.path)}}));
  }
  return json::object(fields);
}

inline std::string run_json(json::Fields fields, const Run& run) {
  std::vector<std::string> tests;
  std::vector<std::string> defects;
  tests.reserve(run.tests.size());
  defects.reserve(run.known_defects.size());
  for (const auto& [name, verdict] : run.tests) tests.push_back(test_json(name, verdict));
  for (const auto& [name, verdict] : run.known_defects) {
    defects.push_back(known_defect_json(name, verdict));
  }
  fields.insert(fields.end(),
                {{"outcome", outcome_json(run.problems)},
                 {"junit", json::text(junit_name(run.name))},
                 {"rounds", std::to_string(run.rounds)},
                 {"failing_seed", run.failing_seed ? std::to_string(*run.failing_seed) : "null"},
                 {"tests", json::array(tests)},
                 {"known_defects_present", std::to_string(count_present(run.known_defects))},
                 {"known_defects", json::array(defects)}});
  return json::object(fields);
}

}  // namespace detail

inline std::string report_json(const Node& node) {
  std::vector<std::string> gpus;
  gpus.reserve(node.gpus.size());
  for (const Gpu& gpu : node.gpus) {
    gpus.push_back(detail::run_json({{"index", std::to_string(gpu.index)},
                                     {"name", json::text(gpu.name)},
                                     {"uuid", json::text(gpu.uuid)},
                                     {"compute_capability", json::text(gpu.compute_capability)},
                                     {"pci_bus_id", json::text(gpu.pci_bus_id)},
                                     {"memory_bytes", std::to_string(gpu.memory_bytes)},
                                     {"multiprocessors", std::to_string(gpu.multiprocessors)}},
                                    gpu.run));
  }
  const json::Fields fields{
      {"format_version", "1"},
      {"outcome", detail::outcome_json(node.problems)},
      {"problems", json::array(json::texts(node.problems))},
      {"host", json::text(node.host)},
      {"started", json::text(node.started)},
      {"set", json::text(node.set)},
      {"device_tests", node.has_device_tests ? "true" : "false"},
      {"warpbook", json::text(node.warpbook)},
      {"driver", json::text_or_null(node.driver)},
      {"driver_cuda", json::text_or_null(node.driver_cuda)},
      {"runtime", json::text(node.runtime)},
      {"cccl", json::text(node.cccl)},
      {"nvcc", json::text(node.nvcc)},
      {"architectures", json::one_line_array(json::texts(node.architectures))},
      {"libraries", detail::libraries_json(node.libraries)},
      {"visible_devices", json::text_or_null(node.visible_devices)},
      {"cpu", detail::run_json({}, node.cpu)},
      {"gpus", json::array(gpus)}};
  return json::object(fields) + '\n';
}

}  // namespace accept
