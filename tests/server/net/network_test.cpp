// The network over real sockets: its promises to the handler, and what it does when peers or the machine misbehave.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <csignal>
#include <list>

#include "server/log/log.hpp"
#include "server/net/echo_wait.hpp"
#include "server/net/sockets.hpp"
#include "tests/server/net/harness.hpp"
#include "tests/server/net/talk.hpp"

namespace letterpile::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using server::ConnectionId;
using server::NetworkLimits;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

int option_of(int socket, int level, int name) {
  int value = -1;
  socklen_t size = sizeof value;
  getsockopt(socket, level, name, &value, &size);
  return value;
}

/// The server runs in this process, so its end of a connection is among our descriptors.
int far_end_of(const Peer& peer) {
  sockaddr_in near{};
  socklen_t size = sizeof near;
  getsockname(peer.descriptor(), reinterpret_cast<sockaddr*>(&near), &size);
  for (int descriptor = 0; descriptor < 1000; ++descriptor) {
    sockaddr_in far{};
    if (getpeername(descriptor, reinterpret_cast<sockaddr*>(&far), &size) == 0 && far.sin_port == near.sin_port) {
      return descriptor;
    }
  }
  return -1;
}

/// Makes this thread's requests for IPv6 sockets fail, as they do on a kernel without IPv6.
bool do_without_ipv6() {
  std::array<sock_filter, 6> steps{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 3),
                                    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET6, 0, 1),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EAFNOSUPPORT),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog program{steps.size(), steps.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

std::string why_not(const Address& address) {
  Talk handler;
  const auto network = server::Network::open({.listen = address}, handler);
  return network ? "" : network.error().message;
}

TEST(Network, TellsTheHandlerOfAConnectionsLifeAndCountsIt) {
  FakeServer server;
  Peer peer(server.address());
  peer.send(ping(1));
  EXPECT_EQ(peer.read(8), "\0\0\0\x04\x08\x01\x22\0"s);
  EXPECT_EQ(server.counts().connections, 1);
  EXPECT_THAT(server.last_peer, StartsWith("127.0.0.1:"));
  peer.close();
  EXPECT_TRUE(eventually([&] { return server.counts().connections == 0; }));
  const server::NetworkCounts counts = server.counts();
  EXPECT_THAT((std::array{counts.accepted, counts.dropped, counts.bytes_in, counts.bytes_out}),
              testing::ElementsAre(1, 0, 8, 8));
  EXPECT_EQ(server.closes, 1);
}

TEST(Network, AllThatOneTurnQueuesGoesOutInOneWrite) {
  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()), 0);
  FakeServer server;
  server.call([&] { server.network().adopt(ends[0]); });
  const Peer peer(ends[1]);
  peer.write(frame_of(ping(1)) + frame_of(ping(2)) + frame_of(ping(3)));
  std::array<char, 100> packet{};
  EXPECT_EQ(recv(ends[1], packet.data(), packet.size(), 0), 3 * 8);
}

/// An adopted connection, the first of its server, whose peer reads each write by itself.
struct Writes {
  Writes() {
    EXPECT_EQ(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()), 0);
    server.call([&] { server.network().adopt(ends[0]); });
    EXPECT_TRUE(eventually([&] { return server.opens == 1; }));
  }
  ~Writes() { close(ends[1]); }

  std::string next() const {
    std::array<char, 100> packet{};
    return {packet.data(), static_cast<size_t>(recv(ends[1], packet.data(), packet.size(), 0))};
  }

  /// Echoes "e", and sends "s" two turns of the loop later: after an ordinary message would have gone out.
  void echo_then_send() {
    server::Network& network = server.network();
    server.call([&network] {
      network.echo(1, "e");
      network.post([&network] { network.post([&network] { network.send(1, "s"); }); });
    });
  }

  std::array<int, 2> ends{};
  FakeServer server;
  const std::string echoed = "\0\0\0\1e"s;
  const std::string sent = "\0\0\0\1s"s;
};

TEST(Network, AnEchoSharesTheNextWrite) {
  Writes writes;
  writes.echo_then_send();
  EXPECT_EQ(writes.next(), writes.echoed + writes.sent);
}

