// A service whose store is a file, so that a test can search its bytes.
#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <algorithm>
#include <filesystem>

#include "base/file.hpp"
#include "server/check.hpp"
#include "tests/server/service_fixture.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile::test {

template <typename Fixture>
class OnDisk : public Fixture {
 protected:
  OnDisk() { this->store = open_store(); }

  std::unique_ptr<server::Store> open_store() const { return server::Store::open({scratch.path("data")}).value(); }

  void reopen() {
    this->service.reset();
    this->store.reset();
    this->store = open_store();
    this->restart();
  }

  v1::ServerMessage order(const std::string& request) {
    return this->ask(this->join("", R"(host_token: "host secret")"), request);
  }

  v1::Erasure erase(const std::string& name, const std::string& more = "") {
    const auto reply = order(fmt::format(R"(erase_player {{ name: "{}" {} }})", name, more));
    EXPECT_TRUE(reply.has_erasure()) << reply.DebugString();
    return reply.erasure();
  }

  /// The files of the data directory that hold these bytes, in either case. `text` is in lower case.
  std::set<std::string> files_with(const std::string& text) const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(scratch.path("data"))) {
      std::string bytes = read_file(entry.path()).value();
      std::ranges::transform(bytes, bytes.begin(), [](unsigned char byte) { return std::tolower(byte); });
      if (bytes.find(text) != std::string::npos) names.insert(entry.path().filename());
    }
    return names;
  }

  /// Why `admin check` refuses the store, or nothing.
  std::string damage() const {
    const auto checked = server::check_store(scratch.path("data"));
    return checked ? "" : checked.error().message;
  }

  Scratch scratch;
};

}  // namespace letterpile::test
