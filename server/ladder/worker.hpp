// A connected worker: what it can run, what it holds, and what has gone wrong on it.
#pragma once

#include "server/ladder/programs.hpp"

namespace letterpile::server {

struct Worker {
  /// After a version's job has failed here, this worker leaves the version alone for a while. Others may take it.
  struct Setback {
    int failures = 0;
    bool does_not_build = false;
    Time until{0};
  };

  ConnectionId connection = 0;
  v1::OfferSlots offer;
  std::uint32_t busy = 0;   ///< Slots in use.
  std::uint32_t seats = 0;  ///< Its jobs with a seat, paused or not.
  std::uint32_t jobs_done = 0;
  std::string last_failure;
  std::map<VersionId, Setback> setbacks;
  int silences = 0;  ///< Jobs in a row that it has said nothing about.
  Time paused_until{0};

  bool has_language(const std::string& name) const;
  /// Whether it takes jobs, and has what the version needs.
  bool can_run(const Version& version) const;
  bool leaves_alone(VersionId version, Time now) const;
};

/// What a job says of a version.
v1::HostedProgram program_of(const Version& version);
/// The same, or of an anchor, whose choices by chance follow from `seed`.
v1::Contestant contestant_of(const Version& version, std::uint64_t seed);

/// Whether `name` has the form of a Language.name.
bool is_language_name(std::string_view name);

}  // namespace letterpile::server
