// CSV that a spreadsheet shows as it is meant.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace letterpile::server {

class Csv {
 public:
  /// With `decimal_comma`, semicolons part the cells.
  explicit Csv(bool decimal_comma) : decimal_comma_(decimal_comma) {}

  /// The cells are written as they are.
  void add_row(const std::vector<std::string>& cells);
  /// The cell for a number, which is given with a decimal point if it has decimals.
  std::string number(std::string text) const;
  const std::string& text() const { return text_; }

 private:
  bool decimal_comma_;
  /// Without the byte order mark, Excel reads the file in the machine's legacy encoding.
  std::string text_ = "\xEF\xBB\xBF";
};

/// The cell for text that starts with a word of ours, and may go on with anyone's.
std::string text_cell(std::string_view text);
/// The cell for a name, which anyone may have chosen.
std::string name_cell(const std::string& name);

}  // namespace letterpile::server
