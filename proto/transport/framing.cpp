#include "proto/transport/framing.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <tuple>
#include <utility>

#include "proto/transport/quiet_protobuf.hpp"

namespace letterpile {
namespace {

void append_header(std::string& out, size_t length) {
  assert(length <= UINT32_MAX);
  const std::array header{static_cast<char>(length >> 24), static_cast<char>(length >> 16),
                          static_cast<char>(length >> 8), static_cast<char>(length)};
  out.append(header.data(), header.size());
}

size_t length_in(std::string_view header) {
  size_t length = 0;
  for (const char byte : header.substr(0, frame_header_bytes)) length = length << 8 | static_cast<unsigned char>(byte);
  return length;
}

}  // namespace

void append_frame(std::string& out, std::string_view message) {
  append_header(out, message.size());
  out += message;
}

void append_frame(std::string& out, const google::protobuf::MessageLite& message) {
  const size_t length = message.ByteSizeLong();
  append_header(out, length);
  out.resize(out.size() + length);
  std::ignore =
      message.SerializeWithCachedSizesToArray(reinterpret_cast<std::uint8_t*>(out.data() + out.size() - length));
}

bool parse_binary(std::string_view bytes, google::protobuf::MessageLite& message) {
  const QuietProtobuf quiet;
  return std::in_range<int>(bytes.size()) && message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

FrameReader::Status FrameReader::read(std::string_view& input, size_t limit, std::string_view& message) {
  if (std::exchange(given_, false)) release(pieces_);
  if (pieces_.empty() && input.size() >= frame_header_bytes) {
    const size_t length = length_in(input);
    if (length <= limit && length <= input.size() - frame_header_bytes) {
      message = input.substr(frame_header_bytes, length);
      input.remove_prefix(frame_header_bytes + length);
      return Status::whole;
    }
  }

  gather(input, frame_header_bytes);
  if (pieces_.size() < frame_header_bytes) return Status::starved;
  const size_t length = length_in(pieces_);
  if (length > limit) return Status::too_large;
  gather(input, frame_header_bytes + length);
  if (pieces_.size() < frame_header_bytes + length) return Status::starved;
  message = std::string_view(pieces_).substr(frame_header_bytes);
  given_ = true;
  return Status::whole;
}

void FrameReader::gather(std::string_view& input, size_t total) {
  if (pieces_.size() >= total) return;
  const size_t count = std::min(input.size(), total - pieces_.size());
  pieces_ += input.substr(0, count);
  input.remove_prefix(count);
}

}  // namespace letterpile
