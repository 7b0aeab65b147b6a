#include "game/encoding.hpp"

#include <iconv.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace letterpile {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view bytes;
  std::string_view name;
};

constexpr std::array<Signature, 5> byte_order_marks{{{ascii::utf8_mark, "UTF-8"},
                                                     {"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                                     {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                                     {"\xFF\xFE", "UTF-16LE"},
                                                     {"\xFE\xFF", "UTF-16BE"}}};

constexpr std::array<Signature, 5> other_formats{{{"PK\3\4", "a workbook, a document or a zip archive"},
                                                  {"\xD0\xCF\x11\xE0", "a workbook or a document"},
                                                  {"\x1F\x8B", "compressed"},
                                                  {"%PDF-", "a PDF"},
                                                  {"{\\rtf", "rich text"}}};

/// The place of the first byte from `at` on that is not ASCII, or the size of `text`.
size_t skip_ascii(std::string_view text, size_t at) {
  for (std::uint64_t eight = 0; at + sizeof eight <= text.size(); at += sizeof eight) {
    std::memcpy(&eight, text.data() + at, sizeof eight);
    if ((eight & 0x8080808080808080) != 0) break;
  }
  while (at < text.size() && !ascii::is_beyond(text[at])) ++at;
  return at;
}

/// Programs, and UTF-16 without its mark, can be valid UTF-8. Later zero bytes may be the padding of a column.
bool is_binary(std::string_view bytes) {
  const std::string_view sample = bytes.substr(0, 4096);
  const auto controls = std::ranges::count_if(sample, [](char byte) { return byte > 0 && byte < '\t'; });
  return sample.find('\0') < 2 || (controls > 2 && controls * 100 > std::ssize(sample));
}

Result<std::string> convert(std::string_view bytes, const std::string& encoding, std::string_view label,
                            std::string_view advice) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    return fail("{}: there is no encoding {}; 'iconv -l' lists them", label, quote(encoding));
  }
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text;
  text.reserve(bytes.size());
  std::array<char, 16384> chunk{};
  char* in = const_cast<char*>(bytes.data());  // iconv does not write to its input.
  size_t in_left = bytes.size();
  for (bool flushed = false; !flushed;) {
    char* out = chunk.data();
    size_t out_left = chunk.size();
    flushed = in_left == 0;  // Some encodings hold a letter back until they see whether an accent follows.
    const bool stuck =
        iconv(opened, flushed ? nullptr : &in, &in_left, &out, &out_left) == static_cast<size_t>(-1) && errno != E2BIG;
    text.append(chunk.data(), out);
    if (stuck)
      return fail("{}:{}: this line is not {}; {}", label, ascii::last_line(text), printable(encoding), advice);
  }
  return text;
}

/// The ASCII that stands for the character at `at`, if any does.
std::optional<std::string_view> plain_form(std::string_view text, size_t at, size_t length, char32_t point) {
  if (point == 0xFEFF) return "";
  if (point == 0x85 || point == 0x2028 || point == 0x2029) return "\n";
  if (point == 0x2212) return "-";
  if (!is_space(point)) return std::nullopt;
  if (at > 0 && at + length < text.size() && ascii::is_digit(text[at - 1]) && ascii::is_digit(text[at + length]))
    return std::nullopt;
  return " ";
}

/// Gives each character its plain form. The error is the number of a line that is not UTF-8.
tl::expected<void, size_t> simplify(DecodedText& decoded) {
  const std::string_view text = decoded.text();
  std::string plain;
  size_t copied = 0;
  for (size_t at = skip_ascii(text, 0); at < text.size();) {
    utf8proc_int32_t point = 0;
    const auto read = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + at),
                                       static_cast<utf8proc_ssize_t>(text.size() - at), &point);
    if (read <= 0) return tl::unexpected(ascii::last_line(text.substr(0, at)));
    const auto length = static_cast<size_t>(read);
    if (const auto form = plain_form(text, at, length, static_cast<char32_t>(point))) {
      plain.append(text.substr(copied, at - copied)).append(*form);
      copied = at + length;
    }
    at = skip_ascii(text, at + length);
  }
  if (copied > 0) decoded.converted = std::move(plain.append(text.substr(copied)));
  return {};
}

}  // namespace

std::optional<std::string> marked_encoding(std::string_view bytes) {
  for (const Signature& mark : byte_order_marks) {
    if (bytes.starts_with(mark.bytes)) return std::string(mark.name);
  }
  return std::nullopt;
}

Result<DecodedText> decode_text(std::string_view bytes, std::string_view label, const std::string& encoding,
                                std::string_view advice) {
  for (const Signature& format : other_formats) {
    if (bytes.starts_with(format.bytes)) {
      return fail("{}:1: the file is {}; it must be plain text, such as .txt or .csv", label, format.name);
    }
  }
  const auto marked = marked_encoding(bytes);
  if (marked) advice = "save the file again as UTF-8";  // No other name would be heeded.
  if (!marked && encoding.empty() && is_binary(bytes)) {
    return fail("{}:1: this is not a text file, or is UTF-16 without a byte-order mark; {}", label, advice);
  }
  DecodedText decoded{.encoding = marked.value_or(encoding.empty() ? "UTF-8" : encoding), .original = bytes};
  if (decoded.encoding != "UTF-8") {
    auto text = convert(bytes, decoded.encoding, label, advice);
    if (!text) return fail(text.error());
    decoded.converted = std::move(*text);
  }
  if (const auto valid = simplify(decoded); !valid) {
    return fail("{}:{}: this line is not UTF-8; {}", label, valid.error(), advice);
  }
  return decoded;
}

}  // namespace letterpile
