#include "server/host/backups.hpp"

namespace letterpile::server {

Handled BackupDownloads::prepare(const Request& request, const v1::PrepareBackup& /*order*/) {
  drop();
  const auto write = [](Archive& archive) { return NamelessBackup::write(archive.database()); };
  return jobs_.read(request, write,
                    [this](const Request& again, Result<std::shared_ptr<NamelessBackup>> copy) -> Handled {
                      if (!copy) return refuse(v1::ERROR_CODE_INTERNAL, copy.error());
                      copy_ = std::move(*copy);
                      id_ = make_token();
                      used_ = context_.edge.now();
                      v1::ServerMessage reply;
                      reply.mutable_backup_file()->set_id(id_);
                      reply.mutable_backup_file()->set_size(copy_->size());
                      context_.outbox.reply(again.caller, std::move(reply));
                      return {};
                    });
}

Handled BackupDownloads::get_part(const Request& request, const v1::GetBackupPart& query) {
  if (!copy_ || query.id() != id_) return refuse(v1::ERROR_CODE_NOT_FOUND, "that backup is gone; ask for a new one");
  used_ = context_.edge.now();
  const auto read = [copy = copy_, offset = query.offset()](Archive& /*archive*/) {
    return copy->read(offset, bytes_in_a_backup_part);
  };
  return jobs_.read(request, read, [this](const Request& again, Result<std::string> bytes) -> Handled {
    if (!bytes) return refuse(v1::ERROR_CODE_INTERNAL, bytes.error());
    v1::ServerMessage reply;
    reply.mutable_backup_part()->set_data(std::move(*bytes));
    context_.outbox.reply(again.caller, std::move(reply));
    return {};
  });
}

void BackupDownloads::tick() {
  if (context_.edge.now() - used_ >= transfer_time) drop();
}

}  // namespace letterpile::server
