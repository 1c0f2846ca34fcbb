#pragma once

#include <openssl/cms.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace classload::vm {

/// One signer's part of a signature block (RFC 5652, 5.3). It views the block.
///
/// OpenSSL 3.0's CMS_verify cannot use EdDSA, and knows fewer names of algorithms than the JDK. So this class checks
/// the signature itself, and picks the algorithm as the JDK does: by the digest and the kind of key.
class SignerInfo {
 public:
  enum class Verdict : std::uint8_t {
    Valid,
    Invalid,
    Unknown,      ///< the JDK cannot check this algorithm either
    Unsupported,  ///< the JDK can check this algorithm, and we cannot
  };

  explicit SignerInfo(CMS_SignerInfo* info);

  /// Whether this is a signature of `content`, by whomever.
  Verdict verify(std::string_view content, const ASN1_OBJECT* contentType) const;

  /// Whether the JDK's default jdk.jar.disabledAlgorithms bans its digest or the size of its key.
  bool isWeak() const;
  bool usesSha1() const;
  /// Whether it has a timestamp from before 2019, under which the JDK still takes SHA-1.
  bool predatesSha1Ban() const;
  /// Null if the block does not hold it.
  X509* certificate() const { return certificate_; }
  /// The value of the signature itself.
  std::string_view signature() const;
  /// Its unchecked timestamp (RFC 3161); empty if it has none.
  std::string_view timestampToken() const;
  /// The object identifier of the signature's algorithm, with dots.
  std::string algorithm() const;

 private:
  bool hasEdwardsKey() const;
  bool attributesDescribe(std::string_view content, const ASN1_OBJECT* contentType) const;
  Verdict verifyMessage(std::string_view message) const;

  CMS_SignerInfo* info_;
  EVP_PKEY* key_ = nullptr;
  X509* certificate_ = nullptr;
  X509_ALGOR* algorithm_ = nullptr;
  const EVP_MD* digest_ = nullptr;  ///< null if it is unknown
};

}  // namespace classload::vm
