#include "tests/bench/server/crowd.hpp"

#include <algorithm>

#include "game/record.hpp"
#include "proto/convert.hpp"

namespace letterpile::bench {
namespace {

/// How many challenges may wait for the server while the crowd gathers.
constexpr int gathering_window = 2000;

}  // namespace

Crowd::Crowd(std::uint16_t port, CrowdPlan plan)
    : plan_(std::move(plan)),
      sockets_(port, plan_.carrier, [this](int socket, std::string_view bytes) { hear(socket, bytes); }) {
  const bool against_house = !plan_.house_bot.empty();
  v1::DealSource& source = *challenge_.mutable_challenge()->mutable_deal();
  against_house ? void(*source.mutable_spec() = plan_.spec) : void(*source.mutable_own() = to_proto(*deal_));

  const int pairs = plan_.matches / plan_.matches_per_pair;
  for (int first = 0; first < pairs; first += plan_.pairs_at_once)
    gather(first, std::min(first + plan_.pairs_at_once, pairs));
}

void Crowd::gather(int first, int end) {
  const bool against_house = !plan_.house_bot.empty();
  const int stride = against_house ? 1 : 2;
  for (int count = first * stride; count < end * stride; ++count) {
    v1::Hello& hello = *out_.mutable_hello();
    hello.set_protocol_version(protocol_version);
    hello.set_name(plan_.name + std::to_string(count));
    hello.set_token("the benchmark's token");
    hello.set_join_code(plan_.join_code);
    send(sockets_.open());
    if (count % 100 == 0) sockets_.poll(0);
  }
  wait_for(welcomes_, end * stride);
  if (plan_.seeks) {
    out_.mutable_seek();
    for (int socket = first * stride; socket < end * stride; ++socket) send(socket);
    return wait_for(begun_, end);
  }
  for (int count = first * plan_.matches_per_pair; count < end * plan_.matches_per_pair; ++count) {
    challenge((first + count % (end - first)) * stride,
              plan_.steady && !against_house ? random_.between(0, deal_->pile().size() - 1) : 0);
    wait_for(begun_, count - gathering_window);
  }
  wait_for(begun_, end * plan_.matches_per_pair);
}

void Crowd::wait_for(const int& count, int wanted) {
  const auto deadline = Clock::now() + test::patience;
  while (count < wanted) {
    sockets_.poll(100);
    if (Clock::now() > deadline) throw std::runtime_error("the server does not answer");
  }
}

void Crowd::play(Clock::time_point end) {
  if (!std::exchange(playing_, true)) {
    const auto start = Clock::now();
    for (auto& [id, game] : games_) game.due = start + some_of_the_interval();
    for (auto held = std::exchange(turns_, {}); !held.empty(); held.pop()) {
      turns_.emplace(games_.at(held.top().second).due, held.top().second);
    }
  }
  auto moved_at = Clock::now();
  for (auto now = moved_at; now < end && (plan_.steady || !games_.empty()); now = Clock::now()) {
    for (; !turns_.empty() && turns_.top().first <= now; turns_.pop(), moved_at = now) move(turns_.top().second);
    if (now - moved_at > test::patience) throw std::runtime_error("the matches have come to a halt");
    sockets_.poll(1);
  }
}

void Crowd::play_to(int plies) {
  const auto deadline = Clock::now() + test::patience;
  for (std::vector<Turn> held; held.size() < games_.size(); sockets_.poll(1)) {
    if (Clock::now() > deadline) throw std::runtime_error("the matches have come to a halt");
    for (; !turns_.empty(); turns_.pop()) {
      const Turn turn = turns_.top();
      games_.at(turn.second).position.ply() < plies ? move(turn.second) : held.push_back(turn);
    }
  }
}

Latencies Latencies::of(std::vector<float> samples_ms) {
  if (samples_ms.empty()) throw std::runtime_error("no move was heard of");
  std::ranges::sort(samples_ms);
  return {samples_ms[samples_ms.size() / 2], samples_ms[samples_ms.size() * 99 / 100], samples_ms.back()};
}

Latencies Crowd::take_latencies() { return Latencies::of(std::exchange(latencies_ms_, {})); }

Clock::duration Crowd::some_of_the_interval() {
  return Clock::duration(random_.below(static_cast<std::uint64_t>(plan_.interval.count()) + 1));
}

void Crowd::send(int socket) {
  out_.set_id(out_.id() % 1000 + 1);
  sockets_.send(socket, out_.SerializeAsString());
}

void Crowd::challenge(int socket, int opening_plies) {
  v1::Challenge& challenge = *challenge_.mutable_challenge();
  challenge.set_key(
      fmt::format("{:016x}", random_.next() + static_cast<std::uint64_t>(Clock::now().time_since_epoch().count())));
  challenge.set_opponent(plan_.house_bot.empty() ? plan_.name + std::to_string(socket + 1) : plan_.house_bot);
  challenge.set_opening(deal_->pile().text().substr(0, static_cast<size_t>(opening_plies)));
  challenge_.set_id(1);
  sockets_.send(socket, challenge_.SerializeAsString());
}

void Crowd::hear(int socket, std::string_view bytes) {
  if (!parse_binary(bytes, in_)) throw std::runtime_error("the server sent something that is no message");
  if (in_.has_moved()) return take_move(socket, in_.moved());
  if (in_.has_match()) return take_snapshot(socket, in_.match());
  if (in_.has_match_ended()) return take_end(socket, in_.match_ended());
  if (in_.has_error() || in_.has_goodbye()) throw std::runtime_error("the server said: " + in_.ShortDebugString());
  if (in_.has_welcome()) ++welcomes_;
  if (in_.has_your_turn()) {
    Game& game = games_.at(in_.your_turn().match_id());
    if (plan_.interval == Clock::duration(0)) game.due = Clock::now();
    turns_.emplace(game.due, in_.your_turn().match_id());
  } else if (in_.has_offer() && in_.id() == 0) {
    out_.mutable_accept()->set_offer_id(in_.offer().offer_id());
    send(socket);
  } else if (in_.has_heartbeat()) {
    out_.mutable_ping();
    send(socket);
  }
}

void Crowd::take_snapshot(int socket, const v1::Match& match) {
  auto found = games_.find(match.match_id());
  if (found == games_.end()) {
    if (plan_.seeks && !match.rated()) throw std::runtime_error("a seek gave an unrated match");
    const bool brought = plan_.house_bot.empty() && !plan_.seeks;
    const auto deal = brought ? deal_ : std::make_shared<const Deal>(from_proto(match.deal()).value());
    const Position position = position_after(deal->pile(), parse_moves(deal->pile(), match.moves()).value());
    found = games_
                .emplace(match.match_id(),
                         Game{.deal = deal, .position = position, .due = Clock::now() + some_of_the_interval()})
                .first;
  }
  found->second.sockets[from_proto(match.your_seat()).value()] = socket;
  if (plan_.seeks ? match.your_seat() == v1::SEAT_FIRST : is_challenger(socket)) ++begun_;
}

void Crowd::move(std::uint32_t id) {
  Game& game = games_.at(id);
  const Position& position = game.position;
  v1::Move& move = *out_.mutable_move();
  move.set_match_id(id);
  move.set_ply(static_cast<std::uint32_t>(position.ply()));
  move.set_letter(game.deal->pile().letter(random_.chance(50) ? position.first_choice() : position.second_choice()));
  send(game.sockets[position.to_move()]);
  game.last_due = std::exchange(game.due, game.due + plan_.interval);
}

void Crowd::take_move(int socket, const v1::Moved& moved) {
  const auto found = games_.find(moved.match_id());
  if (found == games_.end()) return;
  Game& game = found->second;
  if (std::cmp_equal(moved.ply(), game.position.ply())) {
    game.position = game.position.after(game.deal->pile().find(moved.letter()).value());
    ++moves_;
  }
  if (socket != game.sockets[both_seats.at(moved.ply() % 2)] && game.last_due != Clock::time_point()) {
    latencies_ms_.push_back(std::chrono::duration<float, std::milli>(Clock::now() - game.last_due).count());
  }
}

void Crowd::take_end(int socket, const v1::MatchEnded& ended) {
  Game& game = games_.at(ended.match_id());
  const v1::Outcome& outcome = ended.outcome();
  const BySeat<Score> scores{outcome.first().score(), outcome.second().score()};
  // The words of a large dictionary are not fetched.
  const bool words_known = game.deal->dictionary().size() > 0;
  const bool right = game.position.over() && outcome.reason() == v1::END_REASON_FINISHED &&
                     (!words_known || scores == game.deal->scores(game.position)) &&
                     from_proto(outcome.winner()) == leader(scores);
  if (!right) throw std::runtime_error("a wrong result: " + ended.ShortDebugString());
  game.sockets[game.sockets.first == socket ? Seat::first : Seat::second] = -1;
  if (game.sockets == BySeat<int>{-1, -1}) games_.erase(ended.match_id());
  if (plan_.steady && is_challenger(socket)) challenge(socket, 0);
}

}  // namespace letterpile::bench
