#include "proto/transport/data_socket.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/descriptor.hpp"
#include "base/file.hpp"

namespace letterpile {
namespace {

std::string socket_in(const std::string& directory) { return directory + "/socket"; }

/// Makes a socket, and has `attach` bind or connect it.
template <typename Attach>
Result<int> open_data_socket(const std::string& directory, Attach attach) {
  const Descriptor place(open(directory.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!place) return fail(last_error());
  // An address holds only 107 bytes, and the directory's own path may be longer.
  sockaddr_un address{.sun_family = AF_UNIX};
  socket_in(fmt::format("/proc/self/fd/{}", place.get())).copy(address.sun_path, sizeof address.sun_path - 1);
  Descriptor made(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!made || !attach(made.get(), reinterpret_cast<const sockaddr*>(&address))) return fail(last_error());
  return made.release();
}

}  // namespace

Result<int> listen_in_directory(const std::string& directory) {
  remove_socket_from(directory);
  return open_data_socket(directory, [&](int descriptor, const sockaddr* address) {
    return bind(descriptor, address, sizeof(sockaddr_un)) == 0 &&
           chmod(socket_in(directory).c_str(), S_IRUSR | S_IWUSR) == 0 && listen(descriptor, SOMAXCONN) == 0;
  });
}

Result<int> connect_to_directory(const std::string& directory) {
  return open_data_socket(directory, [](int descriptor, const sockaddr* address) {
    return connect(descriptor, address, sizeof(sockaddr_un)) == 0;
  });
}

void remove_socket_from(const std::string& directory) { unlink(socket_in(directory).c_str()); }

}  // namespace letterpile
