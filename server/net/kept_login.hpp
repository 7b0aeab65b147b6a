// A copy of the page's login in a cookie. Safari deletes what a page has stored after seven days without a visit, and
// spares only the cookies that a server has set. The server keeps nothing, and never signs anyone in by the cookie.
// A cookie goes to every port of its host name, so it is set only over HTTPS, and otherwise cleared.
#pragma once

#include <string>
#include <string_view>

#include "proto/address.hpp"
#include "server/net/http_request.hpp"

namespace letterpile::server {

/// The cookie has no Path, so it is sent only below `keep/`, under whatever prefix a proxy has.
inline constexpr std::string_view kept_login_path = "/keep/login";

struct KeptLogin {
  std::string value;    ///< For the body.
  std::string headers;  ///< Each with its line ending.
};

/// The header `Letterpile-Keep` gives a new value, or `-` for none; another site's page cannot send it. `target` is the
/// address by which the browser knows this server.
Result<KeptLogin> keep_login(const HttpRequest& request, const Address& target);

}  // namespace letterpile::server
