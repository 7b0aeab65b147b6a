#include "cli/budget_flags.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

namespace letterpile::cli {
namespace {

constexpr int most_threads = 256;
constexpr size_t default_hash_mb = 256;
constexpr size_t most_hash_mb = size_t{256} << 10;
constexpr double most_seconds = 1e7;

Result<std::optional<std::chrono::milliseconds>> parse_time(const std::string& given) {
  if (given == "none") return std::optional<std::chrono::milliseconds>();
  double seconds = 0;
  const auto [end, error] = std::from_chars(given.data(), given.data() + given.size(), seconds);
  if (error == std::errc() && end == given.data() + given.size() && seconds >= 0 && seconds <= most_seconds) {
    return std::chrono::milliseconds(std::llround(seconds * 1000));
  }
  return fail("{} is neither a number of seconds, such as 10 or 0.5, nor 'none'", quote(given));
}

}  // namespace

void add_budget_flags(Command command, Budget& budget, const std::string& time_help) {
  budget.threads = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, most_threads);
  budget.hash_mb = default_hash_mb;
  const std::string time =
      budget.time ? fmt::format("{}", std::chrono::duration<double>(*budget.time).count()) : "none";
  command.parsed("--time", "SECONDS|none", budget.time, parse_time, fmt::format("{} (default: {})", time_help, time));
  command.number("--threads", "N", budget.threads, 1, most_threads, "Threads for a long search (default: all cores)");
  command.number("--hash", "MB", budget.hash_mb, size_t{1}, most_hash_mb,
                 fmt::format("The most memory for remembered positions (default: {})", default_hash_mb));
}

}  // namespace letterpile::cli
