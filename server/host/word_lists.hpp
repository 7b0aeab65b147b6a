// Word lists that the host uploads. The store keeps each file, and it is read again at every start.
#pragma once

#include <map>

#include "server/tournaments/director.hpp"

namespace letterpile::server {

class WordLists {
 public:
  /// Adds the saved lists to the context's.
  WordLists(Context& context, const Director& director, const std::vector<WordListRecord>& saved);

  Handled upload_part(const Request& request, const v1::UploadPart& part);
  Later<v1::WordListReport> add(Request request, v1::AddWordList order);
  v1::WordLists list(const Request& request, const v1::ListWordLists& query);
  Handled remove(const Request& request, const v1::RemoveWordList& order);
  /// Forgets an upload that has lain unused.
  void tick();

 private:
  struct Upload {
    std::string key;
    std::shared_ptr<std::string> bytes;  ///< A job may share it, so it is changed only through a copy then.
    Time used;
  };
  struct Reading {
    Dealer dealer;
    v1::WordListReport report;
    Digest identity;  ///< Of the file and the options.
  };

  static Result<Reading> read(const WordListRecord& list);
  Handled keep(const WordListRecord& list, const Reading& reading);

  Context& context_;
  const Director& director_;
  std::optional<Upload> upload_;
  /// The identities of the uploaded lists that are offered, by name.
  std::map<std::string, Digest> uploaded_;
};

}  // namespace letterpile::server
