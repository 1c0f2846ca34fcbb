#include "source/crypto/edwards_signature.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <vector>

#include "source/crypto/openssl.hpp"

namespace classload::crypto {
namespace {

using Octets = std::span<const std::uint8_t>;
using DigestContext = Owned<EVP_MD_CTX, EVP_MD_CTX_free>;

Octets octetsOf(const ASN1_STRING* text) {
  return {ASN1_STRING_get0_data(text), static_cast<std::size_t>(ASN1_STRING_length(text))};
}

/// RFC 8419, 3.1: SHA-512 for Ed25519, and as many bits of SHAKE256 for Ed448.
bool statesDigestOf(CMS_SignerInfo* signer, const EVP_PKEY* key, Octets content) {
  constexpr std::size_t kDigestSize = 64;
  constexpr int kOnlyOneValue = -3;
  const bool isEd448 = EVP_PKEY_base_id(key) == EVP_PKEY_ED448;
  std::array<std::uint8_t, kDigestSize> digest{};
  const DigestContext context(EVP_MD_CTX_new());
  require(context && EVP_DigestInit_ex(context.get(), isEd448 ? EVP_shake256() : EVP_sha512(), nullptr) == 1 &&
              EVP_DigestUpdate(context.get(), content.data(), content.size()) == 1 &&
              (isEd448 ? EVP_DigestFinalXOF(context.get(), digest.data(), digest.size())
                       : EVP_DigestFinal_ex(context.get(), digest.data(), nullptr)) == 1,
          "compute a digest");
  const auto* stated = static_cast<const ASN1_STRING*>(
      CMS_signed_get0_data_by_OBJ(signer, OBJ_nid2obj(NID_pkcs9_messageDigest), kOnlyOneValue, V_ASN1_OCTET_STRING));
  return stated != nullptr && std::ranges::equal(octetsOf(stated), digest);
}

/// RFC 5652, 5.4: what is signed is the DER of the attributes, tagged as a SET.
std::vector<std::uint8_t> signedAttributesOf(CMS_SignerInfo* signer) {
  const int count = CMS_signed_get_attr_count(signer);
  int length = 0;
  for (int index = 0; index < count; ++index) {
    const int size = i2d_X509_ATTRIBUTE(CMS_signed_get_attr(signer, index), nullptr);
    require(size > 0, "encode an attribute");
    length += size;
  }
  std::vector<std::uint8_t> encoded(ASN1_object_size(1, length, V_ASN1_SET));
  std::uint8_t* cursor = encoded.data();
  ASN1_put_object(&cursor, 1, length, V_ASN1_SET, V_ASN1_UNIVERSAL);
  for (int index = 0; index < count; ++index) i2d_X509_ATTRIBUTE(CMS_signed_get_attr(signer, index), &cursor);
  return encoded;
}

bool isSignatureOf(Octets message, CMS_SignerInfo* signer, EVP_PKEY* key) {
  const Octets signature = octetsOf(CMS_SignerInfo_get0_signature(signer));
  const DigestContext context(EVP_MD_CTX_new());
  require(context && EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key) == 1, "start to verify");
  return EVP_DigestVerify(context.get(), signature.data(), signature.size(), message.data(), message.size()) == 1;
}

}  // namespace

bool isEdwardsKey(const EVP_PKEY* key) {
  return EVP_PKEY_base_id(key) == EVP_PKEY_ED25519 || EVP_PKEY_base_id(key) == EVP_PKEY_ED448;
}

bool checkEdwardsSignature(CMS_SignerInfo* signer, EVP_PKEY* key, std::span<const std::uint8_t> content) {
  if (CMS_signed_get_attr_count(signer) <= 0) return isSignatureOf(content, signer, key);
  return statesDigestOf(signer, key, content) && isSignatureOf(signedAttributesOf(signer), signer, key);
}

}  // namespace classload::crypto
