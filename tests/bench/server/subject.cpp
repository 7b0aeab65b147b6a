#include "tests/bench/server/subject.hpp"

#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <fstream>

#include "engine/dealer/dealer.hpp"

namespace letterpile::bench {

Subject::Subject(const Arguments& command) : process_(command) {
  const std::string line = process_.await_line("listening on ");
  port_ = static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':') + 1)));
}

Subject Subject::letterpile(const std::string& data, const Arguments& flags, const std::string& program) {
  Arguments command{program, "serve", "--listen", "127.0.0.1:0", "--data", data};
  command.insert(command.end(), flags.begin(), flags.end());
  return Subject(command);
}

Seconds Subject::cpu() const {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(process_.pid(), &clock) != 0 || clock_gettime(clock, &time) != 0) {
    throw std::runtime_error("the server has gone");
  }
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

double Subject::resident_kb() const {
  double size = 0;
  double resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process_.pid())) >> size >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1000;
}

double Subject::status_kb(std::string_view label) const {
  std::ifstream status(fmt::format("/proc/{}/status", process_.pid()));
  for (std::string word; status >> word && word != label;) {
  }
  double kib = 0;
  status >> kib;
  return kib * 1.024;
}

double Subject::peak_kb() const { return status_kb("VmHWM:"); }
double Subject::anonymous_kb() const { return status_kb("RssAnon:"); }

int Subject::descriptors() const {
  const std::filesystem::directory_iterator entries(fmt::format("/proc/{}/fd", process_.pid()));
  return static_cast<int>(std::distance(begin(entries), end(entries)));
}

const Arguments& no_player_limits() {
  static const Arguments flags{"--max-matches", "100000",        "--max-challenges", "100000",       "--max-requests",
                               "10000000",      "--engine-time", "1000000",          "--max-stored", "1000000"};
  return flags;
}

const Deal& bench_deal() {
  static const Deal deal = builtin_dealer().deal({.kind = DealKind::fair, .letters = 26, .words = 24}, 1).value();
  return deal;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

}  // namespace letterpile::bench
