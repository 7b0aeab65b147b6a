// The real service and a store on disk, with a scripted worker, at the default deal. Versions come one at a time and
// each plays until it is settled, which shares the fewest deals.
#include "server/store/store.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "proto/protocol.hpp"
#include "server/log/log.hpp"
#include "tests/bench/ladder/parts.hpp"
#include "tests/support/fake_edge.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/scripted_worker.hpp"

namespace letterpile::bench {
namespace {

constexpr std::uint64_t stored_games = 10'000;
constexpr server::ConnectionId author_count = 10;
constexpr server::ConnectionId worker_connection = author_count + 1;
constexpr double target_bytes = 5000;

class ScriptedLadder {
 public:
  explicit ScriptedLadder(server::Store& store)
      : edge_(store),
        service_(edge_, {.ladder = server::LadderOptions(), .worker_token = "worker"}, store.load().value()) {
    edge_.on_send = [this](server::ConnectionId /*connection*/, std::string_view bytes) {
      v1::ServerMessage message;
      if (!message.ParseFromString(std::string(bytes)) || message.has_error()) {
        throw std::runtime_error("the server refused: " + message.error().message());
      }
      if (message.has_job()) job_ = message.job();
    };
    for (server::ConnectionId connection = 1; connection <= worker_connection; ++connection) {
      v1::ClientMessage request;
      v1::Hello& hello = *request.mutable_hello();
      hello.set_protocol_version(protocol_version);
      if (connection == worker_connection) {
        hello.set_worker_token("worker");
      } else {
        hello.set_name(fmt::format("author{}", connection));
        hello.set_token("a good secret");
      }
      service_.opened(connection, "peer:1");
      send(connection, request);
    }
    v1::ClientMessage request;
    request.mutable_offer_slots()->set_slots(1);
    request.mutable_offer_slots()->add_languages()->set_name("script");
    send(worker_connection, request);
  }

  std::uint64_t games() const { return service_.counts().matches_ended; }
  std::uint64_t versions() const { return versions_; }

  /// Does the next job, or hands in a new version of 4 kB if there is none.
  void step() {
    v1::ClientMessage request;
    if (!job_) {
      v1::SourceFile& file = *request.mutable_submit()->add_files();
      file.set_path("bot.txt");
      file.set_content(fmt::format("{:<4000}", versions_));
      send(1 + versions_++ % author_count, request);
      return;
    }
    v1::FinishJob& result = *request.mutable_finish_job() = test::scripted_result(
        *std::exchange(job_, {}),
        [](const v1::HostedProgram& program) { return program.hash() < "8" ? "first" : "second"; });
    for (int game = 0; game < result.pair().games_size(); ++game) {
      for (v1::PlayedTurn& turn : *result.mutable_pair()->mutable_games(game)->mutable_turns()) turn.clear_errors();
    }
    send(worker_connection, request);
  }

 private:
  void send(server::ConnectionId connection, const v1::ClientMessage& request) {
    service_.received(connection, request);
    while (edge_.wants_flush || !edge_.jobs.empty()) {
      while (!edge_.jobs.empty()) edge_.run_job(0);
      if (std::exchange(edge_.wants_flush, false)) service_.flush();
      const size_t count = edge_.batches.size();
      edge_.save(count);
      service_.committed(count);
    }
  }

  test::FakeEdge edge_;
  server::Service service_;
  std::optional<v1::Job> job_;
  std::uint64_t versions_ = 0;
};

}  // namespace

bool bench_store() {
  server::set_log_level(server::LogLevel::off);
  const test::Scratch scratch;
  std::uint64_t versions = 0;
  {
    const auto store = server::Store::open({.directory = scratch.path("data")}).value();
    ScriptedLadder ladder(*store);
    while (ladder.games() < stored_games) ladder.step();
    versions = ladder.versions();
  }
  std::uintmax_t bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(scratch.path("data"))) bytes += file.file_size();
  const double each = static_cast<double>(bytes) / stored_games;
  fmt::print("{} games of {} versions, without standard error, fill {:.1f} MB\n", stored_games, versions,
             static_cast<double>(bytes) / 1e6);
  fmt::print("that is {:.0f} bytes a game (target: under {})\n", each, target_bytes);
  return each < target_bytes;
}

}  // namespace letterpile::bench
