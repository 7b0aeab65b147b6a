// The first bytes of a connection, HTTP requests, and the upgrade to WebSocket.

#include "tests/fuzz/fuzzer.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  using namespace letterpile;
  const std::string_view bytes = fuzz::text_of(data, size);
  const std::string answer = fuzz::converse("", bytes);
  if (bytes.starts_with("GET ") && !answer.empty()) {
    fuzz::require(answer.starts_with("HTTP/1.1 ") && answer.find("\r\n\r\n") != std::string::npos, "HTTP gets HTTP");
  }
  return 0;
}
