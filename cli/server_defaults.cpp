#include "cli/server_defaults.hpp"

#include "game/random.hpp"
#include "proto/secret.hpp"

namespace letterpile::cli {

server::ServerOptions default_server_options() {
  return {.host = {.house_token = make_token(), .seed = fresh_seed(), .version = LETTERPILE_VERSION}};
}

}  // namespace letterpile::cli
