#include "server/log/log_queue.hpp"

#include <algorithm>
#include <utility>

#include "server/model/limits.hpp"

namespace letterpile::server {

bool LogQueue::admit(std::string_view event, Time now) {
  constexpr Time price = Time(std::chrono::seconds(1)) / log_lines_per_second;
  auto found = paid_until_.find(event);
  if (found == paid_until_.end()) found = paid_until_.emplace(event, now).first;
  const Time paid_until = std::max(found->second, now) + price;
  if (paid_until - now <= log_burst_lines * price && bytes_ < log_queue_bytes) {
    found->second = paid_until;
    return true;
  }
  ++unreported_[found->first];
  ++dropped_;
  return false;
}

void LogQueue::push(std::string line) {
  bytes_ += line.size();
  lines_.push_back(std::move(line));
}

std::string LogQueue::pop() {
  std::string line = std::move(lines_.front());
  lines_.pop_front();
  bytes_ -= line.size();
  return line;
}

LogQueue::CountsByEvent LogQueue::take_unreported() { return std::exchange(unreported_, {}); }

}  // namespace letterpile::server
