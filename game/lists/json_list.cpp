#include "game/lists/json_list.hpp"

#include <algorithm>
#include <map>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "game/lists/cells.hpp"
#include "game/lists/numbers.hpp"

namespace letterpile::lists {
namespace {

using JsonType = JsonValue::Type;

bool is_json_text(const JsonValue& value) { return value.type == JsonType::string && !is_number(trim(value.text)); }
bool is_json_number(const JsonValue& value) { return !value.is_container() && is_number(trim(value.text)); }

/// One form for `word`, `Word` and `words`.
std::string field_id(std::string_view key) {
  std::string id = ascii::lowered(trim(key));
  if (id.size() > 1 && id.back() == 's') id.pop_back();
  return id;
}

const JsonValue* find_field(const JsonValue& record, const std::string& id) {
  if (record.type != JsonType::object || id.empty()) return nullptr;
  const auto found = std::ranges::find(record.items, id, [](const JsonValue& item) { return field_id(item.key); });
  return found == record.items.end() ? nullptr : &*found;
}

/// The first object in an array.
const JsonValue* first_record(const JsonValue& value) {
  for (const JsonValue& item : value.items) {
    if (value.type == JsonType::array && item.type == JsonType::object) return &item;
    if (const JsonValue* found = first_record(item)) return found;
  }
  return nullptr;
}

std::string field_names(const JsonValue& object) {
  constexpr size_t most_named = 6;
  std::string names;
  for (const JsonValue& item : std::span(object.items).first(std::min(most_named, object.items.size()))) {
    names += (names.empty() ? "" : ", ") + quote(item.key);
  }
  return names + (object.items.size() > most_named ? ", ..." : "");
}

/// For each field that is named as a column of words is, the number of texts in it.
void count_word_fields(const JsonValue& value, std::map<std::string, std::ptrdiff_t>& counts) {
  for (const JsonValue& item : value.items) {
    const auto texts = item.type == JsonType::array ? std::ranges::count_if(item.items, is_json_text)
                                                    : std::ptrdiff_t{is_json_text(item) ? 1 : 0};
    if (texts > 0 && column_name(trim(item.key)) == ColumnName::word) counts[field_id(item.key)] += texts;
    count_word_fields(item, counts);
  }
}

/// Of those fields, the one with the most texts; empty if there is none.
std::string commonest_word_field(const JsonValue& root) {
  std::map<std::string, std::ptrdiff_t> counts;
  count_word_fields(root, counts);
  const auto most =
      std::ranges::max_element(counts, {}, [](const auto& one) { return std::pair(one.second, one.first == "word"); });
  if (most == counts.end()) return "";
  // In an object from words to meanings, `word` may be just one of the words.
  const auto is_unknown = [](const JsonValue& item) { return column_name(item.key) == ColumnName::unknown; };
  const JsonValue* top = find_field(root, most->first);
  if (most->second == 1 && top != nullptr && !top->is_container() && std::ranges::any_of(root.items, is_unknown)) {
    return "";
  }
  return most->first;
}

std::string without_outer_spaces(const std::string& text) {
  if (std::ranges::none_of(text, ascii::is_beyond)) return std::string(trim(text));
  std::u32string points = *decode_utf8(text);
  while (!points.empty() && is_space(points.back())) points.pop_back();
  points.erase(points.begin(), std::ranges::find_if_not(points, is_space));
  return encode_utf8(points);
}

class JsonReader {
 public:
  JsonReader(const ListOptions& options, Collector& collector, ListReport& report)
      : options_(options), collector_(collector), report_(report) {}

  Result<void> read(const JsonValue& root) {
    if (const auto chosen = choose_fields(root); !chosen) return chosen;
    if (word_field_.empty()) {
      if (const auto found = find_plain_list(root); !found) return found;
    } else {
      find_records(root);
      choose_score_field();
    }
    for (const JsonEntry& entry : entries_) {
      if (const auto kept = keep(entry); !kept) return fail("{}: {}", entry.value->line, kept.error().message);
    }
    return {};
  }

