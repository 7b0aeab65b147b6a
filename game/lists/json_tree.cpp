#include "game/lists/json_tree.hpp"

#ifdef LETTERPILE_JSON_LISTS

#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>
#include <utility>

#include "base/text.hpp"

namespace letterpile::lists {
namespace {

constexpr size_t most_json_depth = 100;
constexpr size_t most_json_values = 4'000'000;

/// The library's own tree would sort an object's keys, merge repeated ones and round long numbers.
class TreeBuilder : public nlohmann::json::json_sax_t {
 public:
  TreeBuilder(std::string_view text, int first_line) : text_(text), stream_(std::string(text)), line_(first_line) {}

  Result<JsonValue> build() {
    while (!(stream_ >> std::ws).eof()) {
      if (!nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json, /*strict=*/false,
                                     /*ignore_comments=*/true)) {
        return fail("{}: {}", line(), fault_);
      }
    }
    return std::move(all_.items.size() == 1 ? all_.items.front() : all_);
  }

  bool null() override { return add(Type::literal, "null"); }
  bool boolean(bool value) override { return add(Type::literal, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add(Type::number, std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(Type::number, std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& digits) override {
    std::string text = digits;
    std::ranges::replace(text, ',', '.');  // The library writes the locale's mark.
    return add(Type::number, std::move(text));
  }
  bool string(string_t& value) override { return add(Type::string, value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(Type::object); }
  bool start_array(size_t /*size*/) override { return open(Type::array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    key_ = name;
    return true;
  }

  bool parse_error(size_t /*place*/, const std::string& /*token*/, const nlohmann::json::exception& error) override {
    // The library's words start with its own code and place.
    std::string_view why = error.what();
    const size_t dash = why.find(" - ");
    why.remove_prefix(dash != std::string_view::npos ? dash + 3 : why.find(' ') + 1);
    fault_ = "this is not valid JSON: " + clip(why, 120);
    return false;
  }

 private:
  using Type = JsonValue::Type;

  /// The line of the last token. The parser has taken at most one byte more.
  int line() {
    const auto taken = static_cast<size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    for (; counted_ + 1 < taken; ++counted_) {
      if (text_[counted_] == '\n' || (text_[counted_] == '\r' && text_[counted_ + 1] != '\n')) ++line_;
    }
    return line_;
  }

  bool add(Type type, std::string text) {
    open_.back()->items.push_back({type, line(), std::exchange(key_, {}), std::move(text)});
    if (++values_ <= most_json_values) return true;
    fault_ = fmt::format("a JSON list may hold {} values, and this one has more", most_json_values);
    return false;
  }

  bool open(Type type) {
    if (!add(type, "")) return false;
    open_.push_back(&open_.back()->items.back());
    if (open_.size() <= most_json_depth + 1) return true;
    fault_ = fmt::format("a JSON list may be nested {} deep, and this one is deeper", most_json_depth);
    return false;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  std::istringstream stream_;
  int line_;
  size_t counted_ = 0;  // The bytes that `line_` takes into account.
  size_t values_ = 0;
  JsonValue all_{.line = line_};         // The array of all top values.
  std::vector<JsonValue*> open_{&all_};  // That, and then the containers that have not ended.
  std::string key_;
  std::string fault_;
};

}  // namespace

Result<JsonValue> parse_json_tree(std::string_view text, int first_line) {
  return TreeBuilder(text, first_line).build();
}

}  // namespace letterpile::lists

#else

namespace letterpile::lists {

Result<JsonValue> parse_json_tree(std::string_view /*text*/, int first_line) {
  return fail("{}: the list is JSON, and this library was built without nlohmann's JSON library", first_line);
}

}  // namespace letterpile::lists

#endif
