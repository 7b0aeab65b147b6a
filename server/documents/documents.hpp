// Makes tables and QR codes for the page, which only saves or shows them.
#pragma once

#include "server/core/jobs.hpp"

namespace letterpile::server {

class Documents {
 public:
  explicit Documents(Jobs& jobs) : jobs_(jobs) {}

  Later<v1::Csv> csv(Request request, v1::GetCsv query);
  Later<v1::QrCodes> qr_codes(Request request, v1::GetQrCodes query);

 private:
  Jobs& jobs_;
};

}  // namespace letterpile::server
