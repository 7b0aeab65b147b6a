#include "cli/reports/qr_code.hpp"

#include <fmt/format.h>

#include <array>

#include "server/documents/qr_code.hpp"

namespace letterpile::cli {
namespace {

/// The light squares that must lie round a code.
constexpr int qr_margin = 4;

}  // namespace

std::string draw_qr_code(const std::string& text) {
  const v1::QrCode code = server::make_qr_code(text);
  const auto width = static_cast<int>(code.width());
  if (width == 0) return "";
  const auto dark = [&](int row, int column) -> size_t { return server::is_dark(code, row, column) ? 1 : 0; };
  constexpr std::array blocks{" ", "\u2580", "\u2584", "\u2588"};
  std::string lines;
  for (int row = -qr_margin; row < width + qr_margin; row += 2) {
    lines += "  \x1b[30;107m";
    for (int column = -qr_margin; column < width + qr_margin; ++column) {
      lines += blocks.at(dark(row, column) + 2 * dark(row + 1, column));
    }
    lines += "\x1b[0m\n";
  }
  return lines;
}

std::string qr_code_svg(const std::string& text) {
  const v1::QrCode code = server::make_qr_code(text);
  const auto width = static_cast<int>(code.width());
  if (width == 0) return "";
  std::string path;
  for (int row = 0; row < width; ++row) {
    for (int column = 0; column < width; ++column) {
      if (server::is_dark(code, row, column))
        path += fmt::format("M{} {}h1v1h-1z", column + qr_margin, row + qr_margin);
    }
  }
  return fmt::format(R"(<svg viewBox="0 0 {0} {0}" shape-rendering="crispEdges" role="img" aria-label="QR code">)"
                     R"(<path d="{1}"/></svg>)",
                     width + 2 * qr_margin, path);
}

}  // namespace letterpile::cli
