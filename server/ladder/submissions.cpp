// The life of a version, from its files to the ladder. version_requests.cpp answers the questions about it.
#include "server/ladder/submissions.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "proto/convert.hpp"
#include "server/ladder/bundle.hpp"
#include "server/ladder/turns.hpp"
#include "server/log/log.hpp"

namespace letterpile::server {
namespace {

/// The check's deal is no secret, since the check's words may quote it.
constexpr std::uint64_t check_seed = 1;
constexpr Millis unpacking_estimate{20};

}  // namespace

Submissions::Submissions(Context& context, Programs& programs, Workers& workers)
    : context_(context), programs_(programs), workers_(workers) {
  for (const auto& [id, version] : programs.versions()) {
    if (version.record.state == VersionRecord::State::waiting) builds_[id];
  }
}

Later<v1::Version> Submissions::submit(const Request& request, const v1::Submit& submission) {
  const std::string& language = submission.language();
  if (!language.empty() && !is_language_name(language)) {
    return refuse(v1::ERROR_CODE_INVALID, "{} is not the name of a language", quote(language));
  }
  // It waits for its thread as bytes, in a fraction of the memory of a message with many files.
  const auto unpack = [bytes = submission.SerializeAsString()]() -> Refusable<LadderChanges::Bundle> {
    v1::Submit again;
    if (!again.ParseFromString(bytes)) return refuse(v1::ERROR_CODE_INVALID, "a path is not UTF-8 text");
    const auto bundle = make_bundle(again);
    if (!bundle) return refuse(v1::ERROR_CODE_INVALID, bundle.error());
    std::string packed = bundle->SerializeAsString();
    return LadderChanges::Bundle{sha256(packed), std::move(packed)};
  };
  return enter(request, language, context_.jobs.compute(request, Queue::quick, unpacking_estimate, unpack));
}

Later<v1::Version> Submissions::enter(Request request, std::string language, Later<LadderChanges::Bundle> unpacking) {
  LadderChanges::Bundle bundle = co_await std::move(unpacking);
  const Player& owner = *request.session.player;
  Version* version = nullptr;
  bool resent = false;
  if (const Author* author = programs_.find_author(owner.account.id)) {
    for (const VersionId id : author->versions) {
      Version& known = programs_.version(id);
      const bool same_language =
          language.empty() || language == known.record.language || known.record.state == VersionRecord::State::rejected;
      if (known.record.hash == bundle.hash && same_language) version = &known;
    }
    // The author's last act was to hand in these very files, and they were not rejected.
    const std::uint32_t last = author->actions.empty() ? 0 : author->actions.back().order;
    resent = version != nullptr &&
             (builds_.contains(version->record.id)
                  ? version->record.submitted.order == last
                  : programs_.current(*author) == version->record.id && author->choices.back().made.order >= last);
  }

  if (!resent) {
    const auto moment = programs_.act(owner);
    if (!moment) co_return refuse(moment.error());
    Author& author = *programs_.find_author(owner.account.id);
    if (version == nullptr) {
      version = &programs_.add_version(author, bundle.hash);
      context_.outbox.changes().ladder.bundles.push_back(std::move(bundle));
    }
    if (version->accepted()) {
      programs_.choose(author, version->record.id, *moment);
    } else {
      if (builds_.try_emplace(version->record.id).second) version->record.language = language;
      version->record.state = VersionRecord::State::waiting;
      version->record.submitted = *moment;
      programs_.save(*version);
    }
    log(LogLevel::info, "version_submitted", {{"author", owner.name()}, {"version", version->record.number}});
    workers_.dispatch();
  }
  co_return view(*version);
}

Refusable<v1::Versions> Submissions::choose(const Request& request, const v1::ChooseVersion& choice) {
  const auto owner = require_owner(request, choice.author());
  if (!owner) return refuse(owner.error());
  VersionId chosen = 0;
  if (choice.number() != 0) {
    const auto version = require_version(**owner, choice.number());
    if (!version) return refuse(version.error());
    if (!(*version)->accepted()) {
      return refuse(v1::ERROR_CODE_INVALID, "version {} has not been accepted", choice.number());
    }
    chosen = (*version)->record.id;
  }
  Author* author = programs_.find_author((*owner)->account.id);
  const auto waits = [this](VersionId id) { return builds_.contains(id); };
  if (author != nullptr && (programs_.current(*author) != chosen || std::ranges::any_of(author->versions, waits))) {
    // Nobody is kept on the ladder against their will, and a second withdrawal changes nothing.
    const bool withdrawn =
        !author->choices.empty() && author->choices.back().version == 0 &&
        (author->actions.empty() || author->actions.back().order == author->choices.back().made.order);
    if (chosen != 0 || !withdrawn) {
      const auto moment = programs_.act(**owner, chosen == 0 || request.session.host);
      if (!moment) return refuse(moment.error());
      programs_.choose(*author, chosen, *moment);
      workers_.dispatch();
    }
  }
  return versions_of(author);
}

bool Submissions::all_unable(const Build& build) const {
  return std::ranges::all_of(workers_.all(), [&](const auto& entry) {
    return entry.second.offer.slots() == 0 || build.unable.contains(entry.first);
  });
}

std::optional<Task> Submissions::next_build(const Worker& worker) {
  const auto found = std::ranges::find_if(builds_, [&](const auto& entry) {
    const auto& [id, build] = entry;
    return !programs_.version(id).building && (!build.unable.contains(worker.connection) || all_unable(build));
  });
  if (found == builds_.end()) return std::nullopt;
  const VersionId id = found->first;
  programs_.version(id).building = true;

  Task task{.deal = SeededDeal::usual(context_.options.ladder->letters, check_seed)};
  *task.job.mutable_time_control() = to_proto(context_.options.ladder->clock);
  *task.job.mutable_build()->mutable_program() = program_of(programs_.version(id));
  task.finish = [this, id, connection = worker.connection](const v1::FinishJob& report, const SharedDeal& /*deal*/) {
    return take_report(id, connection, report);
  };
  task.returned = [this, id](const std::string& failure) {
    programs_.version(id).building = false;
    if (failure.empty() || ++builds_.at(id).failures < tries_for_a_job) return;
    conclude(id, false, "It could not be built, through no fault of yours; tell the host. The worker said: " + failure);
  };
  return task;
}

Handled Submissions::take_report(VersionId id, ConnectionId worker, const v1::FinishJob& report) {
  const v1::BuildReport& built = report.build();
  const bool recognised = is_language_name(built.language());
  if (!report.has_build() || (built.accepted() && !recognised)) {
    return refuse(v1::ERROR_CODE_INVALID, "the result of a build is a report, which names the language if it accepts");
  }
  Version& version = programs_.version(id);
  version.building = false;
  if (recognised) {
    version.record.language = built.language();
  } else {
    builds_.at(id).unable.insert(worker);
    if (!all_unable(builds_.at(id))) return {};
  }
  conclude(id, built.accepted(), printable_lines(std::string_view(built.log()).substr(0, kept_build_log_bytes)));
  return {};
}

void Submissions::drop_build(VersionId id) {
  if (builds_.contains(id)) conclude(id, false, "");
}

void Submissions::conclude(VersionId id, bool accepted, std::string log) {
  Version& version = programs_.version(id);
  VersionRecord& record = version.record;
  Author& author = *programs_.find_author(record.author);
  record.state = accepted ? VersionRecord::State::accepted : VersionRecord::State::rejected;
  for (const ChoiceRecord& choice : author.choices) {
    if (accepted && choice.version != 0 && choice.made.order < record.submitted.order) record.previous = choice.version;
  }
  // Until it has played, the best guess at where to look for its opponents.
  if (record.previous != 0) version.strength.rating = programs_.version(record.previous).strength.rating;
  programs_.save(version, std::move(log));
  if (accepted) programs_.choose(author, id, record.submitted);
  server::log(LogLevel::info, accepted ? "version_accepted" : "version_rejected",
              {{"author", programs_.name_of(version)}, {"version", record.number}, {"language", record.language}});
  const auto build = builds_.extract(id);
  for (const auto& [request, built] : build.mapped().waiting) built.give({});
}

}  // namespace letterpile::server
