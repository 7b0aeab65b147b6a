#include "server/lobby/dealing.hpp"

#include <fmt/ranges.h>

#include <map>

#include "base/text.hpp"
#include "proto/convert.hpp"
#include "server/matches/rated_match.hpp"

namespace letterpile::server {
namespace {

// Deals up to these sizes take a few milliseconds.
constexpr int quick_letters = 14;
constexpr int quick_words = 60;
constexpr size_t most_spares = 64;

/// Set aside from a player's engine time until the real cost is known.
Millis estimate(Queue queue) { return Millis(queue == Queue::quick ? 20 : 250); }

struct Candidate {
  Refusable<DealOrder> order;
  std::optional<Dealer> dealer;  ///< Not set for the built-in list.
};

v1::DealChecks check_all(const std::vector<Candidate>& candidates) {
  v1::DealChecks checks;
  std::map<std::tuple<std::string, DealKind, std::optional<int>>, int> estimates;
  for (const auto& [order, dealer] : candidates) {
    v1::DealCheck& check = *checks.add_checks();
    if (!order) {
      check.set_problem(order.error().message);
      continue;
    }
    const DealSpec& spec = order->spec;
    const DealKind kind = effective_kind(spec);
    check.set_kind(to_proto(DealSpec{.kind = kind}, "").kind());
    check.set_counts(order->impartial() && counts_for_a_rating(spec));
    // With nothing asked for, the dealer makes the best of any list.
    if (leaves_all_open(spec)) continue;
    const auto [known, fresh] = estimates.try_emplace({order->dictionary, kind, spec.letters});
    if (fresh) known->second = (dealer ? *dealer : builtin_dealer()).reliable_words(spec);
    if (known->second == 0) {
      check.set_problem("the word list gives no such deal");
    } else if (!spec.all_words && spec.words > known->second) {
      check.set_problem(fmt::format("the word list gives about {} for such a deal", counted(known->second, "word")));
    }
  }
  return checks;
}

}  // namespace

Queue DealOrder::queue() const {
  const bool small = spec.letters.value_or(0) <= quick_letters && spec.words.value_or(0) <= quick_words;
  return small && !spec.all_words && spec.kind != DealKind::contest && dictionary.empty() ? Queue::quick : Queue::slow;
}

std::shared_ptr<const v1::DealSpec> DealOrder::recorded(bool winnable) const {
  auto message = std::make_shared<v1::DealSpec>(to_proto(spec, dictionary));
  message->clear_seed();
  if (winnable) message->set_favoured(to_proto(spec.favoured));
  return message;
}

std::vector<std::string> Dealing::list_names() const {
  std::vector<std::string> names{std::string(builtin_list_name)};
  for (const auto& [name, dealer] : context_.dictionaries) names.push_back(name);
  return names;
}

Refusable<DealOrder> Dealing::check(const v1::DealSpec& spec) const {
  const std::string name = spec.dictionary() == builtin_list_name ? "" : spec.dictionary();
  if (!name.empty() && !context_.dictionaries.contains(name)) {
    return refuse(v1::ERROR_CODE_NOT_FOUND, "this server has no word list {}; it offers {}", quote(name),
                  fmt::join(list_names(), ", "));
  }
  const auto checked = from_proto(spec);
  if (!checked) return refuse(v1::ERROR_CODE_BAD_DEAL, checked.error());
  if (const auto possible = check_spec(*checked); !possible) return refuse(v1::ERROR_CODE_BAD_DEAL, possible.error());
  return DealOrder{*checked, name};
}

std::optional<Dealer> Dealing::dealer_of(const DealOrder& order) const {
  const auto list = context_.dictionaries.find(order.dictionary);
  return list != context_.dictionaries.end() ? std::optional(list->second) : std::nullopt;
}

std::function<Result<Dealt>()> Dealing::job(const DealOrder& order, std::uint64_t seed) const {
  return [order, dealer = dealer_of(order), seed]() -> Result<Dealt> {
    if (!dealer && !order.dictionary.empty()) return fail("this server has no word list {}", quote(order.dictionary));
    const auto made = (dealer ? *dealer : builtin_dealer()).explained_deal(order.spec, seed);
    if (!made) return fail(made.error());
    return pack_deal(made->deal).map([&](SharedDeal deal) {
      return Dealt{std::move(deal), made->kind == DealKind::winnable};
    });
  };
}

Later<v1::DealChecks> Dealing::check_deals(const Request& request, const v1::CheckDeals& query) {
  if (query.specs_size() > most_checked_deals) {
    return refuse(v1::ERROR_CODE_INVALID, "one request checks up to {} deals, not {}", most_checked_deals,
                  query.specs_size());
  }
  std::vector<Candidate> candidates;
  Queue queue = Queue::quick;
  for (const v1::DealSpec& spec : query.specs()) {
    const Refusable<DealOrder> order = check(spec);
    candidates.push_back({order, order ? dealer_of(*order) : std::nullopt});
    if (candidates.back().dealer) queue = Queue::slow;
  }
  return context_.jobs.compute(request, queue, estimate(queue), [candidates] { return check_all(candidates); });
}

Later<Dealt> Dealing::deal(const Session& session, const DealOrder& order, const std::stop_token& stop) {
  const auto spare = std::ranges::find(spares_, order.spec, &decltype(spares_)::value_type::first);
  if (spare != spares_.end() && order.dictionary.empty()) {
    SharedDeal deal = std::move(spare->second);
    spares_.erase(spare);
    return Dealt{std::move(deal)};
  }
  return run(session, order.queue(), job(order, context_.deal_seed()), stop);
}

void Dealing::take_back(const DealOrder& order, SharedDeal deal) {
  if (order.queue() != Queue::quick || !order.impartial()) return;
  if (spares_.size() == most_spares) spares_.pop_front();
  spares_.emplace_back(order.spec, std::move(deal));
}

Later<Dealt> Dealing::adopt(const Session& session, const v1::Deal& own, const std::stop_token& stop) {
  const auto words = static_cast<std::uint32_t>(own.words_size());
  if (words > context_.limits().own_deal_words) {
    return refuse(v1::ERROR_CODE_BAD_DEAL, "a player's own deal may have {} on this server, not {}",
                  counted(context_.limits().own_deal_words, "word"), words);
  }
  if (!own.dictionary_hash().empty()) {
    return refuse(v1::ERROR_CODE_BAD_DEAL,
                  "an own deal lists its words; to play a match's deal again, give its match_id");
  }
  // It waits for its thread as bytes, in a fraction of the memory of a message.
  std::string message = own.SerializeAsString();
  const auto counted_memory = std::make_shared<DealMemory>(message.size());
  auto unpack = [bytes = std::move(message), counted_memory]() -> Result<Dealt> {
    v1::Deal again;
    if (!again.ParseFromString(bytes)) return fail("the deal is not UTF-8 text");
    return from_proto(again).and_then(pack_deal).map([](SharedDeal deal) { return Dealt{std::move(deal)}; });
  };
  return run(session, words <= inline_words ? Queue::quick : Queue::slow, std::move(unpack), stop);
}

Later<Dealt> Dealing::run(const Session& session, Queue queue, std::function<Result<Dealt>()> job,
                          const std::stop_token& stop) {
  const auto bad_deal = [](const Error& error) { return Refusal{v1::ERROR_CODE_BAD_DEAL, error.message}; };
  return context_.jobs.compute(
      session, queue, estimate(queue), [job = std::move(job), bad_deal] { return job().map_error(bad_deal); }, stop);
}

}  // namespace letterpile::server
