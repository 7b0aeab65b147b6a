#include "server/host/backups.hpp"

#include "server/log/log.hpp"
#include "server/store/files/copies.hpp"
#include "server/store/files/rotation.hpp"

namespace letterpile::server {

Later<v1::Ok> Backups::write(Request request, v1::Backup order) {
  std::string path = order.path();
  if (!path.starts_with('/') || path.find('\0') != std::string::npos) {
    co_return refuse(v1::ERROR_CODE_INVALID, "a backup needs an absolute path");
  }
  if (order.keep() > 0) {
    const Date today = context_.edge.date();
    const auto name = [&](Archive& archive) {
      return next_dated_backup(archive.database(), path, today, low_disk_bytes);
    };
    const Result<std::string> dated = co_await context_.jobs.read(request, name, Queue::slow);
    if (!dated) co_return refuse(failed(dated.error()));
    path = *dated;
  }
  // The copy is remembered before it is written, so that an erasure finds it even after a crash.
  const auto look = [&](Archive& /*archive*/) { return is_vacant(path); };
  const bool vacant = co_await context_.jobs.read(request, look, Queue::slow);
  if (vacant) context_.outbox.changes().corrections.backups.emplace_back(path, true);
  co_await context_.jobs.saved(request);

  // A file that cannot be written is no fault of the store's.
  const auto copy = [&](Archive& archive) -> Result<void> {
    try {
      archive.backup(path);
      return {};
    } catch (const std::exception& error) {
      return fail("{}", error.what());
    }
  };
  const Result<void> written = co_await context_.jobs.read(request, copy, Queue::slow);
  if (!written) {
    const bool still_vacant = co_await context_.jobs.read(request, look, Queue::slow);
    if (still_vacant) context_.outbox.changes().corrections.backups.emplace_back(path, false);
    co_return refuse(failed(written.error()));
  }
  context_.outbox.changes().corrections.backups.emplace_back(path, true);
  log(LogLevel::info, "backup_written", {{"path", path}});
  succeeded();
  if (order.keep() == 0) co_return v1::Ok();

  const auto rotate = [&](Archive& archive) { return rotate_backups(archive.database(), path, order.keep()); };
  const Rotation rotation = co_await context_.jobs.read(request, rotate, Queue::slow);
  for (const std::string& gone : rotation.gone) context_.outbox.changes().corrections.backups.emplace_back(gone, false);
  if (rotation.outcome) co_return v1::Ok();
  co_return refuse(failed({"the copy is written, but an old one stays: " + rotation.outcome.error().message}));
}

Later<v1::BackupFile> Backups::prepare(Request request, v1::PrepareBackup /*order*/) {
  drop_download();
  const auto write = [](Archive& archive) { return NamelessBackup::write(archive.database()); };
  auto copy = co_await context_.jobs.read(request, write, Queue::slow);
  if (!copy) co_return refuse(failed(copy.error()));
  succeeded();
  download_ = std::move(*copy);
  used_ = context_.edge.now();
  v1::BackupFile file;
  file.set_id(id_ = make_token());
  file.set_size(download_->size());
  co_return file;
}

Later<v1::BackupPart> Backups::get_part(const Request& request, const v1::GetBackupPart& query) {
  if (!download_ || query.id() != id_)
    return refuse(v1::ERROR_CODE_NOT_FOUND, "that backup is gone; ask for a new one");
  used_ = context_.edge.now();
  const auto read = [copy = download_, offset = query.offset()](Archive& /*archive*/) -> Refusable<v1::BackupPart> {
    auto bytes = copy->read(offset, bytes_in_a_backup_part);
    if (!bytes) return refuse(v1::ERROR_CODE_INTERNAL, bytes.error());
    v1::BackupPart part;
    part.set_data(std::move(*bytes));
    return part;
  };
  return context_.jobs.read(request, read, Queue::slow);
}

void Backups::succeeded() {
  last_at_ = context_.edge.date();
  failure_.clear();
}

Refusal Backups::failed(const Error& why) {
  failure_ = why.message;
  log(LogLevel::warning, "backup_failed", {{"error", why.message}});
  return {v1::ERROR_CODE_INTERNAL, why.message};
}

void Backups::tick() {
  if (context_.edge.now() - used_ >= transfer_time) drop_download();
}

}  // namespace letterpile::server
