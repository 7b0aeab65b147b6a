#include "server/host/word_lists.hpp"

#include "base/text.hpp"
#include "game/lists/summary.hpp"
#include "proto/name.hpp"
#include "server/log/log.hpp"

namespace letterpile::server {
namespace {

constexpr Millis list_reading_time{500};

Result<ListOptions> list_options(const std::string& bytes) {
  v1::WordListOptions given;
  if (!given.ParseFromString(bytes)) return fail("the options are not text");
  if (given.skip_lines() > most_skipped_lines || given.word_column() > last_list_column ||
      given.score_column() > last_list_column) {
    return fail("up to {} lines can be skipped, and the last column is {}", most_skipped_lines, last_list_column);
  }
  if (given.has_score_scale() && (given.score_scale() == 0 || given.score_scale() > largest_score_scale)) {
    return fail("scores are scaled by a number from 1 to {}", largest_score_scale);
  }
  const std::string& mark = given.decimal_mark();
  if (!mark.empty() && mark != "." && mark != ",") return fail("the decimal mark is '.' or ',', not {}", quote(mark));
  ListOptions options{.keep_letters = given.keep_letters(), .encoding = given.encoding()};
  if (given.has_skip_lines()) options.skip_lines = static_cast<int>(given.skip_lines());
  if (given.has_word_column()) {
    options.word_column = given.word_column() == 0 ? ListOptions::all_columns : static_cast<int>(given.word_column());
  }
  if (given.has_score_column()) options.score_column = static_cast<int>(given.score_column());
  if (given.has_score_scale()) options.score_scale = static_cast<Score>(given.score_scale());
  if (!mark.empty()) options.decimal_mark = mark.front();
  return options;
}

v1::WordListReport report_view(const ListReport& report, const Dealer& dealer) {
  const Dictionary& dictionary = dealer.dictionary();
  v1::WordListReport view;
  view.set_encoding(printable(report.encoding));
  view.set_format(report.format);
  view.set_columns(describe_columns(report));
  view.set_alphabet(encode_utf8(alphabet_of(dictionary).substr(0, most_letters_shown)));
  view.set_kept(static_cast<std::uint32_t>(dictionary.size()));
  view.set_repeated_entries(static_cast<std::uint32_t>(report.repeated));
  view.set_skipped(static_cast<std::uint32_t>(report.skipped));
  for (const Word& word : dictionary.words()) {
    if (view.words_size() == words_in_a_report) break;
    v1::Word& shown = *view.add_words();
    shown.set_letters(word.letters);
    if (word.spelling != word.letters) shown.set_spelling(word.spelling);
    shown.set_score(word.score);
  }
  for (std::string& doubt : doubts_of(report)) view.add_notices(std::move(doubt));
  if (const std::string left_out = dealer.left_out(); !left_out.empty()) view.add_notices(left_out);
  // A host should hear now, and not when a class waits for its first game.
  if (const auto first = dealer.explained_deal({}, 0); !first) {
    view.add_notices(first.error().message);
  } else if (!first->choice.empty()) {
    view.add_notices(first->choice);
  }
  return view;
}

tl::unexpected<Refusal> refuse_lost_upload() {
  return refuse(v1::ERROR_CODE_NOT_FOUND, "the server does not have that file; upload it again from its start");
}

}  // namespace

WordLists::WordLists(Context& context, const Director& director, const std::vector<WordListRecord>& saved)
    : context_(context), director_(director) {
  for (const WordListRecord& list : saved) {
    const auto reading = context.dictionaries.contains(list.name) ? fail("--dictionary gives that name") : read(list);
    if (!reading) {
      log(LogLevel::warning, "word_list_not_offered", {{"list", list.name}, {"why", reading.error().message}});
      continue;
    }
    context.dictionaries.emplace(list.name, reading->dealer);
    uploaded_[list.name] = reading->identity;
  }
}

Result<WordLists::Reading> WordLists::read(const WordListRecord& list) {
  return list_options(list.options)
      .and_then([&](const ListOptions& options) { return parse_word_list(*list.file, "the file", options); })
      .map([&](WordList words) {
        const Dealer dealer(std::move(words.dictionary));
        return Reading{dealer, report_view(words.report, dealer), digest_of(sha256(*list.file) + list.options)};
      });
}

Handled WordLists::upload_part(const Request& /*request*/, const v1::UploadPart& part) {
  if (auto usable = check_key(part.key()); !usable) return usable;
  if (std::uint64_t{part.offset()} + part.data().size() > most_upload_bytes) {
    return refuse(v1::ERROR_CODE_TOO_LARGE, "an uploaded word list may be up to {} MB", most_upload_bytes >> 20);
  }
  if (part.offset() == 0) upload_ = Upload{part.key(), std::make_shared<std::string>()};
  if (!upload_ || upload_->key != part.key() || part.offset() > upload_->bytes->size()) return refuse_lost_upload();
  if (upload_->bytes.use_count() > 1) upload_->bytes = std::make_shared<std::string>(*upload_->bytes);
  upload_->bytes->replace(part.offset(), part.data().size(), part.data());
  upload_->used = context_.edge.now();
  return {};
}

Later<v1::WordListReport> WordLists::add(Request request, v1::AddWordList order) {
  const std::string& name = order.list_name();
  if (!order.dry_run() && (!check_name(name) || name.find('.') != std::string::npos)) {
    co_return refuse(v1::ERROR_CODE_INVALID, "a list needs a name of up to {} letters, digits, '-' and '_', not {}",
                     max_name_length, quote(name));
  }
  if (!upload_ || upload_->key != order.key()) co_return refuse_lost_upload();
  upload_->used = context_.edge.now();
  const WordListRecord list{name, upload_->bytes, order.options().SerializeAsString()};
  const Result<Reading> reading =
      co_await context_.jobs.compute(request, Queue::slow, list_reading_time, [&] { return read(list); });
  if (!reading) co_return refuse(v1::ERROR_CODE_INVALID, reading.error());
  if (auto kept = order.dry_run() ? Handled() : keep(list, *reading); !kept) co_return refuse(kept.error());
  co_return reading->report;
}

Handled WordLists::keep(const WordListRecord& list, const Reading& reading) {
  if (const auto same = uploaded_.find(list.name); same != uploaded_.end() && same->second == reading.identity)
    return {};
  if (list.name == builtin_list_name || context_.dictionaries.contains(list.name)) {
    return refuse(v1::ERROR_CODE_INVALID, "there is already a list called {}; choose another name", quote(list.name));
  }
  if (uploaded_.size() >= most_uploaded_lists) {
    return refuse(v1::ERROR_CODE_LIMIT, "this server has {} uploaded lists; remove one first", uploaded_.size());
  }
  context_.dictionaries.emplace(list.name, reading.dealer);
  uploaded_[list.name] = reading.identity;
  context_.outbox.changes().console.word_lists.push_back(list);
  log(LogLevel::info, "word_list_added", {{"list", list.name}, {"words", reading.report.kept()}});
  return {};
}

v1::WordLists WordLists::list(const Request& /*request*/, const v1::ListWordLists& /*query*/) {
  v1::WordLists offered;
  const auto offer = [&](const std::string& name, const Dealer& dealer) {
    v1::OfferedWordList& view = *offered.add_lists();
    view.set_name(name);
    view.set_word_count(static_cast<std::uint32_t>(dealer.dictionary().size()));
    view.set_uploaded(uploaded_.contains(name));
  };
  offer(std::string(builtin_list_name), builtin_dealer());
  for (const auto& [name, dealer] : context_.dictionaries) offer(name, dealer);
  return offered;
}

Handled WordLists::remove(const Request& /*request*/, const v1::RemoveWordList& order) {
  const std::string& name = order.list_name();
  if (name == builtin_list_name || context_.options.dictionaries.contains(name)) {
    return refuse(v1::ERROR_CODE_INVALID, "the list {} was not uploaded, so it cannot be removed", quote(name));
  }
  if (uploaded_.contains(name) && director_.uses_list(name)) {
    return refuse(v1::ERROR_CODE_INVALID, "a tournament deals from the list {}; finish or delete it first",
                  quote(name));
  }
  uploaded_.erase(name);
  context_.dictionaries.erase(name);
  context_.outbox.changes().console.word_lists.push_back({.name = name});
  return {};
}

void WordLists::tick() {
  if (upload_ && context_.edge.now() - upload_->used >= transfer_time) upload_.reset();
}

}  // namespace letterpile::server