 private:
  struct JsonEntry {
    const JsonValue* value;             // The word; or the score, if its key is the word.
    const JsonValue* record = nullptr;  // The object around a word that is a field.
  };

  /// A column's number counts the fields of the first record.
  Result<void> choose_fields(const JsonValue& root) {
    const JsonValue* record = first_record(root);
    for (const auto& [column, field] :
         {std::pair(options_.word_column, &word_field_), std::pair(options_.score_column, &score_field_)}) {
      if (column.value_or(0) <= 0) continue;
      if (record == nullptr || *column > std::ssize(record->items)) {
        return fail("{}: in JSON a column is a field of the first record, and there is no field {}", root.line,
                    *column);
      }
      *field = field_id(record->items[static_cast<size_t>(*column - 1)].key);
    }
    if (word_field_.empty()) word_field_ = commonest_word_field(root);
    return {};
  }

  void find_records(const JsonValue& value) {
    const auto holds_word = [&](const JsonValue& item) {
      const JsonValue* field = find_field(item, word_field_);
      return field != nullptr && !field->is_container();
    };
    const bool among_records = value.type == JsonType::array && std::ranges::any_of(value.items, holds_word);
    for (const JsonValue& item : value.items) {
      const size_t before = entries_.size();
      const bool named = value.type == JsonType::object && field_id(item.key) == word_field_;
      if (named && !item.is_container()) {
        entries_.push_back({&item, &value});
        if (report_.word_field.empty()) report_.word_field = item.key;
      } else if (named && item.type == JsonType::array && std::ranges::none_of(item.items, holds_word)) {
        for (const JsonValue& word : item.items) entries_.push_back({&word});
        if (report_.word_field.empty()) report_.word_field = item.key;
      } else {
        find_records(item);
      }
      // Beside records, this is a bare word, or a record that lacks one and is counted as skipped.
      if (among_records && entries_.size() == before) entries_.push_back({&item});
    }
  }

  /// The first field that is named as a score is, or else as a count.
  void choose_score_field() {
    if (options_.score_column) return;
    for (const ColumnName name : {ColumnName::score, ColumnName::count}) {
      for (const JsonEntry& entry : entries_) {
        if (entry.record == nullptr) continue;
        for (const JsonValue& item : entry.record->items) {
          if (column_name(trim(item.key)) != name || (name == ColumnName::count && !is_json_number(item))) continue;
          score_field_ = field_id(item.key);
          return;
        }
        // An object with a field repeated many times is not looked through for each.
        if (entry.record->items.size() > most_cells) break;
      }
    }
  }

  /// An array of words or an object from word to score, perhaps inside objects that describe it.
  Result<void> find_plain_list(const JsonValue& value) {
    const auto& items = value.items;
    const auto inner = std::ranges::find_if(items, &JsonValue::is_container);
    const auto numbers = std::ranges::count_if(items, is_json_number);
    if (value.type == JsonType::object && std::ranges::count_if(items, &JsonValue::is_container) == 1 &&
        std::ssize(inner->items) >= numbers &&
        (inner->type == JsonType::array || inner->items.size() >= items.size())) {
      return find_plain_list(*inner);
    }
    keyed_ = value.type == JsonType::object;
    const bool fits = keyed_ ? 2 * numbers >= std::ssize(items) : std::ranges::any_of(items, is_json_text);
    if ((!fits || inner != items.end()) && !items.empty()) return refuse_shape(value);
    for (const JsonValue& item : items) entries_.push_back({&item});
    return {};
  }

