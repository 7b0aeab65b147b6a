#include "client/terminal/screen/rescue.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace letterpile::client {
namespace {

constexpr std::array fatal_signals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGQUIT};

std::atomic<const Rescue*> on_duty = nullptr;
std::array<struct sigaction, fatal_signals.size()> former_actions;

bool write_whole(int descriptor, const char* bytes, ssize_t count) {
  return write(descriptor, bytes, static_cast<size_t>(count)) == count;
}

}  // namespace

Rescue::Rescue(int terminal, const termios& modes, std::string reset)
    : terminal_(terminal), modes_(modes), reset_(std::move(reset)) {
  if (isatty(STDERR_FILENO) != 0) held_ = memfd_create("held-log", MFD_CLOEXEC);
  if (held_ >= 0) dup2(held_, STDERR_FILENO);
  on_duty = this;
  struct sigaction action {};
  action.sa_handler = on_fatal_signal;
  for (size_t index = 0; index < fatal_signals.size(); ++index)
    sigaction(fatal_signals[index], &action, &former_actions[index]);
}

Rescue::~Rescue() {
  if (on_duty.exchange(nullptr) != nullptr) stand_down();
  if (held_ >= 0) close(held_);
}

// This and `stand_down` call only what is safe in a signal handler.
void Rescue::on_fatal_signal(int number) {
  if (const Rescue* rescue = on_duty.exchange(nullptr)) {
    write_whole(rescue->terminal_, rescue->reset_.data(), std::ssize(rescue->reset_));
    tcsetattr(rescue->terminal_, TCSANOW, &rescue->modes_);
    rescue->stand_down();
  }
  std::raise(number);
}

void Rescue::stand_down() const {
  if (held_ >= 0) {
    dup2(terminal_, STDERR_FILENO);
    lseek(held_, 0, SEEK_SET);
    std::array<char, 1024> chunk{};
    ssize_t count = 0;
    do count = read(held_, chunk.data(), chunk.size());
    while (count > 0 && write_whole(STDERR_FILENO, chunk.data(), count));
  }
  for (size_t index = 0; index < fatal_signals.size(); ++index)
    sigaction(fatal_signals[index], &former_actions[index], nullptr);
}

}  // namespace letterpile::client
