// HTTP, the checks on Host and Origin, and WebSocket against Node's `ws`.
#include <gmock/gmock.h>

#include "tests/server/net/harness.hpp"
#include "tests/server/net/node_client.hpp"
#include "tests/server/net/talk.hpp"

namespace letterpile::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string fetch(const FakeServer& server, const std::string& request, const std::string& headers = "") {
  Peer peer(server.address());
  peer.write(request + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n" + headers + "\r\n");
  return peer.read_to_end();
}

std::string get_from(const std::string& host) { return "GET / HTTP/1.1\r\nHost: " + host + "\r\n\r\n"; }

TEST(Http, ServesAResourceWithTheSecurityHeaders) {
  FakeServer server;
  EXPECT_THAT(fetch(server, "GET /healthz?probe=1"),
              AllOf(StartsWith("HTTP/1.1 200 OK\r\n"), HasSubstr("\r\nX-Content-Type-Options: nosniff\r\n"),
                    HasSubstr("\r\nContent-Security-Policy: default-src 'none'; script-src 'self';"),
                    HasSubstr("\r\nCache-Control: no-store\r\n"), HasSubstr("\r\nContent-Type: text/plain\r\n"),
                    EndsWith("\r\nContent-Length: 3\r\n\r\nok\n")));
  EXPECT_THAT(fetch(server, "HEAD /healthz"), EndsWith("\r\nContent-Length: 3\r\n\r\n"));
  EXPECT_THAT(fetch(server, "GET /ill"), StartsWith("HTTP/1.1 503 "));
  EXPECT_THAT(fetch(server, "GET /nothing"), StartsWith("HTTP/1.1 404 "));
  EXPECT_EQ(server.opens, 0);
}

TEST(Http, ServesAPageThoughAProxyAsksToUpgradeEveryRequest) {
  const FakeServer server;
  EXPECT_THAT(fetch(server, "GET /healthz", "Connection: upgrade\r\nX-Forwarded-For: 192.0.2.7\r\n"),
              EndsWith("\r\n\r\nok\n"));
}

TEST(Http, GzipGoesOnlyToAClientThatAcceptsIt) {
  const FakeServer server;
  for (const std::string accepted : {"gzip", "br, GZIP;q=0.1", "*"}) {
    EXPECT_THAT(fetch(server, "GET /", "Accept-Encoding: " + accepted + "\r\n"),
                AllOf(HasSubstr("Content-Encoding: gzip\r\n"), HasSubstr("\r\n\r\n\x1f\x8b")));
  }
  for (const std::string header : {"", "Accept-Encoding: br\r\n", "Accept-Encoding: *, gzip; q=0.0\r\n"}) {
    EXPECT_THAT(fetch(server, "GET /", header),
                AllOf(Not(HasSubstr("Content-Encoding")), HasSubstr("Vary: Accept-Encoding\r\n"), EndsWith(fake_page)));
  }
  EXPECT_THAT(fetch(server, "GET /damaged"), StartsWith("HTTP/1.1 500 "));
}

TEST(Http, ACachedCopyIsConfirmedWithoutABody) {
  const FakeServer server;
  EXPECT_THAT(fetch(server, "GET /", "If-None-Match: \"v0\"\r\n"),
              AllOf(StartsWith("HTTP/1.1 200 "), HasSubstr("ETag: W/\"v1\"\r\n"), HasSubstr("no-cache")));
  for (const std::string tags : {R"(W/"v1")", R"("v0", "v1")", "*"}) {
    EXPECT_THAT(fetch(server, "GET /", "If-None-Match: " + tags + "\r\n"),
                AllOf(StartsWith("HTTP/1.1 304 "), EndsWith("\r\n\r\n")));
  }
}

TEST(Http, OverPlainHttpTheLoginCookieIsClearedAndNeverSet) {
  const FakeServer server;
  const std::string cleared = "=; Max-Age=0; HttpOnly";
  EXPECT_THAT(fetch(server, "GET /keep/login", "Letterpile-Keep: secret\r\n"),
              AllOf(HasSubstr(cleared), Not(HasSubstr("secret"))));
  EXPECT_THAT(fetch(server, "GET /keep/login"), HasSubstr(cleared));
}

TEST(Http, AConnectionServesManyRequestsAndClosesQuietlyWhenIdle) {
  Talk talk;
  EXPECT_THAT(talk.say("HEAD /a HTTP/1.1\r\nHost: localhost\r\n\r\n\r\nGET /b HTTP/1.1\nHost: localhost\n\n"),
              AllOf(HasSubstr("\r\n\r\nHTTP/1.1 200 "), EndsWith("\r\n\r\n/b")));
  talk.wait(59s);
  EXPECT_THAT(talk.say(get_from("localhost")), StartsWith("HTTP/1.1 200 "));
  talk.wait(59s);
  EXPECT_FALSE(talk.conversation.over());
  EXPECT_EQ(talk.wait(1s), "");
  EXPECT_TRUE(talk.conversation.over());
  EXPECT_EQ(talk.reason, "");
}

TEST(Http, EachKindOfWrongRequestGetsItsStatusAndEndsTheConnection) {
  const std::string host = " HTTP/1.1\r\nHost: localhost\r\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"GET /healthz HTTP/1.0\r\n\r\n", "200"},
      {"GET / HTTP/1.1\r\n\r\n", "400"},
      {"GET / HTTP/2.0\r\n\r\n", "400"},
      {"GET /a b" + host + "\r\n", "400"},
      {"GET /" + host + "Content-Length: 3\r\n\r\nabc", "400"},
      {"GET /" + host + "Transfer-Encoding: chunked\r\n\r\n", "400"},
      {"GET /" + host + "Host: localhost\r\n\r\n", "400"},
      {"POST /" + host + "\r\n{\"id\":1}\n", "405"},
      {"GET /" + host, "408"},
      {"GET /ws" + host + "\r\n", "426"},
      {"GET /" + host + "Cookie: " + std::string(9000, 'x'), "431"}};
  for (const auto& [request, status] : cases) {
    SCOPED_TRACE(request.substr(0, 80));
    Talk talk;
    std::string answer = talk.say(request);
    answer += talk.wait(30s);
    EXPECT_THAT(answer, AllOf(StartsWith("HTTP/1.1 " + status), HasSubstr("Connection: close\r\n")));
    EXPECT_TRUE(talk.conversation.over());
    EXPECT_FALSE(talk.conversation.opened());
  }
}

