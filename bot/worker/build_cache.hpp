// The programs that a worker has built, in memory. Any of them can be fetched and built again.
#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <set>

#include "bot/program/sandbox/build.hpp"
#include "letterpile/v1/worker.pb.h"

namespace letterpile::bot {

ProgramFiles files_of(const v1::Bundle& bundle);

/// For any number of threads.
class BuildCache {
 public:
  using Fetch = std::function<Result<v1::Bundle>(const std::string& hash)>;

  explicit BuildCache(Languages languages) : languages_(std::move(languages)) {}

  /// If another thread is building the same program, it waits for that. Errors are as for `build_program`.
  Result<Build> get(const v1::HostedProgram& program, const Fetch& fetch, std::stop_token stop,
                    const Languages& elsewhere = {});

 private:
  static constexpr size_t most_bytes = 256 << 20;

  struct Kept {
    std::string hash;
    Build build;
    size_t bytes = 0;
  };

  void keep(const std::string& hash, const Build& build);

  const Languages languages_;
  std::mutex mutex_;
  std::condition_variable_any built_;
  std::set<std::string> building_;
  std::list<Kept> kept_;  ///< The last used is first.
  size_t bytes_ = 0;
};

}  // namespace letterpile::bot
