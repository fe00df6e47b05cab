// What every primitive promises, whatever it computes.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <deque>
#include <future>
#include <string>
#include <thread>
#include <type_traits>
#include <vector>

#include "device/contract/arrays.h"
#include "device/contract/held_gpu.h"
#include "device/contract/refusals.h"
#include "device/contract/subject.h"
#include "test_util.h"

namespace contract {
namespace {

using test_util::concat;
using test_util::DeviceBuffer;

std::vector<Form> forms_of(const Subject& subject) {
  if (subject.scratch_bytes == nullptr) return {Form::own_scratch};
  return {Form::own_scratch, Form::workspace};
}

std::string name_of(Form form) {
  return form == Form::workspace ? "with a workspace" : "with raw scratch";
}

void run_once(const Subject& subject, const Job& job, Form form, const Layout& layout) {
  Arrays arrays(subject, job.count, layout);
  arrays.load(job);
  WARPBOOK_CHECK(subject.enqueue(arrays.call(form)));
  arrays.verify(
      concat("at offset ", layout.offset, layout.in_place ? ", in place, " : ", ", name_of(form)));
}

void check_guarded(const Subject& subject, const Job& job) {
  for (const Form form : forms_of(subject)) {
    for (const std::size_t offset : {0, 1}) {
      run_once(subject, job, form, {offset, false});
      if (subject.traits.works_in_place) run_once(subject, job, form, {offset, true});
    }
  }
}

// Each replay finds what the last left in the scratch.
void check_graph(const Subject& subject, const Job& job) {
  for (const Form form : forms_of(subject)) {
    Arrays arrays(subject, job.count);
    const Call call = arrays.call(form);
    if (form == Form::workspace) WARPBOOK_CHECK(call.workspace->reserve(call.scratch_bytes));
    const auto graph =
        test_util::capture_graph(call.stream, [&] { WARPBOOK_CHECK(subject.enqueue(call)); });
    for (std::uint64_t replay = 0; replay < 3; ++replay) {
      arrays.load({job.count, job.seed + replay});
      WARPBOOK_CHECK(cudaGraphLaunch(graph, call.stream));
      arrays.verify(concat("in replay ", replay, ' ', name_of(form)));
    }
  }
}

// One graph takes each count. It copies the count into place itself, as a filter would write it.
template <class Integer>
void check_device_count(const Subject& subject, std::uint64_t bound, Form form,
                        const std::vector<std::int64_t>& counts, std::uint64_t seed) {
  Arrays arrays(subject, bound);
  const test_util::PinnedBuffer<Integer> given(1);
  const DeviceBuffer<Integer> count(1);
  Call call = arrays.call(form);
  call.device_count.emplace(count.data(), bound);
  if (form == Form::workspace) WARPBOOK_CHECK(call.workspace->reserve(call.scratch_bytes));
  const auto graph = test_util::capture_graph(call.stream, [&] {
    WARPBOOK_CHECK(
        cudaMemcpyAsync(count.data(), given.data(), count.bytes(), cudaMemcpyDefault, call.stream));
    WARPBOOK_CHECK(subject.enqueue(call));
  });

  for (const std::int64_t each : counts) {
    *given.data() = static_cast<Integer>(each);
    arrays.load(
        {static_cast<std::uint64_t>(std::clamp<long double>(*given.data(), 0, bound)), seed++});
    WARPBOOK_CHECK(cudaGraphLaunch(graph, call.stream));
    arrays.verify(concat("given as ", *given.data(), " on the device, with a bound of ", bound));
  }
}

void check_device_counts(const Subject& subject, std::uint64_t bound, std::uint64_t seed) {
  const auto most = static_cast<std::int64_t>(bound);
  const std::vector<std::int64_t> counts{most, 0, 1, most / 41, most / 2, most - 1, most + 1, -1};
  check_device_count<std::int32_t>(subject, bound, Form::own_scratch, counts, seed);
  check_device_count<std::uint64_t>(subject, bound, Form::workspace, counts, seed);
  if (bound != subject.traits.counts.front()) return;

  // Each is misread if the count is taken for another width or sign.
  const std::vector<std::int64_t> telling{7, -1, (1LL << 31) + 7, (1LL << 32) + 7, 7 - (1LL << 32)};
  check_device_count<std::int32_t>(subject, bound, Form::workspace, telling, seed);
  check_device_count<std::uint32_t>(subject, bound, Form::workspace, telling, seed);
  check_device_count<std::int64_t>(subject, bound, Form::own_scratch, telling, seed);
  check_device_count<std::uint64_t>(subject, bound, Form::own_scratch, telling, seed);
}

// The threads start together, each with another count, and none waits between its calls.
void check_threads(const Subject& subject, std::uint64_t seed) {
  constexpr int thread_count = 8;
  int device = 0;
  WARPBOOK_CHECK(cudaGetDevice(&device));
  const std::vector<std::uint64_t>& counts = subject.traits.counts;
  const std::vector<Form> forms = forms_of(subject);
  std::deque<Arrays> arrays;
  for (int i = 0; i < thread_count; ++i) {
    const std::uint64_t count = counts[counts.size() - 1 - i / 4 % counts.size()] * (8 - i % 4) / 8;
    arrays.emplace_back(subject, count).load({count, seed + i});
  }

  std::atomic<int> waiting = thread_count;
  std::vector<std::future<void>> threads(thread_count);
  for (int i = 0; i < thread_count; ++i) {
    threads[i] = std::async(std::launch::async, [&, i] {
      const cudaError_t status = cudaSetDevice(device);
      for (--waiting; waiting > 0;) std::this_thread::yield();
      WARPBOOK_CHECK(status);
      const Call call = arrays[i].call(forms[i % forms.size()]);
      for (int round = 0; round < 20; ++round) WARPBOOK_CHECK(subject.enqueue(call));
    });
  }
  for (std::future<void>& thread : threads) thread.get();
  for (const Arrays& each : arrays) each.verify("beside other threads");
}

// Four calls that each want the whole GPU must end while other work holds nearly all of it.
void check_held_gpu(const Subject& subject, const cudaDeviceProp& device, const Job& job) {
  run_once(subject, job, Form::own_scratch, {});  // Loading a kernel may wait for the whole GPU.
  std::deque<Arrays> arrays;
  for (std::uint64_t i = 0; i < 4; ++i) {
    arrays.emplace_back(subject, job.count).load({job.count, job.seed + i});
  }
  {
    const HeldGpu held(device);
    for (Arrays& each : arrays) WARPBOOK_CHECK(subject.enqueue(each.call()));
    for (const Arrays& each : arrays) WARPBOOK_CHECK(cudaStreamSynchronize(each.stream()));
    test_util::expect("the calls ended while the GPU was held", held.is_still_held());
  }
  for (const Arrays& each : arrays) each.verify("on a held GPU");
}

// In a new context, where the first call has to load its kernels and raise their shared memory.
void check_older_error(const Subject& subject, std::uint64_t seed) {
  WARPBOOK_CHECK(cudaDeviceReset());
  for (const std::uint64_t count : subject.traits.counts) {
    Arrays arrays(subject, count);
    for (const Form form : forms_of(subject)) {
      arrays.load({count, seed});
      test_util::expect("there is no device -1", cudaSetDevice(-1) == cudaErrorInvalidDevice);
      WARPBOOK_CHECK(subject.enqueue(arrays.call(form)));
      test_util::expect("the error is still there", cudaGetLastError() == cudaErrorInvalidDevice);
      arrays.verify("after an older error");
    }
  }
}

void check_past_32_bits(const Subject& subject, const Job& job) {
  const Traits& traits = subject.traits;
  const std::size_t item_bytes =
      (traits.inputs - traits.inputs_in_place()) * subject.input.bytes + subject.offset_bytes +
      (traits.has_one_result ? 0 : traits.outputs * subject.output.bytes);
  const bool takes_scratch = subject.scratch_bytes != nullptr;
  support::require_free_memory(job.count * item_bytes +
                               (takes_scratch ? subject.scratch_bytes(job.count) : 0));
  Arrays arrays(subject, job.count, {0, traits.works_in_place});
  Call call = arrays.call();
  arrays.load(job);
  WARPBOOK_CHECK(subject.enqueue(call));
  arrays.verify("counted on the host");
  if (!subject.takes_device_count) return;

  const DeviceBuffer<std::uint64_t> count(std::vector<std::uint64_t>{job.count - 99});
  call.device_count.emplace(count.data(), job.count);
  arrays.load({job.count - 99, job.seed});
  WARPBOOK_CHECK(subject.enqueue(call));
  arrays.verify("counted on the device");
}

}  // namespace

void add_cases(support::Suite& suite, const std::string& name, const Subject& subject) {
  const auto add = [&](const std::string& what, std::uint64_t size, auto check) {
    suite.add(concat(name, '/', what), size, [=, &suite] { check(subject, suite.seed()); });
  };
  const std::uint64_t most = subject.traits.counts.back();
  // First, so that these are the kernels' first launches.
  add("host_threads", most, check_threads);
  for (const std::uint64_t count : subject.traits.counts) {
    add(concat("guarded/", count), count,
        [=](const Subject& of, std::uint64_t seed) { check_guarded(of, {count, seed}); });
    add(concat("graph/", count), count,
        [=](const Subject& of, std::uint64_t seed) { check_graph(of, {count, seed}); });
    if (!subject.takes_device_count) continue;
    add(concat("device_count/", count), count,
        [=](const Subject& of, std::uint64_t seed) { check_device_counts(of, count, seed); });
  }
  add("refusals", 0, [](const Subject& of, std::uint64_t seed) {
    for (const Form form : forms_of(of)) check_refusals(of, form, seed);
  });
  add("held_gpu", most, [most, &suite](const Subject& of, std::uint64_t seed) {
    check_held_gpu(of, suite.device(), {most, seed});
  });
  add("older_error", most, check_older_error);
  if (const std::uint64_t count = subject.traits.count_past_32_bits; count > 0) {
    // Its size is at least 2^32 even where an item is many values.
    add("past_32_bits", std::max(count, std::uint64_t{1} << 32U),
        [=](const Subject& of, std::uint64_t seed) { check_past_32_bits(of, {count, seed}); });
  }
}

}  // namespace contract