TEST(OriginPolicy, AnswersToItsOwnNamesAndAddresses) {
  std::array<char, 256> name{};
  ASSERT_EQ(gethostname(name.data(), name.size() - 1), 0);
  std::vector<std::string> hosts{"localhost", "LocalHost.:9000", "127.0.0.1:7626", "[::1]:7626", name.data()};
  for (const std::string& host : server::lan_ips()) hosts.push_back(Address{host}.host_and_port());
  for (const std::string& host : hosts) EXPECT_THAT(Talk().say(get_from(host)), StartsWith("HTTP/1.1 200 ")) << host;
}

TEST(OriginPolicy, AForeignHostIsRefusedWithTheFlagThatAllowsIt) {
  Talk talk;
  const std::string advice = "--public-url http://letters.test:7626";
  EXPECT_THAT(talk.say(get_from("letters.test:7626")), AllOf(StartsWith("HTTP/1.1 403 "), HasSubstr(advice)));
  EXPECT_THAT(talk.reason, HasSubstr(advice));
  EXPECT_THAT(Talk({}, {"http://letters.test:7626"}).say(get_from("letters.test:7626")), StartsWith("HTTP/1.1 200 "));
  for (const char* host : {"localhost.evil.test", "127.0.0.1.evil.test"}) {
    EXPECT_THAT(Talk().say(get_from(host)), StartsWith("HTTP/1.1 403 ")) << host;
  }
}

TEST(OriginPolicy, AHostThatIsMalformedOrRepeatedIsABadRequest) {
  for (const char* host :
       {"localhost; script-src *", "localhost/x", "", "localhost:x", "localhost:65536", "::1", "[localhost]",
        "me@localhost", "localhost\r\nHost: localhost", "\r\nHost: localhost", "localhost\r\nHost:"}) {
    EXPECT_THAT(Talk().say(get_from(host)), StartsWith("HTTP/1.1 400 ")) << host;
  }
}

TEST(OriginPolicy, OnlyItsOwnPagesMayOpenTheSocket) {
  const auto upgrade = [](const std::string& host, const std::string& origin) {
    return Talk({}, {"https://Letters.test/"}).say(upgrade_request("Host: " + host + "\r\nOrigin: " + origin + "\r\n"));
  };
  for (const auto& [host, origin] : {std::pair{"localhost:9000", "http://localhost:9000"},
                                     {"localhost:7626", "http://127.0.0.1:7626"},
                                     {"letters.test", "https://letters.test"},
                                     {"127.0.0.1:7626", "https://letters.test"}}) {
    EXPECT_THAT(upgrade(host, origin), StartsWith("HTTP/1.1 101 ")) << origin;
  }
  for (const auto& [host, origin] : {std::pair{"localhost:7626", "http://localhost:3000"},
                                     {"localhost:7626", "http://evil.test:7626"},
                                     {"localhost:7626", "null"},
                                     {"localhost:7626", ""},
                                     {"letters.test", "http://letters.test"},
                                     {"evil.test", "http://evil.test"}}) {
    EXPECT_THAT(upgrade(host, origin), AllOf(StartsWith("HTTP/1.1 403 "), HasSubstr("--public-url"))) << origin;
  }
}

