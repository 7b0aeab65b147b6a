#include "server/host/audit_trail.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "server/store/tables/tables.hpp"

namespace letterpile::server {
namespace {

using Field = google::protobuf::FieldDescriptor;

/// The fields of requests that name players.
constexpr std::array<std::string_view, 6> player_fields{"name", "names", "players", "house_bots", "champion", "author"};

/// `TOURNAMENT_FORMAT_ROUND_ROBIN` gives `round_robin`.
std::string short_value(const google::protobuf::EnumValueDescriptor& value) {
  const std::string_view first = value.type()->value(0)->name();
  const std::string_view name = value.name();
  const std::string_view prefix = first.substr(0, first.rfind('_') + 1);
  return ascii::lowered(name.starts_with(prefix) ? name.substr(prefix.size()) : name);
}

void note_players(const google::protobuf::Message& body, const Field& field, const Players& players,
                  ActionRecord& action) {
  const auto& reflection = *body.GetReflection();
  const int count = field.is_repeated() ? reflection.FieldSize(body, &field) : 1;
  for (int index = 0; index < count && action.players.size() < players_in_an_action; ++index) {
    const Player* player = players.find(field.is_repeated() ? reflection.GetRepeatedString(body, &field, index)
                                                            : reflection.GetString(body, &field));
    if (player != nullptr) action.players.push_back(player->account.id);
  }
}

/// Says whether one of the body's own fields names a player, whether or not anyone has that name.
// NOLINTNEXTLINE(misc-no-recursion): no request holds a message of its own type.
bool note_fields(const google::protobuf::Message& body, const Players& players, ActionRecord& action) {
  const auto& reflection = *body.GetReflection();
  std::vector<const Field*> fields;
  reflection.ListFields(body, &fields);
  bool names_someone = false;
  for (const Field* field : fields) {
    const std::string name(field->name());
    const auto note = [&](const auto& value) { action.details.push_back(fmt::format("{}={}", name, value)); };
    const Field::CppType type = field->cpp_type();
    if (type == Field::CPPTYPE_STRING && std::ranges::count(player_fields, name) > 0) {
      names_someone = true;
      note_players(body, *field, players, action);
    }
    if (field->is_repeated()) continue;
    if (type == Field::CPPTYPE_MESSAGE) note_fields(reflection.GetMessage(body, field), players, action);
    if (type == Field::CPPTYPE_BOOL && reflection.GetBool(body, field)) action.details.push_back(name);
    if (type == Field::CPPTYPE_UINT32) note(reflection.GetUInt32(body, field));
    if (type == Field::CPPTYPE_ENUM) note(short_value(*reflection.GetEnum(body, field)));
  }
  return names_someone;
}

}  // namespace

std::optional<ActionRecord> AuditTrail::describe(Audit audit, const Session& session, std::string_view request,
                                                 const google::protobuf::Message& body) const {
  if (!session.host || audit == Audit::never) return std::nullopt;
  ActionRecord action{.request = std::string(request), .console_session = session.console};
  const bool names_someone = note_fields(body, context_.players, action);
  if (std::ranges::count(action.details, "dry_run") > 0) return std::nullopt;
  return audit == Audit::always || names_someone ? std::optional(std::move(action)) : std::nullopt;
}

Later<Body> AuditTrail::follow(ActionRecord action, Later<Body> reply) {
  const Later<Body> saved;
  const bool waits = !reply.ready();
  ++unfinished_;
  std::move(reply).then([this, action = std::move(action), waits, saved](Refusable<Body> given) mutable {
    if (given || waits) {
      action.id = ++last_id_;
      action.at = context_.edge.date();
      action.failed = !given;
      context_.outbox.changes().console.actions.push_back(std::move(action));
    }
    saved.give(std::move(given));
    if (--unfinished_ == 0 && idle_task_) std::exchange(idle_task_, nullptr)();
  });
  return saved;
}

void AuditTrail::when_idle(std::function<void()> task) {
  if (unfinished_ == 0) return task();
  idle_task_ = std::move(task);
}

Later<v1::HostActions> AuditTrail::list(Request request, v1::ListHostActions query) {
  const std::vector<ActionRecord> actions = co_await context_.jobs.read(request, [&](Archive& archive) {
    return read_actions(archive.database(), query.before_id() != 0 ? query.before_id() : UINT32_MAX, actions_in_a_page);
  });
  v1::HostActions page;
  for (const ActionRecord& action : actions) {
    v1::HostAction& view = *page.add_actions();
    view.set_id(action.id);
    view.set_at(action.at);
    view.set_request(action.request);
    for (const PlayerId id : action.players) {
      if (const Player* player = context_.players.find(id)) view.add_players(player->name());
    }
    for (const std::string& detail : action.details) view.add_details(detail);
    view.set_console_session(action.console_session);
    view.set_failed(action.failed);
  }
  co_return page;
}

}  // namespace letterpile::server
