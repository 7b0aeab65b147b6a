#include "server/ladder/worker.hpp"

#include <algorithm>

namespace letterpile::server {

bool Worker::has_language(const std::string& name) const {
  return std::ranges::any_of(offer.languages(), [&](const v1::Language& language) { return language.name() == name; });
}

bool Worker::can_run(const Version& version) const {
  return offer.slots() > 0 && !version.removed() &&
         (is_anchor(version.record.id) || has_language(version.record.language));
}

bool Worker::leaves_alone(VersionId version, Time now) const {
  const auto found = setbacks.find(version);
  return found != setbacks.end() && now < found->second.until;
}

v1::HostedProgram program_of(const Version& version) {
  v1::HostedProgram program;
  program.set_hash(version.record.hash);
  program.set_language(version.record.language);
  return program;
}

v1::Contestant contestant_of(const Version& version, std::uint64_t seed) {
  v1::Contestant contestant;
  if (!is_anchor(version.record.id)) {
    *contestant.mutable_program() = program_of(version);
    return contestant;
  }
  const Anchor& anchor = anchor_of(version.record.id);
  contestant.mutable_anchor()->set_level(std::string(level_name(anchor.level)));
  contestant.mutable_anchor()->set_nodes(anchor.nodes);
  contestant.mutable_anchor()->set_seed(seed);
  return contestant;
}

bool is_language_name(std::string_view name) {
  return !name.empty() && name.size() <= max_language_bytes &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-+_") == std::string_view::npos;
}

}  // namespace letterpile::server
