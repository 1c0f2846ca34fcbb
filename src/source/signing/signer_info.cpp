#include "source/signing/signer_info.hpp"

#include <openssl/rsa.h>
#include <openssl/ts.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <vector>

#include "source/signing/digests.hpp"
#include "source/signing/openssl.hpp"

namespace classload::vm {
namespace {

// The JDK's jdk.jar.disabledAlgorithms.
constexpr int kFewestKeyBits = 1024;
constexpr std::time_t kEndOfSha1 = 1'546'300'800;  // 2019-01-01

/// HSS/LMS and the three sizes of ML-DSA, which the newest JDKs check.
constexpr std::array<std::string_view, 4> kPostQuantumAlgorithms = {
    "1.2.840.113549.1.9.16.3.17", "2.16.840.1.101.3.4.3.17", "2.16.840.1.101.3.4.3.18", "2.16.840.1.101.3.4.3.19"};

/// The value of a signed attribute; null unless there is exactly one, and it has this ASN.1 `type`.
template <class Value>
const Value* signedAttribute(CMS_SignerInfo* info, int name, int type) {
  constexpr int kOnlyOneValue = -3;
  return static_cast<const Value*>(CMS_signed_get0_data_by_OBJ(info, OBJ_nid2obj(name), kOnlyOneValue, type));
}

/// RFC 5652, 5.4: what is signed is the DER of the attributes, tagged as a SET.
std::string signedAttributesOf(CMS_SignerInfo* info) {
  const int count = CMS_signed_get_attr_count(info);
  int length = 0;
  for (int index = 0; index < count; ++index) {
    const int size = i2d_X509_ATTRIBUTE(CMS_signed_get_attr(info, index), nullptr);
    require(size > 0, "encode an attribute");
    length += size;
  }
  std::vector<std::uint8_t> encoded(ASN1_object_size(1, length, V_ASN1_SET));
  std::uint8_t* cursor = encoded.data();
  ASN1_put_object(&cursor, 1, length, V_ASN1_SET, V_ASN1_UNIVERSAL);
  for (int index = 0; index < count; ++index) i2d_X509_ATTRIBUTE(CMS_signed_get_attr(info, index), &cursor);
  return {encoded.begin(), encoded.end()};
}

/// Applies the parameters of RSASSA-PSS (RFC 4055, 3.1). False if they are malformed, or do not suit the key.
bool usePssPadding(EVP_PKEY_CTX* context, const X509_ALGOR& algorithm) {
  constexpr long kDefaultSaltSize = 20;
  const Owned<RSA_PSS_PARAMS, RSA_PSS_PARAMS_free> parameters(
      static_cast<RSA_PSS_PARAMS*>(ASN1_TYPE_unpack_sequence(ASN1_ITEM_rptr(RSA_PSS_PARAMS), algorithm.parameter)));
  if (!parameters) return false;
  const EVP_MD* maskDigest = EVP_sha1();
  if (const X509_ALGOR* mask = parameters->maskGenAlgorithm) {
    const Owned<X509_ALGOR, X509_ALGOR_free> named(
        static_cast<X509_ALGOR*>(ASN1_TYPE_unpack_sequence(ASN1_ITEM_rptr(X509_ALGOR), mask->parameter)));
    maskDigest = named ? EVP_get_digestbyobj(named->algorithm) : nullptr;
  }
  const long saltSize = parameters->saltLength != nullptr ? ASN1_INTEGER_get(parameters->saltLength) : kDefaultSaltSize;
  return maskDigest != nullptr && saltSize >= 0 && EVP_PKEY_CTX_set_rsa_padding(context, RSA_PKCS1_PSS_PADDING) > 0 &&
         EVP_PKEY_CTX_set_rsa_mgf1_md(context, maskDigest) > 0 &&
         EVP_PKEY_CTX_set_rsa_pss_saltlen(context, static_cast<int>(saltSize)) > 0;
}

/// Whether `key` is of a kind that is as strong as it is long. False for null.
bool isRsaOrDsa(const EVP_PKEY* key) {
  const int kind = key != nullptr ? EVP_PKEY_get_base_id(key) : EVP_PKEY_NONE;
  return kind == EVP_PKEY_RSA || kind == EVP_PKEY_RSA_PSS || kind == EVP_PKEY_DSA;
}

}  // namespace

SignerInfo::SignerInfo(CMS_SignerInfo* info) : info_(info) {
  X509_ALGOR* digest = nullptr;
  CMS_SignerInfo_get0_algs(info, &key_, &certificate_, &digest, &algorithm_);
  digest_ = EVP_get_digestbyobj(digest->algorithm);
  // RFC 8419, 3.1: the key decides.
  if (hasEdwardsKey()) digest_ = EVP_PKEY_get_base_id(key_) == EVP_PKEY_ED448 ? EVP_shake256() : EVP_sha512();
}

SignerInfo::Verdict SignerInfo::verify(std::string_view content, const ASN1_OBJECT* contentType) const {
  if (std::ranges::count(kPostQuantumAlgorithms, algorithm()) != 0) return Verdict::Unsupported;
  if (digest_ == nullptr) return Verdict::Unknown;
  if (certificate_ == nullptr) return Verdict::Invalid;
  const bool hasEcKey = key_ != nullptr && EVP_PKEY_get_base_id(key_) == EVP_PKEY_EC;
  if (!isRsaOrDsa(key_) && !hasEcKey && !hasEdwardsKey()) return Verdict::Unknown;

  const bool hasAttributes = CMS_signed_get_attr_count(info_) > 0;
  const Verdict verdict = hasAttributes ? verifyMessage(signedAttributesOf(info_)) : verifyMessage(content);
  if (verdict == Verdict::Valid && hasAttributes && !attributesDescribe(content, contentType)) return Verdict::Invalid;
  return verdict;
}

bool SignerInfo::attributesDescribe(std::string_view content, const ASN1_OBJECT* contentType) const {
  const auto* type = signedAttribute<ASN1_OBJECT>(info_, NID_pkcs9_contentType, V_ASN1_OBJECT);
  const auto* digest = signedAttribute<ASN1_STRING>(info_, NID_pkcs9_messageDigest, V_ASN1_OCTET_STRING);
  return type != nullptr && OBJ_cmp(type, contentType) == 0 && digest != nullptr &&
         bytesOf(digest) == digestOf(digest_, {content});
}

SignerInfo::Verdict SignerInfo::verifyMessage(std::string_view message) const {
  const Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
  require(context != nullptr, "start to verify");
  EVP_PKEY_CTX* settings = nullptr;
  if (EVP_DigestVerifyInit(context.get(), &settings, hasEdwardsKey() ? nullptr : digest_, nullptr, key_) != 1) {
    return isWeak() ? Verdict::Unknown : Verdict::Unsupported;
  }
  if (OBJ_obj2nid(algorithm_->algorithm) == NID_rsassaPss && !usePssPadding(settings, *algorithm_)) {
    return Verdict::Invalid;
  }
  const ASN1_STRING* signature = CMS_SignerInfo_get0_signature(info_);
  const int result = EVP_DigestVerify(context.get(), ASN1_STRING_get0_data(signature), ASN1_STRING_length(signature),
                                      reinterpret_cast<const unsigned char*>(message.data()), message.size());
  return result == 1 ? Verdict::Valid : Verdict::Invalid;
}

bool SignerInfo::hasEdwardsKey() const {
  const int kind = key_ != nullptr ? EVP_PKEY_get_base_id(key_) : EVP_PKEY_NONE;
  return kind == EVP_PKEY_ED25519 || kind == EVP_PKEY_ED448;
}

bool SignerInfo::isWeak() const {
  const int digest = EVP_MD_get_type(digest_);
  return digest == NID_md2 || digest == NID_md4 || digest == NID_md5 || (usesSha1() && !predatesSha1Ban()) ||
         (isRsaOrDsa(key_) && EVP_PKEY_get_bits(key_) < kFewestKeyBits);
}

bool SignerInfo::usesSha1() const { return EVP_MD_get_type(digest_) == NID_sha1; }

bool SignerInfo::predatesSha1Ban() const {
  const ErrorScope errors;
  const std::string_view token = timestampToken();
  if (token.empty()) return false;
  const Owned<CMS_ContentInfo, CMS_ContentInfo_free> message(d2i_CMS_bio(readerOf(token).get(), nullptr));
  ASN1_OCTET_STRING** content = message ? CMS_get0_content(message.get()) : nullptr;
  if (content == nullptr || *content == nullptr) return false;
  const Owned<TS_TST_INFO, TS_TST_INFO_free> stamp(d2i_TS_TST_INFO_bio(readerOf(bytesOf(*content)).get(), nullptr));
  return stamp && ASN1_TIME_cmp_time_t(TS_TST_INFO_get_time(stamp.get()), kEndOfSha1) == -1;
}

std::string_view SignerInfo::signature() const { return bytesOf(CMS_SignerInfo_get0_signature(info_)); }

std::string_view SignerInfo::timestampToken() const {
  const ErrorScope errors;
  const auto* token = static_cast<const ASN1_STRING*>(
      CMS_unsigned_get0_data_by_OBJ(info_, OBJ_nid2obj(NID_id_smime_aa_timeStampToken), -1, V_ASN1_SEQUENCE));
  return token != nullptr ? bytesOf(token) : std::string_view();
}

std::string SignerInfo::algorithm() const {
  std::array<char, 128> text{};
  OBJ_obj2txt(text.data(), text.size(), algorithm_->algorithm, 1);
  return text.data();
}

}  // namespace classload::vm
