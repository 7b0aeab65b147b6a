#include "base/private_file.hpp"

#include <fcntl.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "base/ascii.hpp"
#include "base/descriptor.hpp"
#include "base/file.hpp"
#include "base/secret.hpp"
#include "base/text.hpp"

namespace letterpile {
namespace {

std::string parent_of(const std::string& path) {
  const size_t slash = path.rfind('/');
  return slash == std::string::npos ? "." : path.substr(0, std::max<size_t>(slash, 1));
}

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

/// Makes a directory's new entries last. Some file systems cannot, and there is nothing more to try on them.
void sync_directory(const std::string& path) {
  const Descriptor directory(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (directory) fsync(directory.get());
}

using Fill = std::function<Result<void>(const std::string&)>;

Fill filling_with(std::string_view text) {
  return [text](const std::string& draft) { return write_bytes(draft, text); };
}

/// As `rename`, but it replaces no file.
int link_draft(const char* draft, const char* path) {
  if (link(draft, path) == 0) return 0;
  // A memory stick's file system has no links.
  return errno == EPERM && !exists(path) ? std::rename(draft, path) : -1;
}

Result<void> through_draft(const std::string& path, const Fill& fill, int (*publish)(const char*, const char*)) {
  std::string draft = path + ".draft-XXXXXX";
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file) return fail("cannot write {}: {}", printable(path), last_error().message);
  Result<void> done = fill(draft);
  if (done && (fsync(file.get()) != 0 || publish(draft.c_str(), path.c_str()) != 0)) done = fail(last_error());
  unlink(draft.c_str());
  if (!done) return fail("cannot write {}: {}", printable(path), done.error().message);
  sync_directory(parent_of(path));
  return {};
}

}  // namespace

Result<void> make_private_directory(const std::string& path) {
  if (struct stat status{}; stat(path.c_str(), &status) == 0) {
    if (S_ISDIR(status.st_mode)) return {};
    return fail("{} is not a directory", printable(path));
  }
  if (const std::string parent = parent_of(path); parent != path) {
    if (auto made = make_private_directory(parent); !made) return made;
  }
  if (mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    return fail("cannot make the directory {}: {}", printable(path), last_error().message);
  }
  sync_directory(parent_of(path));
  return {};
}

Result<void> create_private_file(const std::string& path, const Fill& fill) {
  if (exists(path)) return fail("{} already exists", printable(path));
  return through_draft(path, fill, link_draft);
}

Result<void> replace_private_file(const std::string& path, std::string_view text) {
  if (auto made = make_private_directory(parent_of(path)); !made) return made;
  return through_draft(path, filling_with(text), std::rename);
}

Result<std::string> read_token(const std::string& path) {
  const auto text = read_file(path);
  if (!text) return fail(text.error());
  const std::string_view token = ascii::trim(*text);
  if (token.empty()) return fail("{} holds no token", printable(path));
  return std::string(token);
}

Result<std::string> keep_token(const std::string& path) {
  if (exists(path)) return read_token(path);
  const auto made = make_private_directory(parent_of(path)).and_then([&] {
    return create_private_file(path, filling_with(make_token() + "\n"));
  });
  if (!made && !exists(path)) return fail(made.error());
  return read_token(path);
}

Result<void> replace_token(const std::string& path, const std::string& token) {
  const auto before = read_token(path);
  if (before == token) return {};
  if (before) {
    if (auto kept = replace_private_file(path + "~", *before + "\n"); !kept) return kept;
  }
  return replace_private_file(path, token + "\n");
}

Result<std::string> xdg_directory(const char* variable, const char* fallback) {
  if (const std::string base = environment_value(variable); base.starts_with('/')) return base + "/letterpile";
  std::string home = environment_value("HOME");
  if (home.empty()) {
    const passwd* user = getpwuid(getuid());
    if (user == nullptr) return fail("there is no home directory; set {}", variable);
    home = user->pw_dir;
  }
  return fmt::format("{}/{}/letterpile", home, fallback);
}

}  // namespace letterpile
