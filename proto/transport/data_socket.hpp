// The Unix socket in a server's data directory, by which its host reaches it without knowing its address.
//
// Only the directory's own server can listen there, so a token that is sent to it reaches no other program, even when
// a crash has left the socket behind.
#pragma once

#include <string>

#include "base/result.hpp"

namespace letterpile {

/// Each gives a descriptor that does not block and is closed on exec. A listener replaces any earlier socket, so it
/// must hold the directory's lock; only its own user can connect to it.
Result<int> listen_in_directory(const std::string& directory);
Result<int> connect_to_directory(const std::string& directory);

void remove_socket_from(const std::string& directory);

}  // namespace letterpile
