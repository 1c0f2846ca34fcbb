#pragma once

#include <openssl/cms.h>
#include <openssl/x509_vfy.h>

#include <classload/bytes.hpp>

#include <optional>
#include <string>
#include <vector>

#include "source/crypto/openssl.hpp"

namespace classload::crypto {

/// The certificates that a host trusts. Any thread may use it.
class TrustedCertificates {
 public:
  /// Throws Error if `pem` holds no certificate.
  explicit TrustedCertificates(const std::string& pem);

  /// Why `signer` may not sign code now; empty if it may. `others` may complete its chain.
  std::string objectionTo(X509* signer, STACK_OF(X509) * others) const;

 private:
  Owned<X509_STORE, X509_STORE_free> store_;
};

/// A jar's META-INF/*.RSA, *.DSA or *.EC: a PKCS #7 signature of the *.SF file with its name.
class SignatureBlock {
 public:
  /// Nullopt for one that is unreadable, or whose key or digest is too weak or not supported. HotSpot too takes such a
  /// jar as unsigned.
  static std::optional<SignatureBlock> parse(const Bytes& content);

  /// The SHA-256 of each signer's certificate.
  std::vector<std::string> fingerprints() const;
  /// Whether this is a signature of `signatureFile`, by whomever.
  bool signs(const Bytes& signatureFile) const;
  /// Whether SHA-1 counts, which for HotSpot takes a timestamp from before 2019.
  bool allowsSha1() const;
  /// Why none of its signers is trusted; empty if one is.
  std::string objection(const TrustedCertificates& trusted) const;

 private:
  explicit SignatureBlock(CMS_ContentInfo* message) : message_(message) {}
  std::vector<CMS_SignerInfo*> signers() const;

  Owned<CMS_ContentInfo, CMS_ContentInfo_free> message_;
};

}  // namespace classload::crypto
