// Giving up on a call that may never return, as one into a driver that hangs.
#pragma once

#include <chrono>
#include <future>
#include <optional>
#include <thread>
#include <type_traits>
#include <utility>

namespace accept {

// What `ask` returns, or nothing if it takes longer. It is then left running, so it must own all
// that it uses.
template <class Ask, class Answer = std::invoke_result_t<Ask>>
std::optional<Answer> answer_within(std::chrono::milliseconds limit, Ask ask) {
  std::packaged_task<Answer()> task(std::move(ask));
  std::future<Answer> answer = task.get_future();
  std::thread(std::move(task)).detach();
  if (answer.wait_for(limit) != std::future_status::ready) return std::nullopt;
  return answer.get();
}

}  // namespace accept
