// The files that are compiled into the executable, by the paths at which the server offers them.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "server/model/resource.hpp"

namespace letterpile::server {

/// For `ServerOptions::pages`. Nothing means that there is no such page.
std::optional<Resource> find_page(std::string_view path);
/// The same without the example solver.
std::optional<Resource> find_page_but_solver(std::string_view path);

/// The example programs, each with its file's name.
std::span<const std::pair<std::string_view, std::string_view>> example_programs();

}  // namespace letterpile::server
