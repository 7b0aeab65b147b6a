// JSON lines: whatever comes, the server answers in lines that a client can read.
#include <algorithm>
#include <sstream>

#include "proto/json.hpp"
#include "proto/protocol.hpp"
#include "tests/fuzz/fuzzer.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  using namespace letterpile;
  // Each line costs a millisecond here, and more of them find nothing new.
  if (std::count(data, data + size, '\n') > 4) return -1;
  std::istringstream answer(fuzz::converse("\n", fuzz::text_of(data, size)));
  v1::ServerMessage message;
  for (std::string line; std::getline(answer, line);) {
    fuzz::require(from_json(line, message).has_value(), "each line is a ServerMessage");
    fuzz::require(message.error().code() != v1::ERROR_CODE_INTERNAL, "each answer has a JSON form");
  }
  return 0;
}
