#include "client/terminal/screen/list_page.hpp"

#include "client/terminal/screen/from_server.hpp"

namespace letterpile::client {
namespace {

constexpr Millis list_refresh{1500};
constexpr int items_in_a_jump = 10;

}  // namespace

void ListPage::open() {
  open_ = true;
  refresh();
}

void ListPage::close() {
  open_ = false;
  next_refresh_ = nullptr;
}

void ListPage::refresh() {
  v1::ClientMessage request;
  request.mutable_get_lobby();
  if (context_.tournament_id != 0) request.mutable_get_tournament()->set_tournament_id(context_.tournament_id);
  context_.client.session().request(std::move(request), [this](const v1::ServerMessage& reply) {
    if (!reply.has_error()) latest_ = reply;
    if (open_) next_refresh_ = context_.loop.after(list_refresh, [this] { refresh(); });
    context_.display.redraw();
  });
}

void ListPage::press(Key pressed) {
  if (pressed == key::enter && menu_.chosen() != nullptr) return chosen_(*menu_.chosen());
  const Key arrow = pressed == U'k' ? key::up : pressed == U'j' || pressed == key::tab ? key::down : pressed;
  menu_.move(rows_moved_by(arrow, items_in_a_jump));
  if (pressed == key::escape) context_.actions.quit();
}

void ListPage::draw(Canvas& canvas) {
  if (menu_.chosen() != nullptr) return menu_.draw(canvas, top_row(canvas));
  if (context_.watcher) draw_message(canvas, "Nobody is playing just now. Matches appear here as they begin.");
}

void ListPage::prepare() {
  if (latest_.has_tournament()) menu_.replace(standings_items(tournament(), context_.you()));
  if (!latest_.has_lobby()) return;
  LobbyFacts facts{.lobby = latest_.lobby(),
                   .challenges = context_.challenges.offers(),
                   .you = context_.you(),
                   .shared = context_.hooks.shared};
  for (const MatchId id : context_.own_matches) {
    if (const MatchView* match = context_.client.find(id); match != nullptr && match->seat)
      facts.own_matches.push_back(match);
  }
  menu_.replace(lobby_items(facts));
}

Span ListPage::notice(Span general) const {
  const std::string& challenger = context_.challenges.only_from();
  if (!general.text.empty() || challenger.empty()) return general;
  return {"Waiting for a challenge from " + challenger + ".", faint};
}

std::vector<KeyLabel> ListPage::keys() const {
  if (context_.tournament_id != 0) return {{"↑↓", "move"}, {"q", "quit"}};
  return {{"↑↓", "move"}, {"Enter", "choose"}, {"q", "quit"}};
}

void ListPage::set_tournament(const v1::Tournament& tournament) {
  *latest_.mutable_tournament() = tournament;
  context_.display.redraw();
}

}  // namespace letterpile::client
