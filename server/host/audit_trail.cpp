#include "server/host/audit_trail.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "server/store/tables/console_tables.hpp"

namespace letterpile::server {
namespace {

using Field = google::protobuf::FieldDescriptor;

/// The fields of requests that name players.
constexpr std::array<std::string_view, 6> player_fields{"name", "names", "players", "house_bots", "champion", "author"};

/// Whether the request may change something, or gives out secrets.
bool is_action(const v1::ClientMessage& message, std::string_view name, bool host_only) {
  if (!host_only) return message.has_choose_version() || !message.leave_tournament().name().empty();
  return !name.starts_with("list_") && !name.starts_with("get_") && !message.has_upload_part();
}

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

// NOLINTNEXTLINE(misc-no-recursion): no request holds a message of its own type.
void note_fields(const google::protobuf::Message& body, const Players& players, ActionRecord& action) {
  const auto& reflection = *body.GetReflection();
  std::vector<const Field*> fields;
  reflection.ListFields(body, &fields);
  for (const Field* field : fields) {
    const std::string name(field->name());
    const auto note = [&](const auto& value) { action.details.push_back(fmt::format("{}={}", name, value)); };
    const Field::CppType type = field->cpp_type();
    if (type == Field::CPPTYPE_STRING && std::ranges::count(player_fields, name) > 0)
      note_players(body, *field, players, action);
    if (field->is_repeated()) continue;
    if (type == Field::CPPTYPE_MESSAGE) note_fields(reflection.GetMessage(body, field), players, action);
    if (type == Field::CPPTYPE_BOOL && reflection.GetBool(body, field)) action.details.push_back(name);
    if (type == Field::CPPTYPE_UINT32) note(reflection.GetUInt32(body, field));
    if (type == Field::CPPTYPE_ENUM) note(short_value(*reflection.GetEnum(body, field)));
  }
}

}  // namespace

HostActions::HostActions(Context& context, Jobs& jobs, std::uint32_t last_id)
    : context_(context), jobs_(jobs), last_id_(last_id) {
  context.outbox.on_refusal([this](Caller caller) {
    if (auto action = take_recent(caller)) {
      action->failed = true;
      context_.outbox.changes().console.actions.push_back(std::move(*action));
    }
  });
}

Handled HostActions::run(const Request& request, const v1::ClientMessage& message, bool host_only,
                         const std::function<Handled()>& handle) {
  take_recent(request.caller);  // A client may use an id again, and this request's refusal is not that one's.
  const Field* field = v1::ClientMessage::descriptor()->FindFieldByNumber(message.body_case());
  if (field == nullptr || !is_action(message, field->name(), host_only)) return handle();
  ActionRecord action{
      .at = context_.edge.date(), .request = std::string(field->name()), .console_session = request.session.console};
  // Before the handler, which may take a name away.
  note_fields(v1::ClientMessage::GetReflection()->GetMessage(message, field), context_.players, action);
  if (std::ranges::count(action.details, "dry_run") > 0) return handle();
  context_.outbox.changes();  // So that its reply waits for the record.
  Handled handled = handle();
  if (!handled) return handled;
  action.id = ++last_id_;
  context_.outbox.changes().console.actions.push_back(action);
  if (recent_.size() == actions_in_flight) recent_.pop_front();
  recent_.emplace_back(request.caller, std::move(action));
  return {};
}

std::optional<ActionRecord> HostActions::take_recent(Caller caller) {
  const auto found = std::ranges::find_if(recent_, [caller](const auto& entry) {
    return entry.first.connection == caller.connection && entry.first.request == caller.request;
  });
  if (found == recent_.end()) return std::nullopt;
  ActionRecord action = std::move(found->second);
  recent_.erase(found);
  return action;
}

Handled HostActions::list(const Request& request, const v1::ListHostActions& query) {
  const auto read = [before = query.before_id() != 0 ? query.before_id() : UINT32_MAX](Archive& archive) {
    return read_actions(archive.database(), before, actions_in_a_page);
  };
  return jobs_.read(request, read, [this](const Request& again, const std::vector<ActionRecord>& actions) -> Handled {
    v1::ServerMessage reply;
    v1::HostActions& page = *reply.mutable_host_actions();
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
    context_.outbox.reply(again.caller, std::move(reply));
    return {};
  });
}

}  // namespace letterpile::server
