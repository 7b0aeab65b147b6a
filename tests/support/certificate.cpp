#include "tests/support/certificate.hpp"

#include <openssl/pem.h>

#include <memory>
#include <stdexcept>

namespace letterpile::test {

void write_expired_copy(const std::string& certificate, const std::string& key, const std::string& copy) {
  constexpr long day = 86'400;
  const auto open = [](const std::string& path, const char* mode) {
    return std::unique_ptr<BIO, decltype(&BIO_free)>(BIO_new_file(path.c_str(), mode), BIO_free);
  };
  const std::unique_ptr<X509, decltype(&X509_free)> dated(
      PEM_read_bio_X509(open(certificate, "r").get(), nullptr, nullptr, nullptr), X509_free);
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> signer(
      PEM_read_bio_PrivateKey(open(key, "r").get(), nullptr, nullptr, nullptr), EVP_PKEY_free);
  if (!dated || !signer) throw std::runtime_error("cannot read " + certificate + " and " + key);
  X509_gmtime_adj(X509_getm_notBefore(dated.get()), -2 * day);
  X509_gmtime_adj(X509_getm_notAfter(dated.get()), -day);
  if (X509_sign(dated.get(), signer.get(), nullptr) == 0 || PEM_write_bio_X509(open(copy, "w").get(), dated.get()) == 0)
    throw std::runtime_error("cannot write " + copy);
}

}  // namespace letterpile::test
