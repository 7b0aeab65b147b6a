#include "bot/program/sandbox/scratch.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <future>

#include "base/file.hpp"
#include "base/text.hpp"

namespace letterpile::bot {
namespace {

constexpr uid_t nobody = 65534;
/// `working_directory`, from the root of the space.
constexpr const char* working_folder = "bot";

/// While it lasts, the files that this thread makes belong to the sandbox's user.
class AsSandboxUser {
 public:
  AsSandboxUser() {
    if (!user_) return;
    group_ = static_cast<gid_t>(setfsgid(*user_));
    setfsuid(*user_);
  }
  AsSandboxUser(const AsSandboxUser&) = delete;
  ~AsSandboxUser() {
    if (!user_) return;
    setfsuid(0);
    setfsgid(group_);
  }

 private:
  std::optional<uid_t> user_ = sandbox_user();
  gid_t group_ = 0;
};

Result<void> put_file(const Descriptor& root, const ProgramFile& file) {
  const std::filesystem::path given(file.path);
  if (given.is_absolute() || std::ranges::count(given, "..") > 0) return fail("it is outside the program's folder");
  std::filesystem::path path = working_folder;
  for (const auto& part : given) {
    mkdirat(root.get(), path.c_str(), S_IRWXU);
    path /= part;
  }
  const Descriptor made(openat(root.get(), path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                               file.executable ? S_IRWXU : S_IRUSR | S_IWUSR));
  if (!made || !write_whole(made, file.content)) return fail(last_error());
  return {};
}

/// It needs a thread to itself, which stops sharing its descriptors. Otherwise a fork in another thread could copy one,
/// and a program cannot be started while anyone has its file open for writing.
Result<void> put_files(const Descriptor& root, const ProgramFiles& files) {
  if (unshare(CLONE_FILES) != 0) return fail("the sandbox's files cannot be written: {}", last_error().message);
  const AsSandboxUser owner;
  for (const ProgramFile& file : files) {
    if (const auto put = put_file(root, file); !put) return fail("{}: {}", quote(file.path), put.error().message);
  }
  return {};
}

}  // namespace

std::optional<uid_t> sandbox_user() { return geteuid() == 0 ? std::optional(nobody) : std::nullopt; }

size_t ScratchSpace::size_for(const SandboxSpec& spec) {
  size_t bytes = (spec.limits.scratch_mb + 1) << 20;
  for (const ProgramFile& file : spec.files) bytes += file.content.size() + static_cast<size_t>(getpagesize());
  return bytes;
}

Result<ScratchSpace> ScratchSpace::fill(pid_t inside, const ProgramFiles& files) {
  ScratchSpace space;
  space.root_ = Descriptor(open(fmt::format("/proc/{}/root/tmp", inside).c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!space.root_) return fail("the sandbox's files cannot be reached: {}", last_error().message);
  if (auto put = std::async(std::launch::async, put_files, std::cref(space.root_), std::cref(files)).get(); !put) {
    return fail(put.error());
  }
  space.peak_ = space.filled_ = space.use();
  return space;
}

ScratchSpace::Use ScratchSpace::use() const {
  struct statfs counts{};
  fstatfs(root_.get(), &counts);
  return {(counts.f_blocks - counts.f_bfree) * static_cast<size_t>(counts.f_bsize), counts.f_files - counts.f_ffree};
}

void ScratchSpace::measure() {
  const Use now = use();
  peak_ = {std::max(peak_.bytes, now.bytes), std::max(peak_.files, now.files)};
}

Result<ProgramFiles> ScratchSpace::collect(size_t most_bytes) const {
  namespace fs = std::filesystem;
  // No link is followed: it would be read as a path of this machine.
  const Descriptor folder(openat(root_.get(), working_folder, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!folder) return fail("its folder is gone");
  const std::string base = fmt::format("/proc/self/fd/{}/", folder.get());
  ProgramFiles files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(base, error), end; !error && entry != end; entry.increment(error)) {
    const fs::file_status status = entry->symlink_status(error);
    if (!fs::is_regular_file(status)) continue;
    const size_t size = entry->file_size(error);
    if (size > most_bytes) return fail("its files are too large");
    most_bytes -= size;
    const std::string path = entry->path().string().substr(base.size());
    auto content = read_file(entry->path());
    if (!content) return fail("{} cannot be read", quote(path));
    files.push_back({path, std::move(*content), (status.permissions() & fs::perms::owner_exec) != fs::perms::none});
  }
  if (error) return fail("its files cannot be read: {}", error.message());
  return files;
}

}  // namespace letterpile::bot
