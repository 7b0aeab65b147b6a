#include "proto/transport/tls.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>
#include <new>
#include <vector>

#include "base/file.hpp"

namespace letterpile {
namespace {

template <typename T>
T* allocated(T* pointer) {
  if (pointer == nullptr) throw std::bad_alloc();
  return pointer;
}

std::string_view take_error() {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "unknown error";
}

std::shared_ptr<BIO> reader_of(const std::string& text) {
  return {allocated(BIO_new_mem_buf(text.data(), static_cast<int>(text.size()))), BIO_free};
}

/// Without this, OpenSSL would prompt on the terminal.
int no_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

Result<std::vector<std::shared_ptr<X509>>> read_certificates(const std::string& path, std::string_view flag) {
  const Result<std::string> text = read_file(path);
  if (!text) return fail("{}; check {}", text.error().message, flag);
  const auto reader = reader_of(*text);
  std::vector<std::shared_ptr<X509>> certificates;
  ERR_clear_error();
  while (X509* next = PEM_read_bio_X509(reader.get(), nullptr, no_passphrase, nullptr)) {
    certificates.emplace_back(next, X509_free);
  }
  const bool read_all = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  ERR_clear_error();
  if (!read_all) return fail("{} holds a damaged certificate; give {} a whole PEM file", file_label(path), flag);
  if (certificates.empty()) {
    return fail("{} holds no certificate; give {} a PEM file with a line BEGIN CERTIFICATE", file_label(path), flag);
  }
  return certificates;
}

Result<std::shared_ptr<EVP_PKEY>> read_key(const std::string& path) {
  const Result<std::string> text = read_file(path);
  if (!text) return fail("{}; check --tls-key", text.error().message);
  EVP_PKEY* key = PEM_read_bio_PrivateKey(reader_of(*text).get(), nullptr, no_passphrase, nullptr);
  ERR_clear_error();
  if (key != nullptr) return std::shared_ptr<EVP_PKEY>(key, EVP_PKEY_free);
  if (text->find("ENCRYPTED") != std::string::npos) {
    return fail("{} needs a passphrase; give --tls-key a copy without one, made by `openssl pkey`", file_label(path));
  }
  return fail("{} holds no private key; give --tls-key a PEM file with a line BEGIN PRIVATE KEY", file_label(path));
}

/// Connects OpenSSL to a Tls::Ends. Its own memory BIO would keep a buffer for each idle connection.
const BIO_METHOD* ends_method() {
  static BIO_METHOD* const method = [] {
    BIO_METHOD* made = allocated(BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "letterpile"));
    BIO_meth_set_read_ex(made, [](BIO* bio, char* data, size_t size, size_t* count) {
      std::string_view& received = static_cast<Tls::Ends*>(BIO_get_data(bio))->received;
      *count = received.copy(data, size);
      received.remove_prefix(*count);
      BIO_clear_retry_flags(bio);
      if (*count == 0) BIO_set_retry_read(bio);
      return *count == 0 ? 0 : 1;
    });
    BIO_meth_set_write_ex(made, [](BIO* bio, const char* data, size_t size, size_t* count) {
      static_cast<Tls::Ends*>(BIO_get_data(bio))->wire->append(data, size);
      *count = size;
      return 1;
    });
    BIO_meth_set_ctrl(made, [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
    return made;
  }();
  return method;
}

}  // namespace

TlsContext::TlsContext() : context_(allocated(SSL_CTX_new(TLS_method())), SSL_CTX_free) {
  // A new context has the system's minimum, which may be higher.
  if (SSL_CTX_get_min_proto_version(context_.get()) < TLS1_2_VERSION) {
    SSL_CTX_set_min_proto_version(context_.get(), TLS1_2_VERSION);
  }
  SSL_CTX_set_options(context_.get(), SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context_.get(), SSL_MODE_RELEASE_BUFFERS);
  SSL_CTX_set_session_cache_mode(context_.get(), SSL_SESS_CACHE_OFF);
}

Result<TlsContext> TlsContext::for_server(const std::string& certificate_path, const std::string& key_path) {
  if (certificate_path.empty() || key_path.empty()) return fail("TLS needs both --tls-cert and --tls-key");
  const auto chain = read_certificates(certificate_path, "--tls-cert");
  if (!chain) return fail(chain.error());
  const auto key = read_key(key_path);
  if (!key) return fail(key.error());
  if (X509_check_private_key(chain->front().get(), key->get()) != 1) {
    ERR_clear_error();
    return fail("{} is not the key of the first certificate in {}; give the pair that was made together",
                file_label(key_path), file_label(certificate_path));
  }

  TlsContext made;
  SSL_CTX* context = made.context_.get();
  bool usable = SSL_CTX_use_certificate(context, chain->front().get()) == 1;
  usable = usable && SSL_CTX_use_PrivateKey(context, key->get()) == 1;
  for (size_t i = 1; usable && i < chain->size(); ++i)
    usable = SSL_CTX_add1_chain_cert(context, (*chain)[i].get()) == 1;
  if (!usable)
    return fail("{} cannot be used ({}); make a new certificate", file_label(certificate_path), take_error());
  return made;
}

Result<TlsContext> TlsContext::for_client(const std::string& authority_path) {
  if (authority_path.empty()) {
    // Reading the system's authorities takes a tenth of a second.
    static const TlsContext system = [] {
      TlsContext made;
      SSL_CTX_set_default_verify_paths(made.context_.get());
      return made;
    }();
    return system;
  }
  const auto authorities = read_certificates(authority_path, "--tls-ca");
  if (!authorities) return fail(authorities.error());
  TlsContext made;
  X509_STORE* store = SSL_CTX_get_cert_store(made.context_.get());
  for (const auto& authority : *authorities) X509_STORE_add_cert(store, authority.get());
  X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);  // The server's own certificate will do.
  return made;
}

bool TlsContext::names(const std::string& hostname) const {
  X509* certificate = SSL_CTX_get0_certificate(context_.get());
  return X509_check_ip_asc(certificate, hostname.c_str(), 0) == 1 ||
         X509_check_host(certificate, hostname.data(), hostname.size(), 0, nullptr) == 1;
}

CertificateDates TlsContext::validity() const {
  const auto time_of = [](const ASN1_TIME* time) {
    std::tm parts{};
    return ASN1_TIME_to_tm(time, &parts) == 1 ? timegm(&parts) : std::time_t{0};
  };
  const X509* certificate = SSL_CTX_get0_certificate(context_.get());
  return {time_of(X509_get0_notBefore(certificate)), time_of(X509_get0_notAfter(certificate))};
}

Tls::Tls(const TlsContext& context) : session_(allocated(SSL_new(context.context_.get()))) {
  BIO* bio = allocated(BIO_new(ends_method()));
  BIO_set_data(bio, &ends_);
  BIO_set_init(bio, 1);
  SSL_set_bio(session_, bio, bio);
  SSL_set_accept_state(session_);
}

Tls::Tls(const TlsContext& context, const std::string& hostname) : Tls(context) {
  SSL_set_connect_state(session_);
  SSL_set_verify(session_, SSL_VERIFY_PEER, nullptr);
  const std::string without_zone = hostname.substr(0, hostname.find('%'));
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session_), without_zone.c_str()) == 1) return;
  SSL_set_hostflags(session_, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  SSL_set_tlsext_host_name(session_, hostname.c_str());
  if (hostname.empty() || SSL_set1_host(session_, hostname.c_str()) != 1) note_failure();
}

