// Reads the entries of a list whose layout is known.
#pragma once

#include "game/lists/collector.hpp"
#include "game/lists/layout.hpp"

namespace letterpile::lists {

/// Hands every entry of `text` to `collector`. An error starts with its line number and a colon.
Result<void> read_entries(std::string_view text, const Layout& layout, const ListOptions& options, Collector& collector,
                          ListReport& report);

}  // namespace letterpile::lists
