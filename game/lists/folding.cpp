#include "game/lists/folding.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace letterpile::lists {
namespace {

/// The capitals that Unicode does not take apart.
constexpr std::array<std::pair<char32_t, std::u32string_view>, 10> fused_letters{{{U'ß', U"SS"},
                                                                                  {U'ẞ', U"SS"},
                                                                                  {U'Æ', U"AE"},
                                                                                  {U'Œ', U"OE"},
                                                                                  {U'Ø', U"O"},
                                                                                  {U'Ł', U"L"},
                                                                                  {U'Đ', U"D"},
                                                                                  {U'Ħ', U"H"},
                                                                                  {U'Ŧ', U"T"},
                                                                                  {U'Ŀ', U"L"}}};

/// Latin, with its ligatures and full-width forms, and Greek, whose capitals are written without accents.
bool sheds_accents(char32_t point) {
  return point < 0x400 || (point >= 0x1E00 && point < 0x2000) || (point >= 0xFB00 && point <= 0xFB06) ||
         (point >= 0xFF10 && point <= 0xFF5A);
}

/// Unicode counts these as letters, but lists use them as apostrophes.
bool is_modifier(char32_t point) { return point >= 0x2B0 && point < 0x300; }

bool is_hangul_part(char32_t point) { return point >= 0x1100 && point < 0x1200; }

std::u32string decompose(char32_t point) {
  std::array<utf8proc_int32_t, 32> parts{};
  const auto count =
      utf8proc_decompose_char(static_cast<utf8proc_int32_t>(point), parts.data(), parts.size(),
                              static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT), nullptr);
  return {parts.begin(), parts.begin() + std::clamp<utf8proc_ssize_t>(count, 0, parts.size())};
}

std::u32string composed(std::string_view text) { return *decode_utf8(*compose(text)); }

}  // namespace

Result<Folder> Folder::make(std::string_view keep_letters) {
  if (!decode_utf8(keep_letters)) return fail("--keep-letters {} is not UTF-8 text", quote(keep_letters));
  Folder folder;
  for (const char32_t point : composed(keep_letters)) {
    if (is_space(point) || point == ',') continue;
    if (!is_letter(point)) return fail("{} in --keep-letters is not a letter", quote(encode_utf8(point)));
    folder.dotted_i_ = folder.dotted_i_ || point == U'İ' || point == U'ı';
    folder.kept_.push_back(point == U'ı' ? U'İ' : to_upper(point));
  }
  return folder;
}

std::u32string Folder::tiles_of(char32_t upper) const {
  const auto is_kept = [&](char32_t point) { return kept_.find(point) != std::u32string::npos; };
  if (is_kept(upper) || !sheds_accents(upper)) return {upper};
  for (const auto& [fused, plain] : fused_letters) {
    if (upper == fused) return std::u32string(plain);
  }
  const std::u32string parts = decompose(upper);
  if (parts.size() == 1) return {to_upper(parts[0])};
  std::u32string tiles;
  for (const char32_t part : parts) {
    if (is_letter(part) && !is_modifier(part)) tiles += tiles_of(to_upper(part));
    if (!is_mark(part)) continue;
    // A kept letter may bear a further accent, as Ê does in the Vietnamese Ế.
    std::u32string with_one = composed(encode_utf8(to_upper(parts[0])) + encode_utf8(part));
    if (with_one.size() == 1 && is_kept(with_one[0])) return with_one;
  }
  return tiles;
}

const Folder::Character& Folder::character(char32_t point) {
  if (point >= places_.size()) places_.resize(point + 1);
  if (places_[point] == 0) {
    known_.push_back(describe(point));
    places_[point] = static_cast<std::uint32_t>(known_.size());
  }
  return known_[places_[point] - 1];
}

Folder::Character Folder::describe(char32_t point) const {
  Character found;
  const char32_t upper = dotted_i_ && point == 'i' ? U'İ' : to_upper(point);
  found.spelling = encode_utf8(point);
  found.upper = encode_utf8(upper);
  found.composes = is_mark(point) || is_hangul_part(point) || compose(found.spelling) != found.spelling;
  if (is_letter(point) && !is_modifier(point)) {
    const std::u32string tiles = tiles_of(upper);
    if (!tiles.empty() && std::ranges::all_of(tiles, is_letter)) found.role = Role::letter;
    found.tiles = encode_utf8(tiles);
    found.tile_count = static_cast<int>(tiles.size());
  } else if (is_mark(point) || point == U'·') {  // The dot of the Catalan l·l is shown and not played, like an accent.
    found.role = Role::mark;
  } else if (utf8proc_category(static_cast<utf8proc_int32_t>(point)) == UTF8PROC_CATEGORY_CF) {
    found.role = Role::invisible;
  }
  return found;
}

bool Folder::fold_points(std::u32string_view points, Word& word, std::string& identity) {
  // The scratch strings keep their room, so that each of the word's strings is allocated once.
  spelling_.clear();
  tiles_.clear();
  identity.clear();
  word.score = 0;
  for (const char32_t point : points) {
    const Character& found = character(point);
    if (found.role == Role::invisible) continue;
    if (found.role == Role::other || (found.role == Role::mark && tiles_.empty())) return false;
    spelling_ += found.spelling;
    tiles_ += found.tiles;
    word.score += found.tile_count;
    identity += found.upper;
  }
  word.spelling = spelling_;
  word.letters = tiles_;
  return !std::ranges::all_of(word.letters, ascii::is_digit);
}

bool Folder::fold(std::string_view text, Word& word, std::string& identity) {
  if (text.size() > longest_word_bytes) return false;
  if (dotted_i_ || std::ranges::any_of(text, [](char byte) { return ascii::is_beyond(byte); })) {
    const std::u32string points = *decode_utf8(text);
    const bool composes = std::ranges::any_of(points, [&](char32_t point) { return character(point).composes; });
    return composes ? fold_points(composed(text), word, identity) : fold_points(points, word, identity);
  }
  word.letters.clear();
  word.letters += text;
  bool has_letter = false;
  for (char& byte : word.letters) {
    if (ascii::is_digit(byte)) continue;
    if (!ascii::is_letter(byte)) return false;
    byte = ascii::to_upper(byte);
    has_letter = true;
  }
  word.spelling.clear();
  word.spelling += text;
  word.score = std::ssize(text);
  identity = word.letters;
  return has_letter;
}

}  // namespace letterpile::lists
