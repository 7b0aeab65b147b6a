// Turns a snapshot's deal into a Deal, fetching a large dictionary page by page and keeping the last few.
#pragma once

#include <deque>
#include <map>

#include "client/session.hpp"
#include "game/deal.hpp"

namespace letterpile::client {

class DealFetcher {
 public:
  using Done = std::function<void(Result<std::shared_ptr<const Deal>>)>;

  explicit DealFetcher(Session& session) : session_(session) {}

  /// Calls `done` at once, unless there is something to fetch.
  void resolve(const v1::Deal& deal, Done done);

 private:
  struct Download {
    std::vector<Word> words;
    std::vector<std::function<void(const Result<Dictionary>&)>> waiting;
  };

  void fetch_page(const std::string& hash);
  void finish(const std::string& hash, const Result<Dictionary>& dictionary);

  Session& session_;
  std::map<std::string, Download> downloads_;
  std::deque<std::pair<std::string, Dictionary>> kept_;
};

}  // namespace letterpile::client