TEST(Network, AnEchoThatNothingFollowsGoesOutAloneAndTheNextDoesNotWait) {
  Writes writes;
  writes.server.call([&] { writes.server.network().echo(1, "e"); });
  EXPECT_EQ(writes.next(), writes.echoed);
  writes.echo_then_send();
  EXPECT_EQ(writes.next(), writes.echoed);
  EXPECT_EQ(writes.next(), writes.sent);
}

TEST(Network, AnEchoIsNotLostWhenItsConnectionIsClosed) {
  Writes writes;
  writes.server.call([&] {
    writes.server.network().echo(1, "e");
    writes.server.network().close(1);
  });
  EXPECT_EQ(writes.next(), writes.echoed);
  EXPECT_EQ(writes.next(), "");
}

TEST(EchoWait, AClientThatWaitsForEachEchoIsHeldUpEverMoreRarely) {
  server::EchoWait echo;
  std::vector<int> held_up;
  for (int move = 1; move <= 700; ++move) {
    if (echo.begin()) {
      held_up.push_back(move);
      EXPECT_FALSE(echo.expire());
      EXPECT_TRUE(echo.expire());
    }
    echo.end();
  }
  EXPECT_THAT(held_up, testing::ElementsAre(1, 3, 8, 25, 90, 347, 604));
}

TEST(EchoWait, OneSlowAnswerNowAndThenCostsOneMoreWriteEachTime) {
  server::EchoWait echo;
  int sent_at_once = 0;
  for (int move = 1; move <= 105; ++move) {
    if (!echo.begin()) ++sent_at_once;
    echo.expire();
    if (move % 10 == 0) echo.expire();
    echo.end();
  }
  EXPECT_EQ(sent_at_once, 10);
}

TEST(Network, ARequestAndTheEndOfTheInputAreBothSeenWhenTheyComeTogether) {
  FakeServer server;
  Peer peer(server.address());
  peer.greet();
  server.call([&] {
    peer.send(ping(2));
    peer.half_close();
  });
  EXPECT_EQ(peer.read_frame().id(), 2);
  EXPECT_EQ(peer.read_to_end(), "");
}

TEST(Network, CloseSendsTheQueueAndDeliversNoMore) {
  const FakeServer server;
  Peer peer(server.address());
  peer.write(frame_of(watch(1, 3000)) + frame_of(resign(2)) + frame_of(ping(3)));
  for (int count = 0; count < 3000; ++count) ASSERT_EQ(peer.read_frame().id(), 0);
  EXPECT_EQ(peer.read_frame().id(), 1);
  EXPECT_EQ(peer.read_frame().id(), 2);
  EXPECT_EQ(peer.read_to_end(), "");
  EXPECT_EQ(server.requests, 2);
}

TEST(Network, AGoodbyeIsNotLostToAResetWhileThePeerStillSends) {
  const FakeServer server;
  Peer peer(server.address());
  peer.write("\x01\0\0\0"s + std::string(1'000'000, 'x'));
  EXPECT_EQ(peer.read_frame().goodbye().code(), v1::ERROR_CODE_TOO_LARGE);
  EXPECT_EQ(peer.read_to_end(), "");
}

TEST(Network, AHalfClosedPeerOfLinesGetsAReplyThatComesLater) {
  FakeServer server;
  std::atomic<ConnectionId> asker = 0;
  server.call([&] { server.instead = [&](ConnectionId connection, const v1::ClientMessage&) { asker = connection; }; });
  Peer peer(server.address());
  peer.write(R"({"id":7,"ping":{}})");
  peer.half_close();
  ASSERT_TRUE(eventually([&] { return asker != 0; }));
  server.call([&] { server.answer(asker, ping(7)); });
  EXPECT_EQ(peer.read_to_end(), "{\"id\":7,\"ok\":{}}\n");
}

TEST(Network, ItsSocketsAreQuickCloseOnExecAndProbePeersOfLines) {
  const FakeServer server;
  Peer peer(server.address());
  peer.write("{}\n");
  peer.read_line();
  const int socket = far_end_of(peer);
  EXPECT_EQ(option_of(socket, IPPROTO_TCP, TCP_NODELAY), 1);
  EXPECT_EQ(option_of(socket, SOL_SOCKET, SO_KEEPALIVE), 1);
  EXPECT_EQ(option_of(socket, IPPROTO_TCP, TCP_KEEPIDLE), 15);
  EXPECT_EQ(fcntl(socket, F_GETFD), FD_CLOEXEC);
}

