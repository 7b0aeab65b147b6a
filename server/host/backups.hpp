// Backups: to a path on the server's machine, or, for a host elsewhere, a copy without a name that is handed out in
// parts. They use the store's slow reader, and so hold up nobody else.
#pragma once

#include "server/core/context.hpp"
#include "server/store/files/backup.hpp"

namespace letterpile::server {

class Backups {
 public:
  explicit Backups(Context& context) : context_(context) {}

  Later<v1::Ok> write(Request request, v1::Backup order);
  Later<v1::BackupFile> prepare(Request request, v1::PrepareBackup order);
  Later<v1::BackupPart> get_part(const Request& request, const v1::GetBackupPart& query);
  /// Drops a download that has lain unused.
  void tick();
  /// Drops it now, as when it holds someone who is erased.
  void drop_download() { download_.reset(); }

 private:
  Context& context_;
  std::shared_ptr<NamelessBackup> download_;
  std::string id_;
  Time used_{0};
};

}  // namespace letterpile::server
