// Keeps protobuf from logging what is wrong with received bytes. It would write straight to standard error, as often as
// a peer liked.
#pragma once

#include <google/protobuf/stubs/common.h>

#if GOOGLE_PROTOBUF_VERSION < 4022000
#include <google/protobuf/stubs/logging.h>

namespace letterpile {
using QuietProtobuf = google::protobuf::LogSilencer;
}  // namespace letterpile

#else
#include <absl/log/globals.h>

#include <mutex>

namespace letterpile {

/// Abseil's log is silent for as long as any of these lives.
class QuietProtobuf {
 public:
  QuietProtobuf() {
    const std::lock_guard lock(mutex_);
    if (living_++ > 0) return;
    usual_ = absl::MinLogLevel();
    absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
  }
  ~QuietProtobuf() {
    const std::lock_guard lock(mutex_);
    if (--living_ == 0) absl::SetMinLogLevel(usual_);
  }
  QuietProtobuf(const QuietProtobuf&) = delete;
  QuietProtobuf& operator=(const QuietProtobuf&) = delete;

 private:
  static inline std::mutex mutex_;
  static inline int living_ = 0;
  static inline absl::LogSeverityAtLeast usual_{};
};

}  // namespace letterpile
#endif