TEST(Network, WritingToAPeerThatIsGoneRaisesNoSignal) {
  const auto before = std::signal(SIGPIPE, SIG_DFL);
  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  Peer(ends[1]).send(ping(1));
  FakeServer server;
  server.call([&] { server.network().adopt(ends[0]); });
  EXPECT_TRUE(eventually([&] { return server.closes == 1; }));
  EXPECT_EQ(server.requests, 1);
  std::signal(SIGPIPE, before);
}

TEST(Network, AConnectionOverTheLimitIsToldWhyAndGetsInLater) {
  FakeServer server(NetworkLimits{.connections = 1});
  Peer first(server.address());
  first.greet();
  Peer second(server.address());
  second.send(hello());
  const v1::Goodbye goodbye = second.read_frame().goodbye();
  EXPECT_EQ(goodbye.code(), v1::ERROR_CODE_LIMIT);
  EXPECT_TRUE(goodbye.reconnect());
  Peer browser(server.address());
  browser.write("GET / HTTP/1.0\r\n\r\n");
  EXPECT_THAT(browser.read_to_end(), AllOf(StartsWith("HTTP/1.1 503 "), HasSubstr("the server is full")));
  first.close();
  ASSERT_TRUE(eventually([&] { return server.closes == 1; }));
  Peer(server.address()).greet();
}

