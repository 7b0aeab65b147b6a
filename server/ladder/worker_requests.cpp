// The requests of workers, and those about them.
#include <algorithm>

#include "base/text.hpp"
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
    if (language.starter().content().size() > max_starter_bytes || language.starter().path().size() > max_path_bytes) {
      return refuse(v1::ERROR_CODE_INVALID, "the starter for {} is larger than {} KiB", language.name(),
                    max_starter_bytes >> 10);
    }
  }
  return {};
}

v1::Languages languages_of(const std::map<ConnectionId, Worker>& workers) {
  std::map<std::string_view, const v1::Language*> by_name;
  for (const auto& [connection, worker] : workers) {
    for (const v1::Language& language : worker.offer.languages()) by_name[language.name()] = &language;
  }
  v1::Languages all;
  for (const auto& [name, language] : by_name) {
    if (all.languages_size() < most_languages) *all.add_languages() = *language;
  }
  return all;
}

}  // namespace

bool is_language_name(std::string_view name) {
  return !name.empty() && name.size() <= max_language_bytes &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-+_") == std::string_view::npos;
}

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
  if (!offer.languages().empty()) programs_.save_languages(languages_of(workers_).SerializeAsString());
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
  const Held held = release(report.job_id());
  if (report.result_case() == v1::FinishJob::kFailure) {
    failed(held, report.failure());
    return {};
  }
  if (auto taken = held.task.finish(report, held.deal); !taken) {
    failed(held, taken.error().message);
    return taken;
  }
  ++workers_.at(held.worker).jobs_done;
  dispatch();
  return {};
}

v1::Workers Workers::list(const Request& /*request*/, const v1::ListWorkers& /*query*/) {
  v1::Workers list;
  for (const auto& [connection, worker] : workers_) {
    v1::WorkerStatus& status = *list.add_workers();
    status.set_name(worker.offer.name());
    status.set_address(context_.players.session(connection)->peer);
    status.set_slots(worker.offer.slots());
    status.set_jobs(static_cast<std::uint32_t>(worker.jobs.size()));
    for (const v1::Language& language : worker.offer.languages()) status.add_languages(language.name());
    status.set_jobs_done(worker.jobs_done);
    status.set_last_failure(worker.last_failure);
  }
  return list;
}

v1::Languages Workers::languages(const Request& /*request*/, const v1::GetLanguages& /*query*/) {
  v1::Languages all;
  return all.ParseFromString(programs_.settings().languages) ? all : v1::Languages();
}

}  // namespace letterpile::server
