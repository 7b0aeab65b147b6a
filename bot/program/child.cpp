#include "bot/program/child.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/file.hpp"

namespace letterpile::bot {

bool make_pipe(Descriptor& reader, Descriptor& writer) {
  std::array<int, 2> ends{-1, -1};
  const bool made = pipe2(ends.data(), O_CLOEXEC) == 0;
  reader = Descriptor(ends[0]);
  writer = Descriptor(ends[1]);
  return made;
}

bool write_whole(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file.get(), bytes.data(), bytes.size());
    if (written <= 0) return false;
    bytes.remove_prefix(static_cast<size_t>(written));
  }
  return true;
}

void keep_only(std::span<int> kept) {
  const auto first_other = static_cast<int>(kept.size());
  for (int& descriptor : kept) {
    if (descriptor < first_other) descriptor = fcntl(descriptor, F_DUPFD, first_other);
  }
  for (int number = 0; number < first_other; ++number) dup2(kept[static_cast<size_t>(number)], number);
  closefrom(first_other);
}

void reset_signals() {
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

std::string describe_exit(int status) {
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("was killed by signal {}", WTERMSIG(status));
}

size_t Child::unread() const {
  int bytes = 0;
  ioctl(far_input_.get(), FIONREAD, &bytes);
  return static_cast<size_t>(bytes);
}

Result<std::array<Descriptor, 3>> Child::open_pipes() {
  std::array<Descriptor, 3> far;
  if (!make_pipe(far_input_, input_) || !make_pipe(output_, far[1]) || !make_pipe(errors_, far[2])) {
    return fail(last_error());
  }
  far[0] = Descriptor(fcntl(far_input_.get(), F_DUPFD_CLOEXEC, 0));
  if (!far[0]) return fail(last_error());
  for (const int ours : {input(), output(), errors()}) fcntl(ours, F_SETFL, O_NONBLOCK);
  return far;
}

}  // namespace letterpile::bot