TEST(OriginPolicy, ThePolicyNamesTheSocketAsTheBrowserSeesIt) {
  EXPECT_THAT(Talk().say(get_from("localhost:9000")), HasSubstr("connect-src 'self' ws://localhost:9000/ws;"));
  EXPECT_THAT(Talk().say(get_from("[::1]:9000")), HasSubstr("connect-src 'self' ws://*:9000/ws;"));
  const std::vector<std::string> proxy{"https://letters.test"};
  EXPECT_THAT(Talk({}, proxy).say(get_from("letters.test")), HasSubstr("connect-src 'self' wss://letters.test/ws;"));
  EXPECT_THAT(Talk({}, proxy).say(get_from("127.0.0.1:7626")), HasSubstr(" wss://letters.test/ws;"));
}

TEST(OriginPolicy, APublicUrlIsAnOriginAndPerhapsAPrefix) {
  for (const char* url : {"letters.test", "letters.test/game", "ftp://letters.test", "https://", "http://a b"}) {
    EXPECT_THAT(server::parse_public_urls({url}).error().message, HasSubstr("such as https://")) << url;
  }
  for (const char* path : {"/a b", "/a;b", "/../a", "/game?x", "//game", "/history", "/game/match/7"}) {
    EXPECT_THAT(server::parse_public_url(std::string("https://letters.test") + path).error().message, HasSubstr("path"))
        << path;
  }
  EXPECT_EQ(server::parse_public_url("HTTPS://Letters.test/Game/")->url(), "https://letters.test/Game");
}

TEST(OriginPolicy, APrefixIsTakenOffAPathIfTheProxyHasLeftItOn) {
  const auto answer = [](const std::string& request) {
    return Talk({}, {"https://letters.test/game", "https://letters.test/game/2"}).say(request);
  };
  const auto get = [&](const std::string& path) {
    return answer("GET " + path + " HTTP/1.1\r\nHost: letters.test\r\n\r\n");
  };
  EXPECT_THAT(get("/game/page.js"), AllOf(EndsWith("\r\n/page.js"), HasSubstr(" wss://letters.test/game/ws")));
  EXPECT_THAT(get("/game/2/page.js"), EndsWith("\r\n/page.js"));
  EXPECT_THAT(get("/games"), EndsWith("\r\n/games"));
  EXPECT_THAT(get("/game"), AllOf(StartsWith("HTTP/1.1 307 "), HasSubstr("\r\nLocation: /game/\r\n")));
  EXPECT_THAT(answer(upgrade_request("Host: 127.0.0.1\r\nOrigin: https://letters.test\r\n").insert(4, "/game")),
              StartsWith("HTTP/1.1 101 "));
}

TEST(WebSocket, InItsJsonSubprotocolTakesAndSendsTextAlone) {
  const std::string request = upgrade_request("Host: localhost\r\nSec-WebSocket-Protocol: other, letterpile.json\r\n");
  Talk talk;
  EXPECT_THAT(talk.say(request), HasSubstr("\r\nSec-WebSocket-Protocol: letterpile.json\r\n"));
  talk.say(web_frame(0x01, "{\n\"id\":") + web_frame(0x80, "7}"));
  EXPECT_THAT(talk.ids, testing::ElementsAre(7));
  talk.conversation.send("\x08\x07");
  EXPECT_EQ(talk.heard(), "\x81\x08{\"id\":7}");
  EXPECT_THAT(talk.say(web_frame(0x81, "[]")), AllOf(StartsWith("\x81"), HasSubstr("ERROR_CODE_MALFORMED")));
  for (const auto& [frame, code] :
       {std::pair(web_frame(0x82, "{}"), "\x03\xeb"), std::pair(web_frame(0x81, "\xff"), "\x03\xef")}) {
    Talk other;
    other.say(request);
    EXPECT_THAT(other.say(frame), AllOf(HasSubstr("goodbye"), EndsWith(code)));
  }
}

TEST(NodeWs, ExchangesMessagesOfEachLengthForm) {
  FakeServer server;
  NodeClient client(server.url("ws", "/ws"));
  // The replies have 8, 125, 126, 65,535 and 65,536 bytes, and more.
  for (const size_t size : {2, 119, 120, 65'525, 65'526, 200'000}) {
    const std::string name(size, 'n');
    client.send(hello(1, name));
    EXPECT_TRUE(client.next().welcome().server_version() == name) << size;
  }
  EXPECT_THAT(client.finish().out, EndsWith("close 1000\n"));
  EXPECT_TRUE(eventually([&] { return server.closes == 1; }));
}

TEST(NodeWs, APeerThatIgnoresPingsHearsAGoodbyeAndAClose) {
  const FakeServer server(server::NetworkLimits{.heartbeat = 20ms});
  NodeClient client(server.url("ws", "/ws"), R"({"autoPong":false})");
  client.send(hello());
  client.await_line("ping");
  EXPECT_EQ(client.next().goodbye().code(), v1::ERROR_CODE_TIMED_OUT);
  EXPECT_THAT(client.await_line("close"), HasSubstr("1008"));
}

}  // namespace
}  // namespace letterpile::test
