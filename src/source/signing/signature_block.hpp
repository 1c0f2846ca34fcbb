#pragma once

#include <classload/bytes.hpp>

#include <optional>
#include <vector>

#include "source/signing/openssl.hpp"
#include "source/signing/signer_info.hpp"

namespace classload::vm {

/// A jar's META-INF/*.RSA, *.DSA or *.EC: a PKCS #7 signature of the *.SF file with its name.
class SignatureBlock {
 public:
  /// Nullopt if it is unreadable. HotSpot too takes such a jar as unsigned.
  static std::optional<SignatureBlock> parse(const Bytes& content);

  /// The signature file, if the block holds it, as after `jarsigner -internalsf`. The jar's own copy is then ignored.
  std::optional<Bytes> signatureFile() const;
  /// Drops the signers who have not signed `signatureFile`. The verdict is Valid if any is left. If a signer's
  /// algorithm is Unknown or Unsupported, then that is the verdict, and only that signer is left.
  SignerInfo::Verdict verify(const Bytes& signatureFile);

  const std::vector<SignerInfo>& signers() const { return signers_; }
  CMS_ContentInfo* message() const { return message_.get(); }

 private:
  explicit SignatureBlock(CMS_ContentInfo* message) : message_(message) {}

  Owned<CMS_ContentInfo, CMS_ContentInfo_free> message_;
  std::vector<SignerInfo> signers_;
};

}  // namespace classload::vm
