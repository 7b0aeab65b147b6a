// Certificates that the openssl command will not make.
#pragma once

#include <string>

namespace letterpile::test {

/// Writes to `copy` the self-signed `certificate` with dates that ended yesterday. All three are paths of PEM files.
void write_expired_copy(const std::string& certificate, const std::string& key, const std::string& copy);

}  // namespace letterpile::test
