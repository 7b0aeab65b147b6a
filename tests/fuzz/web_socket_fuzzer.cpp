// WebSocket frames, after a good upgrade.

#include "tests/fuzz/fuzzer.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  using namespace letterpile;
  const std::string answer = fuzz::converse(
      "GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
      "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
      fuzz::text_of(data, size));
  fuzz::require(answer.starts_with("HTTP/1.1 101"), "the upgrade is accepted");
  fuzz::require(answer.substr(answer.size() - 4, 2) == "\x88\x02", "the last frame is a close");
  return 0;
}