  static Result<void> refuse_shape(const JsonValue& value) {
    if (const JsonValue* record = first_record(value)) {
      return fail(
          "{}: no field of these JSON records is called 'word'; they have {}; rename one, or give its place with "
          "--word-column N",
          record->line, field_names(*record));
    }
    const bool nested = std::ranges::any_of(value.items, &JsonValue::is_container);
    const std::string why = value.type == JsonType::array
                                ? fmt::format("array holds {}", nested ? "arrays" : "no text")
                                : fmt::format("object ({}) holds {}", field_names(value),
                                              nested ? "arrays or objects, none called 'words'" : "no scores");
    return fail(
        "{}: this JSON {}; a list is an array of words, an object from word to score, or records with a field 'word'",
        value.line, why);
  }

  Result<void> keep(const JsonEntry& entry) {
    const JsonValue& value = *entry.value;
    const std::string word = without_outer_spaces(keyed_ ? value.key : value.text);
    if ((!keyed_ && value.type != JsonType::string) || !collector_.read(word)) {
      collector_.skip(value.line, !value.is_container() ? word : value.type == JsonType::array ? "[...]" : "{...}");
      return {};
    }
    std::optional<Score> score;
    if (options_.score_column != ListOptions::no_column && (keyed_ || !score_field_.empty())) {
      const auto read = score_of(word, keyed_ ? &value : score_in(entry.record));
      if (!read) return fail(read.error());
      score = *read;
    }
    return collector_.keep(value.line, score) ? Result<void>() : fail(scores_past_limit());
  }

  const JsonValue* score_in(const JsonValue* record) {
    if (record != scored_record_) score_ = record == nullptr ? nullptr : find_field(*record, score_field_);
    scored_record_ = record;
    return score_;
  }

  Result<Score> score_of(const std::string& word, const JsonValue* value) {
    const std::string_view text = value == nullptr ? std::string_view() : trim(value->text);
    const bool in_quotes = value != nullptr && value->type == JsonType::string;
    const auto number = parse_number(text, in_quotes ? options_.decimal_mark.value_or('.') : '.');
    if (!number) {
      return fail("{}; correct it, or score every word by its length with --score-column none",
                  text.empty() ? fmt::format("{} has no score", quote(word))
                               : fmt::format("the score of {} must be a number, not {}", quote(word), quote(text)));
    }
    if (report_.score_field.empty()) report_.score_field = keyed_ ? "" : value->key;
    report_.score_column = keyed_ ? 2 : ListOptions::no_column;
    return whole_score(*number, options_.score_scale, text, word);
  }

  const ListOptions& options_;
  Collector& collector_;
  ListReport& report_;
  std::string word_field_;  // These two are `field_id`s, or empty.
  std::string score_field_;
  bool keyed_ = false;  // The list is an object from word to score.
  std::vector<JsonEntry> entries_;
  const JsonValue* scored_record_ = nullptr;  // The last one asked of `score_in`, and its answer.
  const JsonValue* score_ = nullptr;
};

}  // namespace

bool starts_like_json(std::string_view text, std::string_view label) {
  text = trim(text);
  if (text.empty()) return false;
  const std::string name = ascii::lowered(label);
  if (name.ends_with(".json") || name.ends_with(".jsonl") || name.ends_with(".ndjson")) {
    return text.find_first_of("[{") != std::string_view::npos || text.front() == '"';
  }
  const std::string_view opening = text.substr(0, text.find_first_not_of("[{ \t\r\n"));
  const bool quoted = text.substr(opening.size(), 1).find_first_of("\"'") == 0;
  return !opening.empty() && (quoted || (opening.size() > 1 && opening.find('{') != std::string_view::npos));
}

bool is_bracketed_column(std::string_view text) {
  Rows rows(text, ',', 1);
  for (Row row; rows.next(row);) {
    if (row.cells.size() > 1 && !row.cells[1].empty()) return false;
    if (row.text.find_first_of("[]{}:") != std::string_view::npos) return false;
  }
  return trim(text).starts_with('[') && trim(text).ends_with(']');
}

Result<void> read_json_entries(const JsonValue& root, const ListOptions& options, Collector& collector,
                               ListReport& report) {
  report.format = "json";
  return JsonReader(options, collector, report).read(root);
}

}  // namespace letterpile::lists
