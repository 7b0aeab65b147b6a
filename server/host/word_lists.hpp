// Word lists that the host uploads. The store keeps each file, and it is read again at every start.
#pragma once

#include <map>

#include "server/core/jobs.hpp"

namespace letterpile::server {

class WordLists {
 public:
  /// Whether something that has not finished deals from the list of this name.
  using InUse = std::function<bool(const std::string&)>;

  /// Adds the saved lists to the context's.
  WordLists(Context& context, Jobs& jobs, const std::vector<WordListRecord>& saved, InUse in_use);

  Handled upload_part(const Request& request, const v1::UploadPart& part);
  Handled add(const Request& request, const v1::AddWordList& order);
  Handled list(const Request& request, const v1::ListWordLists& query);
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
  Jobs& jobs_;
  InUse in_use_;
  std::optional<Upload> upload_;
  /// The identities of the uploaded lists that are offered, by name.
  std::map<std::string, Digest> uploaded_;
};

}  // namespace letterpile::server
