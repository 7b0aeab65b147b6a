// TLS as bytes in and bytes out, for both ends of a connection. OpenSSL stays behind this header.
#pragma once

#include <algorithm>
#include <ctime>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.hpp"

struct ssl_ctx_st;
struct ssl_st;

namespace letterpile {

/// The first byte that a TLS client sends.
inline constexpr char tls_handshake_byte = 0x16;

struct CertificateDates {
  static constexpr std::time_t longest_notice = std::time_t{14} * 86'400;

  std::time_t from = 0;
  std::time_t until = 0;

  /// Tools renew with about a third of the lifetime left, however short that is.
  bool is_due(std::time_t now) const { return now > until - std::min(longest_notice, (until - from) / 5); }
};

/// A server's certificate, or the authorities that a client trusts. Copies share it.
class TlsContext {
 public:
  /// Both are PEM files. The certificate may be followed by its chain.
  static Result<TlsContext> for_server(const std::string& certificate_path, const std::string& key_path);
  /// Trusts the certificates of a PEM file, or the system's if the path is empty.
  static Result<TlsContext> for_client(const std::string& authority_path);

  /// Whether a server's certificate is for this name or IP address.
  bool names(const std::string& hostname) const;

  /// Of a server's certificate.
  CertificateDates validity() const;

 private:
  friend class Tls;
  TlsContext();

  std::shared_ptr<ssl_ctx_st> context_;
};

/// One end of one connection. Each call adds to `wire` what must be sent to the peer.
class Tls {
 public:
  enum class Status { open, closed, failed };

  /// A server's end.
  explicit Tls(const TlsContext& context);
  /// A client's end, which accepts only a certificate for `hostname`. Its first `decrypt` begins the handshake.
  Tls(const TlsContext& context, const std::string& hostname);
  ~Tls();
  Tls(const Tls&) = delete;
  Tls& operator=(const Tls&) = delete;

  /// Takes all of `received`, and adds what it held to `plain`.
  Status decrypt(std::string_view received, std::string& plain, std::string& wire);
  /// Whether the handshake is done and nothing has failed. Until then `encrypt` and `close` do nothing.
  bool established() const;
  void encrypt(std::string_view plain, std::string& wire);
  void close(std::string& wire);

  /// After `failed`: OpenSSL's few words for the cause.
  std::string_view failure() const { return failure_; }
  /// After `failed`, on a client: what is wrong with the server's certificate and what to do; empty if nothing is.
  std::string certificate_fault() const;

  /// What OpenSSL reads from and writes to during a call.
  struct Ends {
    std::string_view received;
    std::string* wire = nullptr;
  };

 private:
  void note_failure();

  ssl_st* session_;
  Ends ends_;
  std::string_view failure_;
};

}  // namespace letterpile
