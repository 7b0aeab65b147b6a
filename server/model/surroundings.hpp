// What the host has to look after outside the service: the disk and the certificate.
#pragma once

#include <cstdint>
#include <optional>

#include "proto/transport/tls.hpp"

namespace letterpile::server {

struct StoreSpace {
  std::uint64_t bytes = 0;
  std::optional<std::uint64_t> free_bytes;  ///< Of its disk, if it is on one.
};

struct Surroundings {
  StoreSpace store;
  std::optional<CertificateDates> certificate;
};

}  // namespace letterpile::server
