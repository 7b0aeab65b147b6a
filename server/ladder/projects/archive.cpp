#include "server/ladder/projects/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>

#include "base/path_parts.hpp"
#include "base/text.hpp"
#include "game/encoding.hpp"

namespace letterpile::server {
namespace {

/// What an entry costs of the budget, so that their number is bounded too.
constexpr std::uint64_t listed_entry_bytes = 4 << 10;

/// libarchive gives names in the thread's own encoding. This makes that UTF-8 for as long as it lives.
class Utf8Locale {
 public:
  Utf8Locale() : own_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(own_)) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    uselocale(before_);
    if (own_ != nullptr) freelocale(own_);
  }

 private:
  locale_t own_;
  locale_t before_;
};

/// Explorer writes names in the code page of MS-DOS, and macOS in UTF-8 without saying so.
std::string name_in_utf8(const std::string& name) {
  if (decode_utf8(name)) return name;
  const auto decoded = decode_text(name, "", "CP437");
  return decoded ? std::string(decoded->text()) : printable(name);
}

/// It moves only forwards, and starts again to go back.
class ArchiveReader {
 public:
  ArchiveReader(const std::string& name, std::string bytes, UnpackingBudget budget)
      : label_(fmt::format("the {} archive", path_parts::extension(name) == ".zip" ? "zip" : "tar")),
        bytes_(std::move(bytes)),
        budget_(std::move(budget)) {}
  explicit ArchiveReader(std::string path) : path_(std::move(path)) {}

  /// The entry with this index, or null after the last.
  Result<archive_entry*> seek(size_t index) {
    if (!archive_ || index < next_) {
      if (const auto opened = open(); !opened) return fail(opened.error());
    }
    archive_entry* entry = nullptr;
    for (; next_ <= index; ++next_) {
      const int status = archive_read_next_header(archive_.get(), &entry);
      if (status == ARCHIVE_EOF) return nullptr;
      if (status < ARCHIVE_WARN || archive_entry_pathname(entry) == nullptr) return unreadable();
      // To pass over a file of a tar.gz is to unpack it.
      const bool streamed = archive_filter_count(archive_.get()) > 1;
      if (const auto paid = pay(streamed ? archive_entry_size(entry) : 0); !paid) return fail(paid.error());
    }
    return entry;
  }

  Result<std::string> read(size_t index) {
    const Utf8Locale locale;
    const auto entry = seek(index);
    if (!entry) return fail(entry.error());
    if (archive_entry_is_encrypted(*entry) != 0) return fail("{} has a password; pack it without one", label_);
    // Other methods can ask for gigabytes of memory in their headers, and no system's own zip command uses them.
    const std::string_view method = archive_format_name(archive_.get());
    if (path_.empty() && method.starts_with("ZIP") && !method.ends_with("(deflation)") &&
        !method.ends_with("(uncompressed)")) {
      return fail("{} is packed as {}; use the usual method, deflate", label_, quote(method));
    }
    const auto size = static_cast<std::uint64_t>(archive_entry_size(*entry));
    if (const auto paid = pay(size); !paid) return fail(paid.error());
    // A byte more than it claims, so that the end is reached and the checksum is compared.
    std::string content(size + 1, '\0');
    size_t filled = 0;
    while (filled < content.size()) {
      const la_ssize_t count = archive_read_data(archive_.get(), content.data() + filled, content.size() - filled);
      if (count < 0) return unreadable();
      if (count == 0) break;
      filled += static_cast<size_t>(count);
    }
    if (filled != size) return unreadable();
    content.pop_back();
    return content;
  }

  Result<void> pay(std::uint64_t bytes) {
    if (bytes > *budget_) return fail("{} holds too much; pack only the program's own folder", label_);
    *budget_ -= bytes;
    return {};
  }

 private:
  Result<void> open() {
    archive_.reset(archive_read_new());
    next_ = 0;
    if (path_.empty() && !bytes_.starts_with("PK")) {
      archive_read_support_filter_gzip(archive_.get());
      archive_read_support_format_tar(archive_.get());
    } else {
      // Only the directory at the end of the archive says which entries are links.
      archive_read_support_format_zip_seekable(archive_.get());
      archive_read_set_format_option(archive_.get(), "zip", "mac-ext", nullptr);
    }
    const int status = path_.empty() ? archive_read_open_memory(archive_.get(), bytes_.data(), bytes_.size())
                                     : archive_read_open_filename(archive_.get(), path_.c_str(), 1 << 14);
    return status == ARCHIVE_OK ? Result<void>() : unreadable();
  }

  tl::unexpected<Error> unreadable() {
    const char* why = archive_error_string(archive_.get());
    auto error = fail("{} cannot be read: {}", label_, clip(why != nullptr ? why : "it is damaged", 100));
    archive_.reset();
    return error;
  }

  std::string label_ = "the zip archive";
  std::string path_;  ///< Empty for one in memory.
  std::string bytes_;
  UnpackingBudget budget_ = std::make_shared<std::uint64_t>(UINT64_MAX);
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{nullptr, archive_read_free};
  size_t next_ = 0;
};

Result<ProjectFiles> list_all(const std::shared_ptr<ArchiveReader>& reader) {
  const Utf8Locale locale;
  ProjectFiles files;
  for (size_t index = 0;; ++index) {
    const auto entry = reader->seek(index);
    if (!entry) return fail(entry.error());
    if (*entry == nullptr) return files;
    if (const auto paid = reader->pay(listed_entry_bytes); !paid) return fail(paid.error());
    std::string path = name_in_utf8(archive_entry_pathname(*entry));
    if (archive_entry_filetype(*entry) == AE_IFDIR || path.ends_with('\\')) continue;
    const bool plain = archive_entry_filetype(*entry) == AE_IFREG && archive_entry_hardlink(*entry) == nullptr;
    files.push_back({std::move(path), static_cast<std::uint64_t>(archive_entry_size(*entry)),
                     [reader, index] { return reader->read(index); },
                     plain ? v1::ENTRY_KIND_UNSPECIFIED : v1::ENTRY_KIND_LINK});
  }
}

}  // namespace

bool looks_like_archive(std::string_view bytes) {
  constexpr size_t tar_mark_at = 257;
  return bytes.starts_with("PK\x03\x04") || bytes.starts_with("PK\x05\x06") || bytes.starts_with("\x1f\x8b") ||
         (bytes.size() > tar_mark_at && bytes.substr(tar_mark_at).starts_with("ustar") && bytes[tar_mark_at - 1] == 0);
}

Result<ProjectFiles> list_archive(const std::string& name, std::string bytes, const UnpackingBudget& budget) {
  return list_all(std::make_shared<ArchiveReader>(name, std::move(bytes), budget));
}

Result<ProjectFiles> list_zip(const std::string& path) { return list_all(std::make_shared<ArchiveReader>(path)); }

}  // namespace letterpile::server
