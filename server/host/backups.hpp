// Backups: to a path on the server's machine, or, for a host elsewhere, a copy without a name that is handed out in
// parts. They use the store's slow reader, and so hold up nobody else.
#pragma once

#include "server/core/context.hpp"
#include "server/store/files/backup.hpp"

namespace letterpile::server {

class Backups {
 public:
  Backups(Context& context, Date last_at) : context_(context), last_at_(last_at) {}

  Later<v1::Ok> write(Request request, v1::Backup order);
  Later<v1::BackupFile> prepare(Request request, v1::PrepareBackup order);
  Later<v1::BackupPart> get_part(const Request& request, const v1::GetBackupPart& query);
  /// Drops a download that has lain unused.
  void tick();
  /// Drops it now, as when it holds someone who is erased.
  void drop_download() { download_.reset(); }

  /// When the latest was made, or 0.
  Date last_at() const { return last_at_; }
  /// Why the latest try in this run failed; empty if it did not.
  const std::string& failure() const { return failure_; }

 private:
  void succeeded();
  Refusal failed(const Error& why);

  Context& context_;
  Date last_at_;
  std::string failure_;
  std::shared_ptr<NamelessBackup> download_;
  std::string id_;
  Time used_{0};
};

}  // namespace letterpile::server
