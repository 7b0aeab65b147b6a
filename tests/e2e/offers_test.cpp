// The client library's offers, across an outage of a real server.
#include <gmock/gmock.h>

#include "client/client.hpp"
#include "tests/support/served.hpp"

namespace letterpile::test {
namespace {

/// Each call of the listener stops the loop.
class Seeker final : public client::Listener {
 public:
  Seeker(const Served& server, const std::string& name) : client(loop_, login(server, name), *this) {}

  std::string seek() {
    v1::ClientMessage request;
    request.mutable_seek();
    return client.offer(request, {.opened = [this](const v1::Offer&) { open = true, loop_.stop(); },
                                  .ended = [this](const client::OfferEnd& how) { end = how, loop_.stop(); }});
  }

  bool run_until(const std::function<bool()>& done) {
    bool late = false;
    const client::Pending deadline = loop_.after(patience, [&] { late = true, loop_.stop(); });
    while (!done() && !late) loop_.run();
    return done();
  }

 private:
  static client::Login login(const Served& server, const std::string& name) {
    client::Login login{.endpoint = {.address = Address::parse(server.address()).value()}};
    login.hello.set_name(name);
    login.hello.set_token("a good secret");
    return login;
  }

  void connected(const v1::Welcome& /*welcome*/) override { loop_.stop(); }
  void interrupted(const Error& /*why*/) override { loop_.stop(); }
  void failed(const Error& why) override { ADD_FAILURE() << why.message; }

  client::Loop loop_;

 public:
  client::Client client;
  bool open = false;
  std::optional<client::OfferEnd> end;
};

TEST(Offers, ASeekCancelledDuringAnOutageStartsNoMatch) {
  for (const bool had_reached_the_server : {true, false}) {
    SCOPED_TRACE(had_reached_the_server);
    Served server;
    Seeker ann(server, "ann");
    ASSERT_TRUE(ann.run_until([&] { return ann.client.session().online(); }));
    std::string key;
    if (had_reached_the_server) {
      key = ann.seek();
      ASSERT_TRUE(ann.run_until([&] { return ann.open; }));
    }
    server.kill();
    ASSERT_TRUE(ann.run_until([&] { return !ann.client.session().online(); }));
    ann.client.cancel(had_reached_the_server ? key : ann.seek());

    server.restart();
    Seeker bob(server, "bob");
    bob.seek();
    ASSERT_TRUE(bob.run_until([&] { return bob.open; }));
    ASSERT_TRUE(ann.run_until([&] { return ann.end.has_value(); }));
    EXPECT_EQ(ann.end->fate, v1::OFFER_FATE_CANCELLED);
    EXPECT_EQ(ann.end->match, 0U);
  }
}

}  // namespace
}  // namespace letterpile::test
