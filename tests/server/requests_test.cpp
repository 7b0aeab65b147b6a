// The request table, held against the schema and against who may send what.
#include "server/requests.hpp"

#include "tests/server/service_fixture.hpp"

namespace letterpile::test {
namespace {

const google::protobuf::OneofDescriptor& request_bodies() {
  return *v1::ClientMessage::descriptor()->FindOneofByName("body");
}

TEST(RequestTable, HasOneRowForEachRequestOfTheSchema) {
  std::vector<int> in_schema;
  std::vector<int> in_table;
  in_schema.reserve(static_cast<size_t>(request_bodies().field_count()));
  for (int index = 0; index < request_bodies().field_count(); ++index) {
    in_schema.push_back(request_bodies().field(index)->number());
  }
  for (const server::RequestType& type : server::request_types()) in_table.push_back(type.body);
  EXPECT_THAT(in_table, testing::UnorderedElementsAreArray(in_schema));
}

using RequestAccess = ServiceTest;

TEST_F(RequestAccess, IsAsTheProtocolPromises) {
  const std::set<std::string> for_players{
      "move",     "resign",          "challenge", "seek",  "accept",     "decline",       "cancel",
      "get_hint", "join_tournament", "submit",    "ready", "play_daily", "set_attention", "run_test"};
  const std::set<std::string> for_names{"rename", "make_sign_in_code", "sign_out", "sign_out_others", "get_ways_in"};
  options.ladder.emplace();
  options.worker_token = "worker secret";
  const ConnectionId worker = join("", R"(worker_token: "worker secret")");
  const ConnectionId watcher = join("");
  const ConnectionId player = join("ann");
  for (int index = 0; index < request_bodies().field_count(); ++index) {
    const google::protobuf::FieldDescriptor& field = *request_bodies().field(index);
    const std::string name(field.name());
    if (name == "hello") continue;
    // envelope.proto numbers the host's requests from 40 to 69, and from 101 to 119 beside those about one's own name.
    const bool for_host = (field.number() >= 40 && field.number() < 70) ||
                          (field.number() > 100 && field.number() < 120 && !for_names.contains(name));
    const bool for_worker = field.number() >= 90 && field.number() < 100;
    const auto forbidden = [&](ConnectionId connection) {
      return refusal(connection, name + " {}") == v1::ERROR_CODE_FORBIDDEN;
    };
    EXPECT_EQ(refusal(open(), name + " {}"), v1::ERROR_CODE_HELLO_NEEDED) << name;
    EXPECT_EQ(forbidden(watcher), for_host || for_worker || for_players.contains(name) || for_names.contains(name))
        << name;
    EXPECT_EQ(forbidden(player), for_host || for_worker) << name;
    EXPECT_EQ(forbidden(worker), !for_worker && name != "ping" && name != "get_words") << name;
  }
}

}  // namespace
}  // namespace letterpile::test
