// TLS round the three carriers, with certificates that `openssl` makes for each test.
#include <gmock/gmock.h>

#include "base/file.hpp"
#include "proto/json.hpp"
#include "server/log/log.hpp"
#include "server/net/certificate_files.hpp"
#include "tests/server/net/harness.hpp"
#include "tests/server/net/linked.hpp"
#include "tests/server/net/node_client.hpp"
#include "tests/server/net/talk.hpp"
#include "tests/support/certificate.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class WithTls : public testing::Test {
 protected:
  static void openssl(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "openssl");
    const Finished done = Process(arguments).finish();
    ASSERT_EQ(done.status, 0) << done.err;
  }

  /// Makes NAME.pem and NAME.key, signed by the pair `signer` or by itself.
  server::NetworkOptions make(const std::string& name, const std::string& hosts = "DNS:localhost,IP:127.0.0.1",
                              const std::string& signer = "") const {
    std::vector<std::string> arguments{"req",
                                       "-x509",
                                       "-newkey",
                                       "ec",
                                       "-pkeyopt",
                                       "ec_paramgen_curve:P-256",
                                       "-nodes",
                                       "-subj",
                                       "/CN=" + name,
                                       "-addext",
                                       "subjectAltName=" + hosts,
                                       "-out",
                                       pem(name),
                                       "-keyout",
                                       key(name)};
    if (!signer.empty()) arguments.insert(arguments.end(), {"-CA", pem(signer), "-CAkey", key(signer)});
    openssl(arguments);
    return {.tls_certificate = pem(name), .tls_key = key(name)};
  }

  std::string pem(const std::string& name) const { return scratch_.path(name + ".pem"); }
  std::string key(const std::string& name) const { return scratch_.path(name + ".key"); }

  static void expect_lasting(const client::Endpoint& endpoint, const std::string& words) {
    Linked linked(endpoint);
    linked.send(hello());
    const client::LinkFailure failure = linked.failure();
    EXPECT_THAT(failure.error.message, HasSubstr(words));
    EXPECT_TRUE(failure.lasting);
  }

  Scratch scratch_;
};