TEST(Network, APeerThatStopsReadingIsDroppedAndLoggedWhileOthersGoOn) {
  testing::internal::CaptureStderr();
  {
    FakeServer server(NetworkLimits{.outgoing_bytes = 100'000});
    Peer player(server.address());
    Peer watcher(server.address());
    watcher.send(watch(1, 40'000));
    EXPECT_TRUE(eventually([&] { return server.closes == 1; }));
    player.greet();
    watcher.read_to_reset();
    EXPECT_EQ(server.counts().dropped, 1);
  }
  server::flush_log();
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("reason=outgoing_bytes"));
}

TEST(Network, AFloodDoesNotHoldUpAnotherPeer) {
  FakeServer server;
  Peer flooder(server.address());
  Peer player(server.address());
  flooder.greet();
  player.greet();
  std::atomic<int> place = 0;
  server.call([&] {
    server.instead = [&](ConnectionId, const v1::ClientMessage& message) {
      if (message.id() == 7) place = server.requests.load();
    };
    flooder.write(std::string(size_t{4} * 8000, '\0'));
    player.send(ping(7));
  });
  ASSERT_TRUE(eventually([&] { return server.requests == 8003; }));
  EXPECT_LT(place, 1000);
}

TEST(Network, TheSweepSendsHeartbeatsAndDropsASilentPeer) {
  FakeServer server(NetworkLimits{.heartbeat = 20ms});
  Peer peer(server.address());
  peer.greet();
  EXPECT_TRUE(peer.read_frame().has_heartbeat());
  EXPECT_TRUE(peer.read_frame().has_heartbeat());
  EXPECT_EQ(peer.read_frame().goodbye().code(), v1::ERROR_CODE_TIMED_OUT);
  EXPECT_EQ(peer.read_to_end(), "");
  EXPECT_EQ(server.counts().dropped, 1);
}

TEST(Network, AStallOfTheServerIsNotHeldAgainstAPeer) {
  const std::string frame = frame_of(hello());
  std::optional<Peer> peer;
  int turns = 0;
  FakeServer server(NetworkLimits{.hello_time = 200ms, .frame_time = 200ms});
  // The peer acts on the network's thread, so that a busy machine cannot make it late.
  server.call([&] {
    peer.emplace(server.address()).write(frame.substr(0, 1));
    server.network().every(1ms, [&] {
      if (server.opens == 0) return;
      if (++turns == 1) std::this_thread::sleep_for(400ms);
      if (turns == 3) peer->write(frame.substr(1));
    });
  });
  EXPECT_TRUE(peer->read_frame().has_welcome());
}

TEST(Network, OutOfDescriptorsItKeepsServingAndDoesNotSpin) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit low{100, limit.rlim_max};
  setrlimit(RLIMIT_NOFILE, &low);
  FakeServer server;
  getrlimit(RLIMIT_NOFILE, &limit);
  EXPECT_EQ(limit.rlim_cur, limit.rlim_max);

  // UBSan opens a pipe when it first meets a class, so the server meets them all before the shortage. The log's
  // thread starts with its first line.
  server::log(server::LogLevel::error, "shortage_test_begins", {});
  Peer player(server.address());
  player.write("\0\0\0\0"s);
  player.read_frame();
  std::this_thread::sleep_for(300ms);
  Peer latecomer(socket(AF_INET, SOCK_STREAM, 0));
  const sockaddr_in address{AF_INET, htons(server.address().port), {htonl(INADDR_LOOPBACK)}};
  const rlimit none{0, limit.rlim_max};
  setrlimit(RLIMIT_NOFILE, &none);
  const int connected = connect(latecomer.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address);
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(300ms);
  const std::clock_t used = std::clock() - before;
  player.write("\0\0\0\0"s);
  // `poll` too obeys the limit, so this is a plain read.
  char byte = 1;
  const ssize_t count = recv(player.descriptor(), &byte, 1, 0);
  setrlimit(RLIMIT_NOFILE, &limit);
  EXPECT_LT(used, CLOCKS_PER_SEC / 10);
  EXPECT_EQ(count, 1);
  ASSERT_EQ(connected, 0);
  latecomer.greet();
}

TEST(Network, StopSendsWhatIsQueuedAndDoesNotWaitForEver) {
  FakeServer server(NetworkLimits{.frame_time = 1h, .outgoing_bytes = 100'000'000});
  Peer reader(server.address());
  Peer sleeper(server.address());
  reader.greet();
  sleeper.send(watch(1, 20'000));
  ASSERT_TRUE(eventually([&] { return server.requests == 2; }));
  server.call([&] {
    server.instead = [&](ConnectionId connection, const v1::ClientMessage& message) {
      server.network().stop();
      server.answer(connection, message);
    };
  });
  reader.write(frame_of(ping(2)) + frame_of(ping(3)));
  EXPECT_EQ(reader.read_frame().id(), 2);
  EXPECT_EQ(reader.read_to_end(), "");
  server.stop();
  EXPECT_EQ(server.closes, 2);
}

TEST(Network, CallsItsTaskOnBothStopSignals) {
  std::atomic<int> calls = 0;
  FakeServer server;
  server.call([&] { server.network().on_stop_signal([&] { ++calls; }); });
  raise(SIGINT);
  raise(SIGTERM);
  EXPECT_TRUE(eventually([&] { return calls == 2; }));
}

TEST(Listening, AWrongAddressGetsOneSentenceThatSaysWhatToDo) {
  const IdlePort taken;
  EXPECT_THAT(why_not(taken.address()), AllOf(HasSubstr("already in use"), HasSubstr("--listen")));
  EXPECT_THAT(why_not({"*", taken.address().port}), HasSubstr("already in use"));
  EXPECT_THAT(why_not({"192.0.2.77", 0}), HasSubstr("not an address of this machine"));
}

TEST(Listening, ARestartCanBindWhileOldConnectionsRemain) {
  std::optional<FakeServer> server(std::in_place);
  const Address address = server->address();
  Peer old(address);
  old.greet();
  server.reset();
  server.emplace(server::NetworkOptions{.listen = address});
  Peer(address).greet();
}

TEST(Listening, EveryAddressMeansBothFamilies) {
  if (std::ranges::count(server::own_addresses(), "::1") == 0) GTEST_SKIP() << "this machine has no IPv6";
  FakeServer server(server::NetworkOptions{.listen = {"*"}});
  EXPECT_EQ(server.address().host, "::");
  for (const auto& [host, logged] : {std::pair{"127.0.0.1", "127.0.0.1:"}, {"::1", "[::1]:"}}) {
    Peer(Address{host, server.address().port}).greet();
    server.call([&, start = logged] { EXPECT_THAT(server.last_peer, StartsWith(start)); });
  }
}

TEST(Listening, AMachineWithoutIpv6ListensOnIpv4) {
  std::thread([] {
    if (!do_without_ipv6()) GTEST_SKIP() << "this machine has no seccomp";
    const FakeServer server(server::NetworkOptions{.listen = {"*"}});
    EXPECT_EQ(server.address().host, "0.0.0.0");
    Peer(Address{"127.0.0.1", server.address().port}).greet();
    EXPECT_THAT(why_not({"::1", 0}), HasSubstr("--listen 127.0.0.1"));
  }).join();
}

}  // namespace
}  // namespace letterpile::test
