// How a host runs its server, apart from the port and the disk.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "engine/dealer/dealer.hpp"
#include "proto/time_control.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {

struct LadderOptions {
  TimeControl clock{std::chrono::seconds(2), Millis(50)};  ///< In CPU time, and never untimed.
  int letters = 62;                                        ///< Of its contest deals.
};

/// Who is admitted beside those who are enrolled. With a roster, only its names are.
enum class Admit {
  until_enrolment,  ///< Any name that is claimed while nobody is enrolled.
  enrolled,         ///< Nobody.
  anyone,
};

struct ServiceOptions {
  ServiceLimits limits;
  TimeControl time_control{std::chrono::minutes(10), std::chrono::seconds(10)};
  /// The lists that players may ask for by name, beside the built-in one.
  std::map<std::string, Dealer, std::less<>> dictionaries;

  /// If set, every hello must show it, but that of an enrolled person.
  std::string join_code;
  /// If set, the `name_key`s of the only names that are admitted without being enrolled.
  std::optional<std::set<std::string>> roster;
  Admit admit = Admit::until_enrolment;
  /// Allows the host's requests; nobody may make them while it is empty.
  std::string host_token;
  /// The token of every `house-*` name in this run.
  std::string house_token;
  /// The longest that a house bot thinks about a move. Too short a time keeps contest games against it unrated.
  Millis house_time{2'000};

  /// If set, the server runs a ladder.
  std::optional<LadderOptions> ladder;
  /// Allows a worker's requests; nobody may make them while it is empty.
  std::string worker_token;
  /// For Welcome: whether the example solver is left out of the served files.
  bool solver_withheld = false;

  /// For seats, pairings and offers' ids.
  std::uint64_t seed = 0;
  /// For a test that must replay: the deals follow from `seed` too.
  bool seeded_deals = false;
  /// What Welcome says.
  std::string version;
  std::uint32_t max_message_bytes = 0;
  /// For links: where others find the page. It ends in a slash.
  std::string page_url = "/";
};

}  // namespace letterpile::server
