// Node's `ws` as a client of the server.
#pragma once

#include <fmt/format.h>

#include <string>

#include "proto/protocol.hpp"
#include "tests/support/process.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile::test {

struct NodeClient : Process {
  /// `options` is JSON for the constructor of `ws`.
  explicit NodeClient(const std::string& url, const std::string& options = "{}",
                      const std::vector<std::string>& environment = {})
      : Process({"node", source_path("tests/server/net/web_socket_client.mjs"), url, options}, environment) {}

  void send(const v1::ClientMessage& message) {
    std::string hex;
    for (const char byte : message.SerializeAsString()) hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    write(hex + '\n');
  }

  v1::ServerMessage next() {
    const std::string line = await_line("binary ");
    std::string bytes;
    for (size_t at = line.find(' ') + 1; at + 1 < line.size(); at += 2) {
      bytes += static_cast<char>(std::stoi(line.substr(at, 2), nullptr, 16));
    }
    v1::ServerMessage message;
    EXPECT_TRUE(message.ParseFromString(bytes));
    return message;
  }
};

}  // namespace letterpile::test
