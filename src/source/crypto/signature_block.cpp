#include "source/crypto/signature_block.hpp"

#include <openssl/pem.h>
#include <openssl/sha.h>
#include <openssl/ts.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <vector>

#include "source/crypto/edwards_signature.hpp"

namespace classload::crypto {
namespace {

// The JDK's jdk.jar.disabledAlgorithms.
constexpr int kFewestKeyBits = 1024;
constexpr std::time_t kEndOfSha1 = 1'546'300'800;  // 2019-01-01

void freeCertificates(STACK_OF(X509) * certificates) { sk_X509_pop_free(certificates, X509_free); }

Owned<BIO, BIO_free> readerOf(std::string_view bytes) {
  Owned<BIO, BIO_free> reader(BIO_new_mem_buf(bytes.empty() ? "" : bytes.data(), static_cast<int>(bytes.size())));
  require(reader != nullptr, "read from memory");
  return reader;
}

/// What a signer's record points to. The certificate is null if the block does not hold it.
struct Signer {
  explicit Signer(CMS_SignerInfo* info) {
    X509_ALGOR* algorithm = nullptr;
    CMS_SignerInfo_get0_algs(info, &key, &certificate, &algorithm, nullptr);
    digest = OBJ_obj2nid(algorithm->algorithm);
  }

  EVP_PKEY* key = nullptr;
  X509* certificate = nullptr;
  int digest = NID_undef;
};

bool isStampedBefore(CMS_SignerInfo* info, std::time_t time) {
  const auto* token = static_cast<const ASN1_STRING*>(
      CMS_unsigned_get0_data_by_OBJ(info, OBJ_nid2obj(NID_id_smime_aa_timeStampToken), -1, V_ASN1_SEQUENCE));
  if (token == nullptr) return false;
  const unsigned char* cursor = ASN1_STRING_get0_data(token);
  const Owned<PKCS7, PKCS7_free> message(d2i_PKCS7(nullptr, &cursor, ASN1_STRING_length(token)));
  const Owned<TS_TST_INFO, TS_TST_INFO_free> stamp(message ? PKCS7_to_TS_TST_INFO(message.get()) : nullptr);
  return stamp && ASN1_TIME_cmp_time_t(TS_TST_INFO_get_time(stamp.get()), time) == -1;
}

bool counts(CMS_SignerInfo* info) {
  const Signer signer(info);
  if (signer.key == nullptr || signer.digest == NID_md2 || signer.digest == NID_md5) return false;
  if (signer.digest == NID_sha1 && !isStampedBefore(info, kEndOfSha1)) return false;
  switch (EVP_PKEY_base_id(signer.key)) {
    case EVP_PKEY_ED25519:
    case EVP_PKEY_ED448:
    case EVP_PKEY_EC: return true;
    case EVP_PKEY_RSA:
    case EVP_PKEY_RSA_PSS:
    case EVP_PKEY_DSA: return EVP_PKEY_bits(signer.key) >= kFewestKeyBits;
    default: return false;
  }
}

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
  const ErrorScope errors;
  // A signer's own certificate is enough, without the authority above it.
  require(store_ && X509_STORE_set_flags(store_.get(), X509_V_FLAG_PARTIAL_CHAIN) == 1, "make a certificate store");
  const auto reader = readerOf(pem);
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

std::optional<SignatureBlock> SignatureBlock::parse(const Bytes& content) {
  const ErrorScope errors;
  SignatureBlock block(d2i_CMS_bio(readerOf(content.text()).get(), nullptr));
  if (!block.message_ || CMS_set1_signers_certs(block.message_.get(), nullptr, 0) <= 0) return std::nullopt;
  const std::vector<CMS_SignerInfo*> signers = block.signers();
  if (!std::all_of(signers.begin(), signers.end(), counts)) return std::nullopt;
  return block;
}

std::vector<CMS_SignerInfo*> SignatureBlock::signers() const {
  STACK_OF(CMS_SignerInfo)* stack = CMS_get0_SignerInfos(message_.get());
  std::vector<CMS_SignerInfo*> infos(std::max(sk_CMS_SignerInfo_num(stack), 0));
  for (std::size_t index = 0; index < infos.size(); ++index) {
    infos[index] = sk_CMS_SignerInfo_value(stack, static_cast<int>(index));
  }
  return infos;
}

std::vector<std::string> SignatureBlock::fingerprints() const {
  std::vector<std::string> all;
  for (CMS_SignerInfo* info : signers()) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    require(X509_digest(Signer(info).certificate, EVP_sha256(), digest.data(), nullptr) == 1, "digest a certificate");
    all.emplace_back(digest.begin(), digest.end());
  }
  return all;
}

bool SignatureBlock::signs(const Bytes& signatureFile) const {
  const ErrorScope errors;
  const std::vector<CMS_SignerInfo*> infos = signers();
  if (std::all_of(infos.begin(), infos.end(), [](CMS_SignerInfo* info) { return isEdwardsKey(Signer(info).key); })) {
    return std::all_of(infos.begin(), infos.end(), [&](CMS_SignerInfo* info) {
      return checkEdwardsSignature(info, Signer(info).key, signatureFile.span());
    });
  }
  return CMS_verify(message_.get(), nullptr, nullptr, readerOf(signatureFile.text()).get(), nullptr,
                    CMS_BINARY | CMS_NO_SIGNER_CERT_VERIFY) == 1;
}

bool SignatureBlock::allowsSha1() const {
  const ErrorScope errors;
  const std::vector<CMS_SignerInfo*> infos = signers();
  return std::all_of(infos.begin(), infos.end(),
                     [](CMS_SignerInfo* info) { return isStampedBefore(info, kEndOfSha1); });
}

std::string SignatureBlock::objection(const TrustedCertificates& trusted) const {
  const ErrorScope errors;
  const Owned<STACK_OF(X509), freeCertificates> chain(CMS_get1_certs(message_.get()));
  std::string objections;
  for (CMS_SignerInfo* info : signers()) {
    const Signer signer(info);
    const std::string reason =
        signer.digest == NID_sha1 ? "SHA-1 is too weak" : trusted.objectionTo(signer.certificate, chain.get());
    if (reason.empty()) return {};
    objections.append(objections.empty() ? "" : "; ").append(subjectOf(signer.certificate)).append(": ").append(reason);
  }
  return objections;
}

}  // namespace classload::crypto
