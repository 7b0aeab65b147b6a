// What the host has to look after outside the service: the disk and the certificate.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ctime>
#include <optional>

namespace letterpile::server {

struct StoreSpace {
  std::uint64_t bytes = 0;
  std::optional<std::uint64_t> free_bytes;  ///< Of its disk, if it is on one.
};

struct CertificateDates {
  static constexpr std::time_t longest_notice = std::time_t{14} * 86'400;

  std::time_t from = 0;
  std::time_t until = 0;

  /// Tools renew with about a third of the lifetime left, however short that is.
  bool is_due(std::time_t now) const { return now > until - std::min(longest_notice, (until - from) / 5); }
};

struct Surroundings {
  StoreSpace store;
  std::optional<CertificateDates> certificate;
};

}  // namespace letterpile::server
