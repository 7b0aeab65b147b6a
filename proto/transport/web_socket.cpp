#include "proto/transport/web_socket.hpp"

#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <array>
#include <span>
#include <stdexcept>

#include "base/text.hpp"
#include "proto/transport/framing.hpp"

namespace letterpile::web_socket {
namespace {

// A header's first byte is `last_fragment`, three reserved bits and the opcode. Its second is `masked_bit` and the
// length, or one of the two values above `max_short_length` to say that two or eight bytes of length follow.
constexpr unsigned last_fragment = 0x80;
constexpr unsigned masked_bit = 0x80;
constexpr size_t max_short_length = 125;
constexpr size_t mask_bytes = 4;

/// How many bytes follow a header's first two to give the length. Only the shortest form is valid.
size_t length_bytes(std::uint64_t length) {
  if (length <= max_short_length) return 0;
  return length <= UINT16_MAX ? 2 : 8;
}

/// The same, as the header's second byte has it.
size_t announced_length_bytes(char second) {
  const unsigned length = static_cast<std::uint8_t>(second) & ~masked_bit;
  if (length <= max_short_length) return 0;
  return length == max_short_length + 1 ? 2 : 8;
}

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<std::uint8_t>(byte);
  return number;
}

/// Masks or unmasks `bytes`, which begin at `offset` of their payload.
void apply_mask(std::span<char> bytes, const char* mask, size_t offset) {
  std::array<char, mask_bytes> turned{};
  for (size_t at = 0; at < mask_bytes; ++at) turned[at] = mask[(offset + at) % mask_bytes];
  for (size_t at = 0; at < bytes.size(); ++at) bytes[at] = static_cast<char>(bytes[at] ^ turned[at % mask_bytes]);
}

/// The code that answers a Close frame with this payload: nothing, or a code that may be sent and a reason in UTF-8.
CloseCode answer_to_close(std::string_view payload) {
  if (payload.empty()) return CloseCode::normal;
  const std::uint64_t code = big_endian(payload.substr(0, 2));
  const bool may_be_sent =
      (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) || (code >= 3000 && code <= 4999);
  if (!may_be_sent) return CloseCode::protocol_error;
  return decode_utf8(payload.substr(2)) ? CloseCode::normal : CloseCode::invalid_text;
}

template <size_t Size>
std::array<unsigned char, Size> unpredictable() {
  std::array<unsigned char, Size> bytes{};
  if (RAND_bytes(bytes.data(), Size) != 1) throw std::runtime_error("the system gives no random bytes");
  return bytes;
}

template <size_t Size>
std::string base64(const std::array<unsigned char, Size>& bytes) {
  std::array<unsigned char, (Size + 2) / 3 * 4 + 1> text{};
  EVP_EncodeBlock(text.data(), bytes.data(), Size);
  return reinterpret_cast<const char*>(text.data());
}

void append_header(std::string& out, Opcode opcode, std::uint64_t length, bool masked) {
  const size_t extra = length_bytes(length);
  out += static_cast<char>(last_fragment | static_cast<unsigned>(opcode));
  out +=
      static_cast<char>((masked ? masked_bit : 0U) | (extra == 0 ? length : max_short_length + (extra == 2 ? 1 : 2)));
  for (size_t byte = extra; byte-- > 0;) out += static_cast<char>(length >> (8 * byte));
}

}  // namespace

void append_frame(std::string& out, Opcode opcode, std::string_view payload) {
  append_header(out, opcode, payload.size(), false);
  out += payload;
}

void append_masked_frame(std::string& out, Opcode opcode, std::string_view payload) {
  append_header(out, opcode, payload.size(), true);
  const auto mask = unpredictable<mask_bytes>();
  out.append(mask.begin(), mask.end());
  out += payload;
  apply_mask(std::span(out).last(payload.size()), &out[out.size() - payload.size() - mask_bytes], 0);
}

std::string close_payload(CloseCode code) {
  const auto number = static_cast<unsigned>(code);
  return {static_cast<char>(number >> 8), static_cast<char>(number)};
}

Reader::Status Reader::read(std::string_view& input, size_t limit) {
  if (header_.empty() && !control_.empty()) release(control_);
  if (!in_message_ && !message_.empty()) release(message_);
  for (size_t wanted = header_size(); header_.size() < wanted;) {
    for (; header_.size() < wanted; input.remove_prefix(1)) {
      if (input.empty()) return Status::starved;
      header_ += input.front();
    }
    wanted = header_size();
    if (header_.size() == wanted) close_code_ = begin_frame(limit);
  }
  if (close_code_ != CloseCode::normal) return Status::broken;

  const std::string_view part = input.substr(0, length_ - taken_);
  input.remove_prefix(part.size());
  std::string& payload = is_control() ? control_ : message_;
  payload += part;
  if (masked_) apply_mask(std::span(payload).last(part.size()), &header_[header_.size() - mask_bytes], taken_);
  taken_ += part.size();
  return taken_ < length_ ? Status::starved : end_frame();
}

size_t Reader::header_size() const {
  if (header_.size() < 2) return 2;
  return 2 + announced_length_bytes(header_[1]) + ((header_[1] & masked_bit) != 0 ? mask_bytes : 0);
}

CloseCode Reader::begin_frame(size_t limit) {
  const auto first = static_cast<std::uint8_t>(header_[0]);
  const auto second = static_cast<std::uint8_t>(header_[1]);
  const size_t extra = announced_length_bytes(header_[1]);
  // The reserved bits stay in, and make it no opcode at all.
  opcode_ = static_cast<Opcode>(first & ~last_fragment);
  length_ = extra == 0 ? second & ~masked_bit : big_endian(std::string_view(header_).substr(2, extra));
  taken_ = 0;
  if (((second & masked_bit) != 0) != masked_ || extra != length_bytes(length_) || length_ > INT64_MAX) {
    return CloseCode::protocol_error;
  }
  if (is_control()) {
    const bool short_and_whole = extra == 0 && (first & last_fragment) != 0;
    return opcode_ <= Opcode::pong && short_and_whole ? CloseCode::normal : CloseCode::protocol_error;
  }
  if (opcode_ > Opcode::binary || in_message_ != (opcode_ == Opcode::continuation)) return CloseCode::protocol_error;
  if (!in_message_ && opcode_ != kind_) return CloseCode::unsupported_data;
  in_message_ = true;
  return message_.size() + length_ > limit ? CloseCode::too_big : CloseCode::normal;
}

Reader::Status Reader::end_frame() {
  const bool last = (header_[0] & last_fragment) != 0;
  header_.clear();
  if (opcode_ == Opcode::close) {
    close_code_ = answer_to_close(control_);
    return Status::closed;
  }
  if (is_control()) return opcode_ == Opcode::ping ? Status::ping : Status::pong;
  if (!last) return Status::fragment;
  in_message_ = false;
  if (kind_ == Opcode::binary || decode_utf8(message_)) return Status::message;
  close_code_ = CloseCode::invalid_text;
  return Status::broken;
}

std::string make_key() { return base64(unpredictable<16>()); }

std::string accept_key(const std::string& key) {
  const std::string salted = key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(salted.data()), salted.size(), digest.data());
  return base64(digest);
}

}  // namespace letterpile::web_socket
