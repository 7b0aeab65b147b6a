// What monitors read. Anyone may, so neither page names a person, a path or a machine.
#pragma once

#include "server/host/checkup.hpp"
#include "server/net/network.hpp"
#include "server/service.hpp"

namespace letterpile::server {

/// /healthz. Its status is for whatever restarts the server or routes around it, and so is 200 while games can be
/// played.
Resource health_page(const Checkup& checkup, bool store_failing);

/// /metrics, in Prometheus's text format.
Resource metrics_page(const Checkup& checkup, const ServiceCounts& service, const NetworkCounts& network,
                      std::uint64_t commits, bool store_failing);

}  // namespace letterpile::server
