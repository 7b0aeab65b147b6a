// docs/protocol.md against the real server, and a client built from nothing but what that server hands out.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/bot/fixture.hpp"

namespace letterpile::test {
namespace {

class RawSocket {
 public:
  explicit RawSocket(const Served& served) : descriptor_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const auto port = static_cast<std::uint16_t>(std::stoi(served.address().substr(served.address().find(':') + 1)));
    const sockaddr_in place{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const timeval wait{.tv_sec = patience.count()};
    setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &wait, sizeof wait);
    EXPECT_EQ(connect(descriptor_, reinterpret_cast<const sockaddr*>(&place), sizeof place), 0);
  }
  ~RawSocket() { close(descriptor_); }

  void say(const std::string& bytes) const { send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

  std::string hear(size_t count) const {
    std::string bytes(count, '\0');
    bytes.resize(static_cast<size_t>(std::max<ssize_t>(recv(descriptor_, bytes.data(), count, MSG_WAITALL), 0)));
    return bytes;
  }

  std::string hear_line() const {
    std::string line;
    for (std::string byte = hear(1); !byte.empty() && byte != "\n"; byte = hear(1)) line += byte;
    return line;
  }

 private:
  int descriptor_;
};

/// Without the values that change from run to run, or with the release.
std::string timeless(std::string line) {
  for (const std::string key :
       {R"("started_at":)", R"("first_move_ms":)", R"("move_allowance_ms":)", R"("expires_in_ms":)", R"("offer_id":)",
        R"("server_version":)", R"("sign_out_key":)", R"("page_url":)"}) {
    for (size_t at = line.find(key); at != std::string::npos; at = line.find(key, at)) {
      at += key.size();
      if (line[at] != '0') line.erase(at, line.find_first_of(",}", at) - at);
    }
  }
  return line;
}

/// The lines of the manual's code block that opens with `fence`.
Words manual_block(const std::string& fence) {
  const Words lines = lines_of(text_of(source_path("docs/protocol.md")));
  const auto start = std::ranges::find(lines, fence);
  return start == lines.end() ? Words() : Words(start + 1, std::find(start, lines.end(), "```"));
}

TEST(ProtocolManual, TranscriptIsWhatTheServerSays) {
  const Served served({"--move-allowance", "100"});
  const RawSocket peer(served);
  const Words transcript = manual_block("```text transcript");
  ASSERT_FALSE(transcript.empty());
  for (const std::string& line : transcript) {
    if (line.starts_with("> ")) peer.say(line.substr(2) + "\n");
    if (line.starts_with("< ")) {
      ASSERT_EQ(timeless(peer.hear_line()), timeless(line.substr(2)));
    }
  }
  EXPECT_EQ(served.run({"history"}).out, "match 1 north house-perfect 4-1 north finished\n");
}

TEST(ProtocolManual, ItsSeekAndItsChallengeGetTheirDealsAndAMisplacedSpecGetsAWarning) {
  const Served served;
  const RawSocket peer(served);
  peer.say(R"({"id":1,"hello":{"protocol_version":1,"name":"north","token":"make-this-random"}})"
           "\n");
  peer.hear_line();
  peer.say(R"({"seek":{"deal":{"spec":{"kind":"DEAL_KIND_CONTEST"}}}})"
           "\n");
  EXPECT_THAT(peer.hear_line(),
              testing::AllOf(testing::StartsWith(R"({"id":0,"offer":)"),
                             testing::HasSubstr(R"("warning":"ignored the unknown field seek.deal.spec")")));
  const Words offers = manual_block("```text offers");
  ASSERT_EQ(offers.size(), 2U);
  for (const std::string& offer : offers) {
    peer.say(offer + "\n");
    std::string reply = peer.hear_line();
    while (reply.starts_with(R"({"id":0,)")) reply = peer.hear_line();
    EXPECT_THAT(reply, testing::AllOf(testing::HasSubstr(R"("kind":"DEAL_KIND_CONTEST")"),
                                      testing::Not(testing::HasSubstr("warning"))));
  }
}

TEST(ProtocolManual, FramesAreWhatTheServerSays) {
  const Served served;
  const RawSocket peer(served);
  const Words lines = manual_block("```text frames");
  ASSERT_EQ(lines.size(), 4U);
  const auto bytes_of = [](const std::string& line) {
    std::string bytes;
    std::istringstream digits(line.substr(2, line.find('#') - 2));
    for (int byte = 0; digits >> std::hex >> byte;) bytes += static_cast<char>(byte);
    return bytes;
  };
  peer.say(bytes_of(lines[0]));
  peer.hear(static_cast<unsigned char>(peer.hear(4).at(3)));
  peer.say(bytes_of(lines[2]));
  EXPECT_EQ(peer.hear(8), bytes_of(lines[3]));
}

TEST(ProtocolManual, NamesEveryRequestAndEveryError) {
  const std::string manual = text_of(source_path("docs/protocol.md"));
  int named = 0;
  for (const std::string& line : lines_of(text_of(source_path("proto/letterpile/v1/envelope.proto")))) {
    std::string first;
    std::string second;
    std::istringstream(line) >> first >> second;
    const bool is_body = line.starts_with("    ") && line.ends_with(";");
    if (!is_body && (!first.starts_with("ERROR_CODE_") || line.ends_with("= 0;"))) continue;
    const std::string name = is_body ? second : first.substr(std::string("ERROR_CODE_").size());
    EXPECT_NE(manual.find('`' + name + '`'), std::string::npos) << name;
    ++named;
  }
  EXPECT_GT(named, 70);
}

TEST(Examples, TheProtobufBotPlaysWithClassesFromTheServersSchema) {
  const Served served;
  const std::string folder = served.scratch.path("examples");
  const std::string bot = download(served, "examples/protobuf_bot.py");
  Words protoc{"/usr/bin/protoc", "-I", served.scratch.path("proto"), "--python_out=" + folder};
  EXPECT_EQ(
      Process({"curl", "-fsS", "--noproxy", "*", served.address() + "/examples/"}).finish().out,
      "greedy.py\ngreedy.c\ngreedy.cpp\nMain.java\ngreedy.js\ngreedy.rs\ngreedy.go\nminimax.cpp\nprotobuf_bot.py\n");
  for (const auto& name :
       lines_of(Process({"curl", "-fsS", "--noproxy", "*", served.address() + "/proto/"}).finish().out)) {
    protoc.push_back(download(served, "proto/" + name));
  }
  ASSERT_EQ(Process(protoc).finish().status, 0);
  // Debian's protobuf package serves Debian's Python and protoc.
  const Finished done =
      Process({"/usr/bin/python3", bot, served.address(), "direct", "house-easy"}, {"LETTERPILE_TOKEN=a-secret"})
          .finish();
  EXPECT_THAT(done.out, testing::StartsWith("END_REASON_FINISHED ")) << done.err;
  EXPECT_THAT(served.run({"history"}).out, testing::HasSubstr(" direct "));
}

}  // namespace
}  // namespace letterpile::test
