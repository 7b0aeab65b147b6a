#include "server/net/certificate_files.hpp"

#include <fmt/chrono.h>
#include <sys/stat.h>

#include <utility>

#include "server/log/log.hpp"
#include "server/model/surroundings.hpp"

namespace letterpile::server {
namespace {

constexpr std::time_t seconds_a_day = 86'400;

std::string utc_text(std::time_t time) { return fmt::format("{:%FT%TZ}", fmt::gmtime(time)); }

}  // namespace

Result<CertificateFiles> CertificateFiles::load(const std::string& certificate_path, const std::string& key_path) {
  // The stamps come first, so that a change during the reading is seen next time.
  const std::array stamps{stamp_of(certificate_path), stamp_of(key_path)};
  return TlsContext::for_server(certificate_path, key_path).map([&](TlsContext context) {
    return CertificateFiles({certificate_path, key_path}, stamps, std::move(context));
  });
}

CertificateFiles::Stamp CertificateFiles::stamp_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return {{static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec}};
}

bool CertificateFiles::refresh(std::time_t now) {
  const bool renewed = reload();
  warn_of_dates(now);
  return renewed;
}

bool CertificateFiles::reload() {
  const std::array stamps{stamp_of(paths_[0]), stamp_of(paths_[1])};
  if (!stamps[0] || !stamps[1] || std::exchange(stamps_, stamps) == stamps) return false;
  Result<TlsContext> context = TlsContext::for_server(paths_[0], paths_[1]);
  if (!context) {
    log(LogLevel::warning, "certificate_unusable",
        {{"error", context.error().message}, {"effect", "the earlier certificate stays in use"}});
    return false;
  }
  context_ = std::move(*context);
  last_warning_ = {};
  log(LogLevel::info, "certificate_renewed", {{"file", paths_[0]}, {"until", utc_text(context_.validity().until)}});
  return true;
}

void CertificateFiles::warn_of_dates(std::time_t now) {
  const auto [from, until] = context_.validity();
  const bool due = context_.validity().is_due(now);
  const std::string_view warning = now > until  ? "certificate_expired"
                                   : now < from ? "certificate_not_yet_valid"
                                   : due        ? "certificate_expires_soon"
                                                : "";
  if (warning.empty() || (warning == last_warning_ && now - warned_at_ < seconds_a_day)) return;
  last_warning_ = warning;
  warned_at_ = now;
  log(now > until || now < from ? LogLevel::error : LogLevel::warning, warning,
      {{"file", paths_[0]}, {"from", utc_text(from)}, {"until", utc_text(until)}});
}

}  // namespace letterpile::server
