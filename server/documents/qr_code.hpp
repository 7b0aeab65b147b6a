// The modules of a QR code, for whoever draws it.
#pragma once

#include <string>

#include "letterpile/v1/documents.pb.h"

namespace letterpile::server {

/// Its width is 0 if `text` is too long for one.
v1::QrCode make_qr_code(const std::string& text);

/// False outside the code.
bool is_dark(const v1::QrCode& code, int row, int column);

}  // namespace letterpile::server
