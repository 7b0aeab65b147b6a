#include "server/site/pages.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <vector>

#include "proto/page_paths.hpp"

// CMakeLists.txt says which files each of these lists.
namespace letterpile::embedded {
using Files = std::span<const std::pair<std::string_view, std::string_view>>;
Files page();
Files runner();
Files examples();
Files schema();
}  // namespace letterpile::embedded

namespace letterpile::server {
namespace {

using Pages = std::map<std::string, Resource, std::less<>>;

std::string content_type_of(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".svg")) return "image/svg+xml";
  return "text/plain; charset=utf-8";
}

/// Offers each file at `prefix` and its name. One that ends in `.gz` is the packed form of the name without it.
void add_files(Pages& pages, const std::string& prefix, embedded::Files files) {
  constexpr std::string_view packed = ".gz";
  for (auto [name, bytes] : files) {
    const bool gzipped = name.ends_with(packed);
    if (gzipped) name.remove_suffix(packed.size());
    pages[prefix + std::string(name)] = {.content_type = content_type_of(name),
                                         .body = std::string(bytes),
                                         .gzipped = gzipped,
                                         .etag = std::to_string(std::hash<std::string_view>()(bytes))};
  }
}

/// The same, with a list of the names at `prefix` itself.
void add_folder(Pages& pages, const std::string& prefix, embedded::Files files) {
  std::string names;
  for (const auto& [name, bytes] : files) names.append(name).append("\n");
  add_files(pages, prefix, files);
  add_files(pages, prefix, std::array{embedded::Files::value_type("", names)});
}

/// The files of a pack, as client/web/build.mjs writes it.
std::vector<embedded::Files::value_type> unpack(std::string_view pack) {
  const auto take_line = [&pack] {
    const std::string_view line = pack.substr(0, pack.find('\n'));
    pack.remove_prefix(line.size() + 1);
    return line;
  };
  std::vector<embedded::Files::value_type> files;
  while (!pack.empty()) {
    const std::string_view name = take_line();
    const size_t size = std::stoul(std::string(take_line()));
    files.emplace_back(name, pack.substr(0, size));
    pack.remove_prefix(size);
  }
  return files;
}

Pages all_pages(bool with_solver) {
  std::vector examples(embedded::examples().begin(), embedded::examples().end());
  if (!with_solver) std::erase_if(examples, [](const auto& file) { return file.first == "minimax.cpp"; });
  Pages pages;
  add_files(pages, "/", unpack(embedded::page().front().second));
  add_files(pages, "/", embedded::runner());
  add_folder(pages, "/examples/", examples);
  add_folder(pages, "/proto/", embedded::schema());
  return pages;
}

/// The page names its files relative to its own path, so that it works under whatever prefix a proxy gives it.
Resource page_at(Resource page, std::string_view path) {
  constexpr std::ptrdiff_t deepest = 8;
  std::string root = "./";
  for (auto depth = std::min(std::ranges::count(path, '/'), deepest); depth > 1; --depth) root += "../";
  constexpr std::string_view link = R"(="/)";
  for (size_t at = page.body.find(link); at != std::string::npos; at = page.body.find(link, at + 1)) {
    page.body.replace(at + link.size() - 1, 1, root);
  }
  return page;
}

std::optional<Resource> find_in(const Pages& pages, std::string_view path) {
  const auto found = pages.find(is_view(path) ? "/index.html" : path);
  if (found == pages.end()) return std::nullopt;
  return found->first == "/index.html" ? page_at(found->second, path) : found->second;
}

}  // namespace

std::optional<Resource> find_page(std::string_view path) {
  static const Pages pages = all_pages(true);
  return find_in(pages, path);
}

std::optional<Resource> find_page_but_solver(std::string_view path) {
  static const Pages pages = all_pages(false);
  return find_in(pages, path);
}

std::span<const std::pair<std::string_view, std::string_view>> example_programs() { return embedded::examples(); }

}  // namespace letterpile::server
