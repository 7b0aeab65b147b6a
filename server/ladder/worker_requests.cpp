// The requests of workers, and those about them.
#include <algorithm>

#include "base/text.hpp"
#include "server/ladder/turns.hpp"
#include "server/ladder/workers.hpp"
#include "server/log/log.hpp"
#include "server/store/tables/ladder_tables.hpp"

namespace letterpile::server {
namespace {

Handled check_offer(const v1::OfferSlots& offer) {
  if (offer.slots() > most_worker_slots || offer.languages_size() > most_languages) {
    return refuse(v1::ERROR_CODE_INVALID, "a worker may have {} slots and {} languages", most_worker_slots,
                  most_languages);
  }
  for (const v1::Language& language : offer.languages()) {
    if (!is_language_name(language.name())) {
      return refuse(v1::ERROR_CODE_INVALID,
                    "{} cannot name a language; use lower-case letters, digits, '-', '+' and '_'",
                    quote(language.name()));
    }
    const auto is_long = [](const std::string& extension) { return extension.size() > max_language_bytes; };
    if (language.extensions_size() > most_extensions || std::ranges::any_of(language.extensions(), is_long)) {
      return refuse(v1::ERROR_CODE_INVALID, "a language may have {} extensions of up to {} bytes", most_extensions,
                    max_language_bytes);
    }
    if (language.starter().content().size() > max_starter_bytes || language.starter().path().size() > max_path_bytes) {
      return refuse(v1::ERROR_CODE_INVALID, "the starter for {} is larger than {} KiB", language.name(),
                    max_starter_bytes >> 10);
    }
  }
  return {};
}

/// In order of name. Of two with one name, that of `newer` stays.
v1::Languages merged(const v1::Languages& older, const google::protobuf::RepeatedPtrField<v1::Language>& newer) {
  std::map<std::string_view, const v1::Language*> by_name;
  for (const auto* list : {&older.languages(), &newer}) {
    for (const v1::Language& language : *list) by_name[language.name()] = &language;
  }
  v1::Languages all;
  for (const auto& [name, language] : by_name) {
    if (all.languages_size() < most_languages) *all.add_languages() = *language;
  }
  return all;
}

}  // namespace

Handled Workers::offer_slots(const Request& request, const v1::OfferSlots& offer) {
  if (auto usable = check_offer(offer); !usable) return usable;
  Worker& worker = workers_[request.caller.connection];
  worker.connection = request.caller.connection;
  worker.offer = offer;
  worker.offer.set_name(clip(offer.name(), longest_title));
  for (v1::Language& language : *worker.offer.mutable_languages()) {
    language.set_title(clip(language.title(), longest_title));
  }
  log(LogLevel::info, "worker_offers",
      {{"name", worker.offer.name()}, {"peer", request.session.peer}, {"slots", offer.slots()}});
  known_languages_ = merged(known_languages_, worker.offer.languages());
  programs_.save_languages(known_languages_.SerializeAsString());
  dispatch();
  return {};
}

Later<Body> Workers::get_bundle(const Request& request, const v1::GetBundle& query) {
  return context_.jobs.read(request, [hash = query.hash()](Archive& archive) -> Refusable<Body> {
    const auto bytes = read_bundle(archive, hash);
    if (v1::Bundle bundle; bytes && bundle.ParseFromString(*bytes)) return bundle;
    return refuse(v1::ERROR_CODE_NOT_FOUND, "this server has no bundle {}", quote(hash));
  });
}

Handled Workers::require_job(const Request& request, JobId id) const {
  const auto found = jobs_held_.find(id);
  if (found != jobs_held_.end() && found->second.worker == request.caller.connection && found->second.deal) return {};
  return refuse(v1::ERROR_CODE_NOT_FOUND, "this connection holds no job {}", id);
}

Handled Workers::finish_job(const Request& request, const v1::FinishJob& report) {
  if (auto own = require_job(request, report.job_id()); !own) return own;
  const JobId id = report.job_id();
  if (const Task& task = jobs_held_.at(id).task; task.wanted && !task.wanted()) {
    release(id).task.returned("");
    dispatch();
    return {};
  }
  // What a worker's failure has cost is nobody's to pay.
  if (!report.has_failure()) charge(jobs_held_.at(id), report);
  const Held held = release(id);
  if (report.has_failure()) {
    failed(held, report.failure());
    return {};
  }
  const Task::Side& side = report.broken().another() ? held.task.sides.back() : held.task.sides.front();
  if (report.has_broken() && !is_anchor(side.version) && programs_.version(side.version).accepted()) {
    programs_.version(side.version).failures.build_log =
        printable_lines(std::string_view(report.broken().log()).substr(0, kept_build_log_bytes));
    failed(held, "a version that was accepted does not build here", side.version);
    return {};
  }
  if (auto taken = held.task.finish(report, held.deal); !taken) {
    failed(held, taken.error().message);
    return taken;
  }
  succeeded(held);
  ++workers_.at(held.worker).jobs_done;
  dispatch();
  return {};
}

bool Workers::knows_language(const std::string& name) const {
  return std::ranges::count(known_languages_.languages(), name, &v1::Language::name) > 0;
}

v1::BuildJob Workers::build_job(const std::string& hash, const std::string& language) const {
  v1::BuildJob job;
  job.mutable_program()->set_hash(hash);
  job.mutable_program()->set_language(language);
  *job.mutable_known_languages() = known_languages_.languages();
  for (v1::Language& known : *job.mutable_known_languages()) known.clear_starter();
  return job;
}

v1::Languages Workers::languages(const Request& /*request*/, const v1::GetLanguages& /*query*/) {
  v1::Languages all;
  for (const auto& [connection, worker] : workers_) all = merged(all, worker.offer.languages());
  return all.languages().empty() ? known_languages_ : all;
}

}  // namespace letterpile::server
