#include "server/documents/qr_code.hpp"

#include <qrencode.h>

#include <memory>

namespace letterpile::server {

v1::QrCode make_qr_code(const std::string& text) {
  // A middling level of correction, since paper gets creased.
  const std::unique_ptr<QRcode, void (*)(QRcode*)> made(QRcode_encodeString8bit(text.c_str(), 0, QR_ECLEVEL_M),
                                                        QRcode_free);
  v1::QrCode code;
  code.set_width(made ? static_cast<std::uint32_t>(made->width) : 0);
  std::string& bits = *code.mutable_modules();
  for (std::uint32_t at = 0; at < code.width() * code.width(); ++at) {
    if (at % 8 == 0) bits += '\0';
    bits.back() = static_cast<char>(bits.back() | (made->data[at] & 1) << at % 8);
  }
  return code;
}

bool is_dark(const v1::QrCode& code, int row, int column) {
  const auto width = static_cast<int>(code.width());
  if (row < 0 || row >= width || column < 0 || column >= width) return false;
  const int at = row * width + column;
  return (code.modules()[static_cast<size_t>(at / 8)] >> at % 8 & 1) != 0;
}

}  // namespace letterpile::server