TEST_F(WithTls, ALinkConnectsByNameOrAddressThroughAChain) {
  make("root", "DNS:root");
  make("middle", "DNS:middle", "root");
  server::NetworkOptions options = make("leaf", "DNS:localhost,IP:127.0.0.1", "middle");
  options.tls_certificate = scratch_.write("chain.pem", *read_file(pem("leaf")) + *read_file(pem("middle")));
  const FakeServer server(options);
  ASSERT_TRUE(server.address().tls);
  for (const auto& [host, trusted] : {std::pair{"localhost", "root"}, {"127.0.0.1", "root"}, {"127.0.0.1", "leaf"}}) {
    Linked linked({{host, server.address().port, true}, pem(trusted)});
    const std::string name(500'000, 'n');
    linked.send(hello(1));
    linked.send(hello(2, name));
    linked.send(resign(3));
    EXPECT_EQ(linked.next().id(), 1);
    EXPECT_TRUE(linked.next().welcome().server_version() == name);
    EXPECT_EQ(linked.next().id(), 3);
    EXPECT_FALSE(linked.failure().lasting);
  }
}

TEST_F(WithTls, ALinkRefusesAWrongCertificateBeforeItSendsAnything) {
  make("stranger");
  const FakeServer server(make("other", "DNS:letters.test,IP:192.0.2.1"));
  const Address by_name{"localhost", server.address().port, true};
  expect_lasting({server.address(), pem("other")}, "is for another host");
  expect_lasting({by_name, pem("other")}, "is for another host");
  expect_lasting({server.address(), pem("stranger")}, "--tls-ca");
  expect_lasting({server.address()}, "--tls-ca");
  expect_lasting({server.address(), pem("missing")}, "missing.pem");
  expect_lasting({server.address(), key("other")}, "holds no certificate");
  EXPECT_EQ(server.opens, 0);
}

TEST_F(WithTls, ALinkRefusesAnExpiredCertificate) {
  server::NetworkOptions options = make("new");
  options.tls_certificate = pem("old");
  write_expired_copy(pem("new"), key("new"), pem("old"));
  const FakeServer server(options);
  expect_lasting({server.address(), pem("old")}, "has expired");
}

TEST_F(WithTls, ARenewedCertificateIsTakenUpWhileConnectionsStay) {
  const FakeServer server(make("own"));
  Linked early({server.address(), pem("own")});
  early.send(hello());
  EXPECT_TRUE(early.next().has_welcome());
  make("own", "DNS:letters.test,IP:127.0.0.1");
  EXPECT_TRUE(eventually([&] {
    Linked late({server.address(), pem("own")});
    late.send(ping(1));
    late.loop.run();
    return late.failures.empty();
  }));
  Process http({"openssl", "s_client", "-quiet", "-connect", server.address().host_and_port()});
  http.write("GET /healthz HTTP/1.1\r\nHost: letters.test\r\nConnection: close\r\n\r\n");
  EXPECT_THAT(http.finish().out, StartsWith("HTTP/1.1 200 "));
  early.send(ping(2));
  EXPECT_EQ(early.next().id(), 2);
}

TEST_F(WithTls, HalfARenewalChangesNothingAndEachWarningComesOnceADay) {
  make("own");
  make("next", "DNS:next.test");
  auto files = server::CertificateFiles::load(pem("own"), key("own")).value();
  const auto logged_at = [&](std::time_t now) {
    testing::internal::CaptureStderr();
    files.refresh(now);
    server::flush_log();
    return testing::internal::GetCapturedStderr();
  };
  constexpr std::time_t day = 86'400;
  const auto [from, until] = files.context().validity();
  EXPECT_EQ(until - from, 30 * day);
  EXPECT_THAT(logged_at(from - 1), HasSubstr("event=certificate_not_yet_valid"));
  EXPECT_EQ(logged_at(from + 20 * day), "");
  EXPECT_THAT(logged_at(until - 3 * day), HasSubstr("event=certificate_expires_soon"));
  EXPECT_EQ(logged_at(until - 2 * day - 1), "");
  EXPECT_THAT(logged_at(until), HasSubstr("event=certificate_expires_soon"));
  EXPECT_THAT(logged_at(until + 1), AllOf(HasSubstr("level=error event=certificate_expired"), HasSubstr("own.pem")));

  std::filesystem::rename(pem("next"), pem("own"));
  EXPECT_THAT(logged_at(from + day), HasSubstr("event=certificate_unusable"));
  EXPECT_EQ(logged_at(from + day), "");
  EXPECT_TRUE(files.context().names("localhost"));
  std::filesystem::rename(key("next"), key("own"));
  EXPECT_THAT(logged_at(from + day), HasSubstr("event=certificate_renewed"));
  EXPECT_TRUE(files.context().names("next.test"));
}

TEST_F(WithTls, CarriesLinesHttpAndWebSocketForOtherClients) {
  const FakeServer server(make("own", "DNS:letters.test,IP:127.0.0.1"));
  const std::vector<std::string> s_client{"openssl", "s_client", "-quiet", "-connect",
                                          server.address().host_and_port()};
  Process lines(s_client);
  lines.write(to_json(resign(4)) + '\n');
  EXPECT_EQ(lines.finish().out, "{\"id\":4,\"ok\":{}}\n");

  Process http(s_client);
  http.write("GET /healthz HTTP/1.1\r\nHost: letters.test\r\nConnection: close\r\n\r\n");
  EXPECT_THAT(http.finish().out, AllOf(StartsWith("HTTP/1.1 200 "), HasSubstr("wss://letters.test/ws")));

  NodeClient web(server.url("wss", "/ws"), R"({"origin":")" + server.url("https", "") + R"("})",
                 {"NODE_EXTRA_CA_CERTS=" + pem("own")});
  web.send(hello());
  EXPECT_EQ(web.next().welcome().server_version(), "north");
}

TEST_F(WithTls, APlainClientIsToldToUseTls) {
  const FakeServer server(make("own"));
  Peer frames(server.address());
  frames.send(hello());
  const v1::Goodbye goodbye = frames.read_frame().goodbye();
  EXPECT_THAT(goodbye.message(), HasSubstr("tls://"));
  EXPECT_FALSE(goodbye.reconnect());
  Peer lines(server.address());
  lines.write("{}\n");
  EXPECT_THAT(lines.read_line().goodbye().message(), HasSubstr("openssl s_client"));
  for (const char* host : {"localhost", "letters.test"}) {
    Peer http(server.address());
    http.write(fmt::format("GET / HTTP/1.1\r\nHost: {}\r\n\r\n", host));
    EXPECT_THAT(http.read_to_end(), AllOf(StartsWith("HTTP/1.1 400 "), HasSubstr("put https:// before")));
  }
  EXPECT_EQ(server.opens, 0);
}

TEST_F(WithTls, ATlsClientOfAPlainServerIsToldNotTo) {
  make("own");
  const FakeServer server;
  expect_lasting({{"127.0.0.1", server.address().port, true}, pem("own")}, "without tls://");
}

TEST_F(WithTls, ABrokenHandshakeEndsOnlyItsOwnConnection) {
  const FakeServer server(make("own"));
  Peer broken(server.address());
  broken.write("\x16\x03\x01\xff\xff and so on");
  EXPECT_THAT(broken.read_to_end(), StartsWith("\x15"));
  Linked linked({server.address(), pem("own")});
  linked.send(ping(1));
  EXPECT_EQ(linked.next().id(), 1);
}

TEST_F(WithTls, WrongFilesGetAnErrorThatNamesTheCause) {
  make("own");
  make("other");
  openssl({"pkey", "-in", key("own"), "-aes128", "-passout", "pass:secret", "-out", key("locked")});
  scratch_.write("cut.pem", read_file(pem("own"))->substr(0, 200));
  const std::vector<std::array<std::string, 3>> cases{{pem("own"), "", "both --tls-cert and --tls-key"},
                                                      {"", key("own"), "both --tls-cert and --tls-key"},
                                                      {pem("missing"), key("own"), "missing.pem"},
                                                      {pem("own"), key("missing"), "missing.key"},
                                                      {key("own"), pem("own"), "own.key holds no certificate"},
                                                      {pem("cut"), key("own"), "cut.pem holds a damaged certificate"},
                                                      {pem("own"), pem("own"), "own.pem holds no private key"},
                                                      {pem("own"), key("locked"), "locked.key needs a passphrase"},
                                                      {pem("own"), key("other"), "other.key is not the key"}};
  for (const auto& [certificate, private_key, words] : cases) {
    Talk handler;
    const auto network =
        server::Network::open({.listen = {.port = 0}, .tls_certificate = certificate, .tls_key = private_key}, handler);
    ASSERT_FALSE(network) << words;
    EXPECT_THAT(network.error().message, HasSubstr(words));
  }
}

}  // namespace
}  // namespace letterpile::test
