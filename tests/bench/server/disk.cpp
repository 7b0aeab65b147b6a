#include "tests/bench/server/disk.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <system_error>
#include <thread>

namespace letterpile::bench {

Latencies measure_disk() {
  constexpr std::chrono::milliseconds period{2};
  constexpr size_t records = 5000;
  constexpr size_t blocks_in_file = 64;
  const std::string block(64 << 10, '.');
  const test::Scratch scratch;
  const int file = open(scratch.path("log").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  const std::shared_ptr<void> close_file(nullptr, [file](void*) { close(file); });
  size_t blocks = 0;
  const auto sync_block = [&] {
    const auto place = static_cast<off_t>(blocks++ % blocks_in_file * block.size());
    if (pwrite(file, block.data(), block.size(), place) < 0 || fdatasync(file) != 0) {
      throw std::system_error(errno, std::generic_category(), "writing to $TMPDIR");
    }
  };
  while (blocks < blocks_in_file) sync_block();  // A file that grows is slower, and a running server's log does not.
  std::vector<float> waits_ms;
  for (auto due = Clock::now(); waits_ms.size() < records;) {
    std::this_thread::sleep_until(due);
    const auto began = Clock::now();
    sync_block();
    for (const auto synced = Clock::now(); due <= began; due += period) {
      waits_ms.push_back(std::chrono::duration<float, std::milli>(synced - due).count());
    }
  }
  return Latencies::of(std::move(waits_ms));
}

}  // namespace letterpile::bench