Tls::~Tls() { SSL_free(session_); }

Tls::Status Tls::decrypt(std::string_view received, std::string& plain, std::string& wire) {
  if (!failure_.empty()) return Status::failed;
  ends_ = {received, &wire};
  ERR_clear_error();
  std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record;
  size_t count = 0;
  while (SSL_read_ex(session_, record.data(), record.size(), &count) == 1) plain.append(record.data(), count);
  const int error = SSL_get_error(session_, 0);
  if (error == SSL_ERROR_WANT_READ) return Status::open;
  if (error == SSL_ERROR_ZERO_RETURN) return Status::closed;
  note_failure();
  return Status::failed;
}

bool Tls::established() const { return failure_.empty() && SSL_is_init_finished(session_) == 1; }

void Tls::encrypt(std::string_view plain, std::string& wire) {
  if (plain.empty() || !established()) return;
  ends_ = {{}, &wire};
  size_t count = 0;
  if (SSL_write_ex(session_, plain.data(), plain.size(), &count) != 1) note_failure();
}

void Tls::close(std::string& wire) {
  if (!established()) return;
  ends_ = {{}, &wire};
  if (SSL_shutdown(session_) < 0) note_failure();
}

std::string Tls::certificate_fault() const {
  switch (const long verdict = SSL_get_verify_result(session_)) {
    case X509_V_OK:
      return "";
    case X509_V_ERR_HOSTNAME_MISMATCH:
    case X509_V_ERR_IP_ADDRESS_MISMATCH:
      return "is for another host; connect by the name that it was made for";
    case X509_V_ERR_CERT_HAS_EXPIRED:
    case X509_V_ERR_CERT_NOT_YET_VALID:
      return "has expired or is not yet valid; check this machine's clock, or ask the host to renew it";
    default:
      return fmt::format("is not trusted ({}); if it is a private one, pass its authority's file with --tls-ca",
                         X509_verify_cert_error_string(verdict));
  }
}

void Tls::note_failure() { failure_ = take_error(); }

}  // namespace letterpile
