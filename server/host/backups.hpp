// A backup for a host who is not on the server's machine: a copy without a name, handed out in parts.
#pragma once

#include "server/core/jobs.hpp"
#include "server/store/files/backup.hpp"

namespace letterpile::server {

class BackupDownloads {
 public:
  BackupDownloads(Context& context, Jobs& jobs) : context_(context), jobs_(jobs) {}

  Handled prepare(const Request& request, const v1::PrepareBackup& order);
  Handled get_part(const Request& request, const v1::GetBackupPart& query);
  /// Drops a copy that has lain unused.
  void tick();
  /// Drops the copy now, as when it holds someone who is erased.
  void drop() { copy_.reset(); }

 private:
  Context& context_;
  Jobs& jobs_;
  std::shared_ptr<NamelessBackup> copy_;
  std::string id_;
  Time used_{0};
};

}  // namespace letterpile::server
