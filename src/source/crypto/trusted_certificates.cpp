#include "source/crypto/trusted_certificates.hpp"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

namespace classload::crypto {
namespace {

using vm::Owned;
using vm::require;

void freeCertificates(STACK_OF(X509) * certificates) { sk_X509_pop_free(certificates, X509_free); }

std::string subjectOf(X509* certificate) {
  const Owned<BIO, BIO_free> writer(BIO_new(BIO_s_mem()));
  require(writer && X509_NAME_print_ex(writer.get(), X509_get_subject_name(certificate), 0, XN_FLAG_RFC2253) >= 0,
          "print a name");
  char* text = nullptr;
  const long length = BIO_get_mem_data(writer.get(), &text);
  return {text, text + length};
}

}  // namespace

TrustedCertificates::TrustedCertificates(const std::string& pem) : store_(X509_STORE_new()) {
  const vm::ErrorScope errors;
  // A signer's own certificate is enough, without the authority above it.
  require(store_ && X509_STORE_set_flags(store_.get(), X509_V_FLAG_PARTIAL_CHAIN) == 1, "make a certificate store");
  const auto reader = vm::readerOf(pem);
  bool any = false;
  while (const Owned<X509, X509_free> certificate{PEM_read_bio_X509(reader.get(), nullptr, nullptr, nullptr)}) {
    require(X509_STORE_add_cert(store_.get(), certificate.get()) == 1, "store a certificate");
    any = true;
  }
  if (!any || ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    throw Error("the signers' certificates must be the text of a PEM file, as from `keytool -exportcert -rfc`");
  }
}

std::string TrustedCertificates::objectionTo(X509* signer, STACK_OF(X509) * others) const {
  const Owned<X509_STORE_CTX, X509_STORE_CTX_free> check(X509_STORE_CTX_new());
  require(check && X509_STORE_CTX_init(check.get(), store_.get(), signer, others) == 1, "check a certificate");
  if (X509_verify_cert(check.get()) != 1) return X509_verify_cert_error_string(X509_STORE_CTX_get_error(check.get()));
  // A certificate that names no uses has them all.
  if ((X509_get_extended_key_usage(signer) & (XKU_CODE_SIGN | XKU_ANYEKU)) == 0 ||
      (X509_get_key_usage(signer) & (KU_DIGITAL_SIGNATURE | KU_NON_REPUDIATION)) == 0) {
    return "the certificate is not for signing code";
  }
  return {};
}

std::string TrustedCertificates::objectionTo(const vm::SignatureBlock& block) const {
  const vm::ErrorScope errors;
  const Owned<STACK_OF(X509), freeCertificates> chain(CMS_get1_certs(block.message()));
  std::string objections;
  for (const vm::SignerInfo& signer : block.signers()) {
    const std::string reason = signer.usesSha1() ? "SHA-1 is too weak" : objectionTo(signer.certificate(), chain.get());
    if (reason.empty()) return {};
    objections.append(objections.empty() ? "" : "; ").append(subjectOf(signer.certificate())).append(": " + reason);
  }
  return objections;
}

}  // namespace classload::crypto
