#include "server/store/files/reserve.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "server/model/limits.hpp"

namespace letterpile::server {

void Reserve::keep() const {
  std::error_code unknown;
  if (path_.empty() || std::filesystem::exists(path_, unknown)) return;
  const std::uintmax_t room = std::filesystem::space(std::filesystem::path(path_).parent_path(), unknown).available;
  const int file = unknown ? -1 : open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0) return;
  if (posix_fallocate(file, 0, static_cast<off_t>(std::min<std::uintmax_t>(reserved_disk_bytes, room / 4))) != 0)
    release();
  close(file);
}

bool Reserve::release() const { return !path_.empty() && unlink(path_.c_str()) == 0; }

}  // namespace letterpile::server
